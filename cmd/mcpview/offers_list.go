package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/workspace"
)

// listCommand makes the command that lists the tools or prompts, or shows the arguments of some.
func (k offerKind[T]) listCommand(a *app, example string) *cobra.Command {
	return &cobra.Command{
		Use:   k.noun + "s [" + strings.ToUpper(k.noun) + "...] [-- COMMAND...]",
		Short: "List " + k.noun + "s",
		Long: "List " + k.noun + `s: a table on a terminal, and one name a line when piped.
With names, show their descriptions and arguments.

With --json, each line is a definition as the server sent it, plus "server".`,
		Example:           example,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			names, err := a.connect(cmd, args)
			if err != nil {
				return err
			}
			offers, err := k.list(a.workspace, cmd.Context())
			a.warn(err)
			if len(offers.All) == 0 && a.failed.Load() {
				return nil
			}
			if len(names) == 0 {
				return k.printList(a, offers.All)
			}
			for _, name := range names {
				offer, err := offers.Find(name)
				if err != nil {
					a.warn(err)
				} else if err := k.printDefinition(a, offer); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func (k offerKind[T]) printList(a *app, all []workspace.Offer[T]) (err error) {
	var rows [][]string
	for _, offer := range all {
		summary, server := k.summarise(offer.Definition), ""
		if a.hasSeveralServers() {
			server = offer.Conn.Name()
		}
		switch {
		case a.json:
			err = a.printWithServer(summary.raw, offer.Conn)
		case !a.onTerminal:
			err = a.printText(content.Safe(offer.Name) + "\n")
		default:
			arguments := signature(summary.fields())
			rows = append(rows, []string{server, offer.Name, summary.effect, arguments, oneLine(summary.description)})
		}
		if err != nil {
			return err
		}
	}
	if len(all) == 0 && a.onTerminal {
		a.note("there are no " + k.noun + "s")
	}
	return a.printTable([]column{
		{title: "SERVER"}, {title: "NAME"}, {title: "EFFECT"},
		{title: "ARGUMENTS", optional: true}, {title: "DESCRIPTION", optional: true},
	}, rows)
}

// signature lists arguments as a synopsis does, the optional ones in brackets.
func signature(fields []schema.Field) string {
	words := make([]string, len(fields))
	for i, field := range fields {
		words[i] = field.Name
		if !field.Required {
			words[i] = "[" + field.Name + "]"
		}
	}
	const room = 28
	if all := []rune(strings.Join(words, " ")); len(all) > room {
		return string(all[:room-1]) + "…"
	}
	return strings.Join(words, " ")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (k offerKind[T]) printDefinition(a *app, offer workspace.Offer[T]) error {
	summary := k.summarise(offer.Definition)
	if a.json {
		return a.printWithServer(summary.raw, offer.Conn)
	}
	var page strings.Builder
	heading := a.styled(styleCyan, content.Safe(offer.Name)) + "  " + a.styled(styleFaint, summary.effect)
	fmt.Fprintln(&page, strings.TrimSpace(heading))
	paragraph := func(indent, text string) {
		for line := range strings.Lines(strings.TrimSpace(content.SafeText(text))) {
			fmt.Fprintln(&page, indent+strings.TrimRight(line, "\r\n"))
		}
	}
	paragraph("  ", summary.description)
	for _, field := range summary.fields() {
		facts := slices.Concat([]string{field.Type()}, field.Limits())
		if field.Required {
			facts = append(facts, "required")
		}
		if len(field.Options) > 0 {
			facts = append(facts, "from "+field.OptionList())
		}
		if field.Default != nil {
			facts = append(facts, "default "+schema.Text(field.Default))
		}
		detail := a.styled(styleFaint, content.Safe(strings.Join(facts, " · ")))
		fmt.Fprintf(&page, "\n  %s  %s\n", content.Safe(field.Name), detail)
		paragraph("    ", field.Description)
	}
	_, err := a.stdout.WriteString(page.String() + "\n")
	return err
}
