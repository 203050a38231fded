package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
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
	var names []string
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
	advice := suggest(name, names, fmt.Sprintf("'mcpview %ss' lists them", o.noun))
	if len(all) == 0 {
		advice = "it offers none, and -s SERVER or -- COMMAND chooses another server"
	}
	return match, fmt.Errorf("%s: no %s %q; %s", serverNames(conns), o.noun, name, advice)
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
