package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
)

// commandGroups order the commands in the root's help by the job that they do. Any other command is listed last.
var commandGroups = []struct{ title, names string }{
	{"Explore", "demo ls cat stat grep watch"},
	{"Give a model context", "pack serve cost"},
	{"Use tools and prompts", "tools call prompts prompt"},
	{"Check and compare servers", "check snapshot diff"},
}

// helpRow is a command or a flag, and what it does.
type helpRow struct{ spelling, usage string }

// printHelp starts with the task and the examples, and ends with the details. Its lists wrap to the terminal.
func printHelp(cmd *cobra.Command, _ []string) {
	page := helpPage{width: 80}
	if columns, _, err := term.GetSize(os.Stdout.Fd()); err == nil && columns > 0 {
		page.width = min(columns, 100)
	}
	summary, details := description(cmd)
	fmt.Fprintf(&page, "%s\n\nUsage:\n  %s\n", summary, cmd.UseLine())
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&page, "  %s SUBCOMMAND [--help]\n", cmd.CommandPath())
	}
	if cmd.HasExample() {
		fmt.Fprintf(&page, "\nExamples:\n%s\n", cmd.Example)
	}
	page.writeCommands(cmd)
	for _, section := range flagSections(cmd) {
		if section.explainedBy == "" {
			page.writeRows(section.title, section.flags)
		} else {
			page.writeList(fmt.Sprintf("%s (see '%s --help')", section.title, section.explainedBy), section.spellings())
		}
	}
	if details != "" {
		fmt.Fprintf(&page, "\n%s\n", details)
	}
	fmt.Fprint(cmd.OutOrStdout(), page.String())
}

// description gives the first paragraph of a command's text, and the rest.
func description(cmd *cobra.Command) (summary, details string) {
	summary, details, _ = strings.Cut(cmp.Or(strings.TrimSpace(cmd.Long), cmd.Short+"."), "\n\n")
	return summary, details
}

type helpPage struct {
	strings.Builder
	width int
}

func (p *helpPage) writeCommands(parent *cobra.Command) {
	var rest []helpRow
	for _, child := range parent.Commands() {
		if child.IsAvailableCommand() {
			rest = append(rest, helpRow{child.Name(), child.Short})
		}
	}
	if parent.HasParent() {
		p.writeRows("Subcommands", rest)
		return
	}
	for _, group := range commandGroups {
		var rows []helpRow
		for name := range strings.FieldsSeq(group.names) {
			i := slices.IndexFunc(rest, func(row helpRow) bool { return row.spelling == name })
			rows = append(rows, rest[i])
			rest = slices.Delete(rest, i, i+1)
		}
		p.writeRows(group.title, rows)
	}
	p.writeRows("Set up", rest)
}

func (p *helpPage) writeRows(title string, rows []helpRow) {
	indent := 14 // The lists of commands line up with one another.
	for _, row := range rows {
		indent = max(indent, len(row.spelling)+4)
	}
	for i, row := range rows {
		if i == 0 {
			fmt.Fprintf(p, "\n%s:\n", title)
		}
		usage := ansi.Wordwrap(row.usage, max(p.width-indent, 30), "")
		usage = strings.ReplaceAll(usage, "\n", "\n"+strings.Repeat(" ", indent))
		fmt.Fprintf(p, "  %-*s%s\n", indent-2, row.spelling, usage)
	}
}

// writeList fills lines with items, and never breaks one.
func (p *helpPage) writeList(title string, items []string) {
	fmt.Fprintf(p, "\n%s:\n", title)
	column := 0
	for _, item := range items {
		if column > 0 && column+2+len(item) > p.width {
			p.WriteString("\n")
			column = 0
		}
		p.WriteString("  " + item)
		column += 2 + len(item)
	}
	p.WriteString("\n")
}
