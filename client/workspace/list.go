package workspace

import (
	"context"
	"iter"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
)

// Selection chooses resources. The zero value chooses all.
type Selection struct {
	// Patterns are names as they were typed: URIs, paths, folders and globs. docs/names.md has the rules.
	Patterns []string
	// Server, if not nil, is the only one that is asked for the Patterns.
	Server *client.Conn
	// Saved are names from a list. They come before the Patterns.
	Saved []bundle.Entry
	// OnlyNamed makes a selection without names choose nothing, as an empty list should.
	OnlyNamed bool
	// Where must hold too.
	Where catalog.Where
	// AsFiles takes a database that is named for its bytes, and not for its tables.
	AsFiles bool
	// LeftOut is told of paths that are not taken and that fail nothing else. If it is nil, they are errors.
	LeftOut func(*LeftOutError)
	// ReportWithheld leaves out aloud the credential files in folders and globs. Otherwise that is done only for a
	// server of which nothing is chosen.
	ReportWithheld bool
}

// Match is a resource that a Selection chose.
type Match struct {
	Conn     *client.Conn
	Resource *resource.Resource

	chooser *chooser
	// name is the first that chose it. isSingle is set if that is its own, and not a folder's or a glob.
	name     *name
	isSingle bool
	lines
}

// IsNamed reports whether it was chosen by its own name, and not by a folder's or a glob.
func (m Match) IsNamed() bool { return m.isSingle }

// listing is the pages of one server. An error does not have to be the last thing that it yields.
type listing = iter.Seq2[[]resource.Resource, error]

// Resources yields the chosen resources as they arrive, server by server: first those that are named singly, and
// then the others in listing order. The children that only a server's directories list come last.
//
// It goes on after an error. A name that matches nothing is a *NoMatchError. A page is valid until the next one.
// The result is for one loop. Any server that a name opens is among Conns when Resources returns.
func (w *Workspace) Resources(ctx context.Context, selection Selection) iter.Seq2[[]Match, error] {
	return w.newChoice(ctx, selection).matches(ctx, allResources)
}

// Templates is Resources for resource templates, each described as a resource.
func (w *Workspace) Templates(ctx context.Context, selection Selection) iter.Seq2[[]Match, error] {
	return w.emptyChoice(selection).matches(ctx, allTemplates)
}

// lister lists one server. It may end early once isEnough reports true.
type lister func(ctx context.Context, conn *client.Conn, isEnough func() bool) listing

func allTemplates(ctx context.Context, conn *client.Conn, _ func() bool) listing {
	return func(yield func([]resource.Resource, error) bool) {
		for templates, err := range conn.Templates(ctx) {
			page := make([]resource.Resource, len(templates))
			for i, template := range templates {
				page[i] = template.AsResource()
			}
			if !yield(page, err) {
				return
			}
		}
	}
}
