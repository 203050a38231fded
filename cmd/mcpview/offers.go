package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/schema"
)

// offering is a kind of thing that servers offer by name: tools or prompts.
type offering[T any] struct {
	noun     string
	list     func(*client.Conn, context.Context) iter.Seq2[[]T, error]
	describe func(T) definition
}

// definition is what tools and prompts have in common.
type definition struct {
	name, description, effect, raw string
	fields                         func() []schema.Field
}

// offered is a tool or prompt with its server.
type offered[T any] struct {
	conn *client.Conn
	item T
	definition
}

// all lists every server in turn, and reports those that fail.
func (o offering[T]) all(ctx context.Context, a *app, conns []*client.Conn) (found []offered[T]) {
	for _, conn := range conns {
		if !a.reachable(ctx, conn) {
			continue
		}
		for page, err := range o.list(conn, ctx) {
			for _, item := range page {
				found = append(found, offered[T]{conn, item, o.describe(item)})
			}
			a.warn(err)
		}
	}
	return found
}

// find refuses a name that two servers have, since running the wrong one may not be undone.
func (o offering[T]) find(conns []*client.Conn, all []offered[T], name string) (offered[T], error) {
	var match offered[T]
	var names, servers []string
	for _, candidate := range all {
		switch {
		case candidate.name != name:
			names = append(names, candidate.name)
		case match.conn == nil:
			match = candidate
		case match.conn != candidate.conn:
			return match, usageError("%s and %s both have a %s %q; choose one with -s", match.conn.Name(), candidate.conn.Name(), o.noun, name)
		}
	}
	if match.conn != nil {
		return match, nil
	}
	for _, conn := range conns {
		servers = append(servers, conn.Name())
	}
	advice := suggest(name, names, fmt.Sprintf("'mcpview %ss' lists them", o.noun))
	if len(all) == 0 {
		advice = "it offers none, and -s SERVER or -- COMMAND chooses another server"
	}
	return match, fmt.Errorf("%s: no %s %q; %s", strings.Join(servers, ", "), o.noun, name, advice)
}

// errReported ends a command whose failure the user has been told of.
var errReported = fmt.Errorf("already reported: %w", context.Canceled)

// invoked connects for a command line of the form NAME KEY=VALUE...
func (o offering[T]) invoked(a *app, cmd *cobra.Command, args []string) (found offered[T], pairs []schema.Pair, err error) {
	own, _ := splitAtDash(cmd, args)
	for i, word := range own[1:] {
		key, value, ok := strings.Cut(word, "=")
		if !ok {
			return found, nil, usageError("argument %d is not KEY=VALUE; put a value with spaces in quotes", i+1)
		}
		pairs = append(pairs, schema.Pair{Key: key, Value: value})
	}
	conns, _, err := a.connect(cmd, args)
	if err != nil {
		return found, nil, err
	}
	// With a server unheard, the name might be taken for another's.
	all := o.all(cmd.Context(), a, conns)
	if a.failed.Load() && (len(all) == 0 || len(conns) > 1) {
		return found, nil, errReported
	}
	found, err = o.find(conns, all, own[0])
	return found, pairs, err
}

// refused words a fault in the arguments as wrong usage.
func (o offered[T]) refused(err error) error {
	if unknown, ok := errors.AsType[*schema.UnknownArgumentError](err); ok {
		otherwise := "it takes none"
		if len(unknown.Known) > 0 {
			otherwise = fmt.Sprintf("it takes %.500s", strings.Join(unknown.Known, ", "))
		}
		err = fmt.Errorf("%w; %s", err, suggest(unknown.Name, unknown.Known, otherwise))
	}
	return usageError("%s: %s: %w", o.conn.Name(), o.name, err)
}

// suggest asks after the nearest of names, if one is near.
func suggest(typed string, names []string, otherwise string) string {
	folded := strings.NewReplacer("_", "-", " ", "-")
	typed = folded.Replace(strings.ToLower(typed))
	limit := max(2, len(typed)/3)
	best := limit + 2
	for _, name := range names {
		plain, distance := folded.Replace(strings.ToLower(name)), best
		if max(len(plain)-len(typed), len(typed)-len(plain)) <= limit && len(plain) < 256 {
			distance = levenshtein.ComputeDistance(typed, plain)
		}
		if distance > limit {
			if !strings.Contains(plain, typed) {
				continue
			}
			distance = limit + 1
		}
		if distance < best {
			best, otherwise = distance, fmt.Sprintf("did you mean %q?", name)
		}
	}
	return otherwise
}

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
