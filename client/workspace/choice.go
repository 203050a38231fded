package workspace

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
)

// choice is a Selection on its way to resources. Making one settles the local paths, with no listing. The other
// names are left to each server's chooser.
type choice struct {
	workspace *Workspace
	selection Selection
	names     []*name
	choosers  []*chooser
	conns     []*client.Conn
	// failures are those of making the choice.
	failures []error
	leftOut  []*LeftOutError
}

// newChoice prepares to choose among resources.
func (w *Workspace) newChoice(ctx context.Context, selection Selection) *choice {
	c := w.emptyChoice(selection)
	for _, s := range c.choosers {
		s.root = catalog.LocalRoot(ctx, s.conn)
		if s.root.IsLocal() && w.options.Files != nil {
			s.files = w.options.Files(s.conn.Target())
		}
	}
	paths := newPathFinder(c)
	for _, n := range c.names {
		if ctx.Err() != nil {
			break
		}
		if !isURI(n.text) {
			paths.find(ctx, n)
		}
	}
	return c
}

func (w *Workspace) emptyChoice(selection Selection) *choice {
	c := &choice{workspace: w, selection: selection}
	for _, conn := range w.Conns() {
		if !w.isOpenedByName(conn) {
			c.addServer(conn)
		}
	}
	for i, entry := range selection.Saved {
		only := named(c.conns, entry.Server)
		c.names = append(c.names, &name{typed: entry.URI, entry: &selection.Saved[i], only: only})
	}
	for _, word := range selection.Patterns {
		isAlone := len(selection.Patterns)+len(selection.Saved) == 1
		c.names = append(c.names, &name{typed: word, only: selection.Server, isAlone: isAlone})
	}
	for i, n := range c.names {
		n.text, n.place = withSlashes(n.typed), i
		if n.text == "" {
			c.fail(n, &BadWordError{"a name cannot be empty"})
		}
	}
	return c
}

func (c *choice) addServer(conn *client.Conn) *chooser {
	s := newChooser(conn, c.selection.Where)
	c.choosers, c.conns = append(c.choosers, s), append(c.conns, conn)
	return s
}

func (c *choice) fail(n *name, err error) {
	n.isAnswered, c.failures = true, append(c.failures, err)
}

// asks reports whether a name is meant for a server.
func (n *name) asks(s *chooser) bool { return n.only == s.conn || n.only == nil && s.openedAs == "" }

// assign gives each server the names that only its listing can settle. It comes before any listing.
func (c *choice) assign() {
	for _, s := range c.choosers {
		if len(c.names) == 0 && !c.selection.OnlyNamed {
			s.whole = &name{}
		}
		for _, n := range c.names {
			if !n.isAnswered && n.asks(s) && (s.files == nil || isURI(n.text) || strings.HasPrefix(n.text, "file:")) {
				s.add(n)
			}
		}
		if s.files != nil && c.workspace.options.ForCommand {
			s.files.ListOnly(s.focus())
		}
	}
}

// matches yields what the servers have, one after the other, and then what went wrong with the names.
func (c *choice) matches(ctx context.Context, list lister) iter.Seq2[[]Match, error] {
	return func(yield func([]Match, error) bool) {
		c.assign()
		for _, s := range c.choosers {
			for page, err := range s.matches(ctx, list) {
				if !yield(page, err) || ctx.Err() != nil && err != nil {
					return
				}
			}
		}
		for _, err := range c.finish(ctx) {
			if !yield(nil, err) {
				return
			}
		}
	}
}

// isFound reports whether one of the servers has a match for a name.
func isFound(n *name, choosers []*chooser) bool {
	return n.isAnswered || slices.ContainsFunc(choosers, func(s *chooser) bool { return s.found[n] })
}

// finish reports what was left out, and returns the failures of the names. It comes after all listings.
func (c *choice) finish(ctx context.Context) []error {
	if ctx.Err() != nil {
		return []error{ctx.Err()}
	}
	for _, n := range c.names {
		if !isFound(n, c.choosers) {
			c.explainMiss(ctx, n)
		}
	}
	for _, s := range c.choosers {
		c.failures = append(c.failures, s.failures...)
		if c.selection.ReportWithheld || !s.hasChosen {
			c.leaveOutWithheld(s)
		}
	}
	c.reportLeftOut()
	return slices.DeleteFunc(c.failures, func(err error) bool { return errors.Is(err, context.Canceled) })
}
