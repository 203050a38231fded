package main

import (
	"fmt"
	"iter"
	"strings"

	"github.com/spf13/cobra"
)

func init() { register(newManCommand) }

func newManCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "man",
		Short:   "Print the manual page",
		Example: "  mcpview man > ~/.local/share/man/man1/mcpview.1",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.printText(manPage(cmd.Root())) },
	}
}

func manPage(root *cobra.Command) string {
	// \& keeps a line that starts with a dot or a quote from being a request.
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n\n", "\n.PP\n\\&", "\n", "\n\\&").Replace
	var page strings.Builder
	fmt.Fprintf(&page, ".TH MCPVIEW 1 \"\" \"mcpview %s\"\n", root.Version)
	fmt.Fprintf(&page, ".SH NAME\nmcpview \\- %s\n", escape(root.Short))
	for cmd := range documented(root) {
		if cmd == root {
			fmt.Fprintf(&page, ".SH SYNOPSIS\n.B %s\n.SH DESCRIPTION\n", escape(cmd.UseLine()))
		} else {
			fmt.Fprintf(&page, ".SS %s\n", escape(cmd.UseLine()))
		}
		summary, details := description(cmd)
		fmt.Fprintf(&page, "\\&%s\n", escape(summary))
		if cmd.Example != "" {
			fmt.Fprintf(&page, ".PP\n.nf\n%s\n.fi\n", escape(cmd.Example))
		}
		for _, section := range flagSections(cmd) {
			if section.explainedBy != "" {
				list := strings.Join(section.spellings(), ", ")
				fmt.Fprintf(&page, ".PP\n%s, as for %s: %s\n", section.title, section.explainedBy, escape(list))
				continue
			}
			fmt.Fprintf(&page, ".PP\n%s:\n", section.title)
			for _, flag := range section.flags {
				fmt.Fprintf(&page, ".TP\n.B %s\n\\&%s\n", escape(flag.spelling), escape(flag.usage))
			}
		}
		if details != "" {
			fmt.Fprintf(&page, ".PP\n\\&%s\n", escape(details))
		}
		if cmd == root {
			page.WriteString(".SH COMMANDS\n")
		}
	}
	return page.String()
}

// documented yields a command and those beneath it, except completion's subcommands, which have their own help.
func documented(cmd *cobra.Command) iter.Seq[*cobra.Command] {
	return func(yield func(*cobra.Command) bool) {
		if !yield(cmd) || cmd.Name() == "completion" {
			return
		}
		for _, child := range cmd.Commands() {
			for below := range documented(child) {
				if child.IsAvailableCommand() && !yield(below) {
					return
				}
			}
		}
	}
}
