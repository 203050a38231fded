package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/schema"
)

// listCommand fills in the command that lists the offering, or shows the arguments of some.
func (o offering[T]) listCommand(a *app, example string) *cobra.Command {
	return &cobra.Command{
		Use:   o.noun + "s [NAME...] [-- COMMAND...]",
		Short: "List " + o.noun + "s",
		Long: "List " + o.noun + `s: a table on a terminal, and one name a line when piped.
With names, show their descriptions and arguments.

With --json, each line is a definition as the server sent it, plus "server".`,
		Example:           example,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			conns, names, err := a.connect(cmd, args)
			if err != nil {
				return err
			}
			all := o.all(cmd.Context(), a, conns)
			if len(all) == 0 && a.failed.Load() {
				return nil
			} else if len(names) == 0 {
				return o.printList(a, all, len(conns) > 1)
			}
			for _, name := range names {
				found, err := o.find(conns, all, name)
				if err != nil {
					a.warn(err)
				} else if err := found.printDefinition(a); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func (o offered[T]) printJSON(a *app) error {
	return a.printText(a.safeJSON(withServer(o.raw, o.conn.Name())) + "\n")
}

func (o offering[T]) printList(a *app, all []offered[T], several bool) (err error) {
	var rows [][]string
	for _, entry := range all {
		switch {
		case a.json:
			err = entry.printJSON(a)
		case !a.onTerminal:
			err = a.printText(content.Safe(entry.name) + "\n")
		default:
			server := map[bool]string{true: entry.conn.Name()}[several]
			rows = append(rows, []string{server, entry.name, entry.effect, signature(entry.fields()), oneLine(entry.description)})
		}
		if err != nil {
			return err
		}
	}
	if len(all) == 0 && a.onTerminal {
		a.note("there are no " + o.noun + "s")
	}
	return a.printTable([]column{
		{title: "SERVER"}, {title: "NAME"}, {title: "EFFECT"}, {title: "ARGUMENTS", optional: true}, {title: "DESCRIPTION", optional: true},
	}, rows)
}

// signature lists arguments as a synopsis does, the optional ones in brackets.
func signature(fields []schema.Field) string {
	words := make([]string, len(fields))
	for i, field := range fields {
		if words[i] = field.Name; !field.Required {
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

func (o offered[T]) printDefinition(a *app) error {
	if a.json {
		return o.printJSON(a)
	}
	var page strings.Builder
	fmt.Fprintln(&page, strings.TrimSpace(a.styled(styleCyan, content.Safe(o.name))+"  "+a.styled(styleFaint, o.effect)))
	paragraph := func(indent, text string) {
		for line := range strings.Lines(strings.TrimSpace(content.SafeText(text))) {
			fmt.Fprintln(&page, indent+strings.TrimRight(line, "\r\n"))
		}
	}
	paragraph("  ", o.description)
	for _, field := range o.fields() {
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
		fmt.Fprintf(&page, "\n  %s  %s\n", content.Safe(field.Name), a.styled(styleFaint, content.Safe(strings.Join(facts, " · "))))
		paragraph("    ", field.Description)
	}
	_, err := a.stdout.WriteString(page.String() + "\n")
	return err
}
