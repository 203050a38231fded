package changes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/compare"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/natural"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview"
)

// maxListed is how many resources the screen shows the differences of, since each is read for it.
const maxListed = 200

// Against compares a server of the browser with an older one, which is not in the tree.
type Against struct {
	old, live  *client.Conn
	comparison *compare.Comparison
	progress   compare.Progress
	// updates counts the changes of progress.
	updates int
	// reported is set once the footer has shown the outcome, and failure is the last error that it has shown.
	reported bool
	failure  string
}

// NewAgainst asks the servers nothing yet.
func NewAgainst(old, live *client.Conn) *Against {
	return &Against{old: old, live: live, comparison: compare.New(old, live, compare.Options{})}
}

// Name is the older server's.
func (a *Against) Name() string { return a.old.Name() }

// ReadOld reads the older server's version of a row.
func (a *Against) ReadOld(ctx context.Context, uri string) (*resource.Reading, error) {
	return a.comparison.OldReading(ctx, uri)
}

// isFor is false if either is nil.
func (a *Against) isFor(server *connections.Server) bool {
	return a != nil && server != nil && server.Conn == a.live
}

// Follow keeps the tree's marks current. The servers must have been attached.
func (m *Model) Follow() tea.Cmd {
	a := m.Against
	if a == nil {
		return nil
	}
	server := m.Servers.Find(a.live.Name())
	return feed.Follow(server.Context, a.comparison.Follow(server.Context), func(progress compare.Progress) tea.Cmd {
		if progress.Err != nil && server.Status().State != client.Connected {
			return nil // The browser says that it is down, and the marks stay as they were.
		}
		a.progress = progress
		a.updates++
		m.Servers.Catalog.SetDifferences(server.Name(), progress.Marks)
		return a.announce(m.Keys)
	})
}

// announce says how the first comparison came out, and each new reason why one is incomplete.
func (a *Against) announce(bindings keys.Map) tea.Cmd {
	switch err := a.progress.Err; {
	case !a.progress.Done:
	case err != nil && err.Error() != a.failure:
		a.failure = err.Error()
		return notice.Fail(fmt.Errorf("not all is compared: %w", advice.Add(err, bindings)))
	case err == nil && !a.reported:
		a.reported = true
		return notice.Say("%s: %s", a.label(), a.progress.Summary())
	}
	return nil
}

func (a *Against) label() string { return "Against " + a.Name() }

// finderOfRow compares contents if they differ, and otherwise all that is said about the row.
func (a *Against) finderOfRow(key catalog.Key) finder {
	return func(ctx context.Context) (found, error) {
		if key.Kind == catalog.Resource {
			old, now, err := a.comparison.Readings(ctx, key.ID)
			if err != nil {
				return found{}, err
			}
			if !slices.EqualFunc(old.Parts, now.Parts, func(a, b resource.Part) bool { return a.Data == b.Data }) {
				return found{preview.Comparison{Label: a.label(), Old: old, New: now}, true}, nil
			}
		}
		differences, err := a.comparison.RowDifferences(ctx, key)
		return report(a.label(), differences, ""), err
	}
}

// finderOfAll reads only the resources that are marked.
func (a *Against) finderOfAll() finder {
	progress := a.progress
	return func(ctx context.Context) (found, error) {
		differences, err := a.comparison.RowDifferences(ctx, catalog.Key{Kind: catalog.Server})
		if err != nil {
			return found{}, err
		}
		var notes []string
		uris := markedResources(progress.Marks)
		for _, uri := range uris[:min(len(uris), maxListed)] {
			more, err := a.comparison.RowDifferences(ctx, catalog.Key{Kind: catalog.Resource, ID: uri})
			if ctx.Err() != nil {
				return found{}, ctx.Err()
			} else if err != nil {
				notes = append(notes, err.Error())
			}
			isListed := func(d compare.Difference) bool { return d.Kind != compare.Resource }
			differences = append(differences, slices.DeleteFunc(more, isListed)...)
		}
		if len(uris) > maxListed {
			notes = append(notes, content.Number(len(uris)-maxListed)+" more differ. The filter diff:any has them all.")
		}
		switch {
		case !progress.Done:
			notes = append(notes, "Still comparing…")
		case progress.Err != nil:
			notes = append(notes, "Not all is compared: "+progress.Err.Error())
		}
		return report(a.label(), differences, strings.Join(notes, "\n")), nil
	}
}

func markedResources(marks *catalog.Differences) (uris []string) {
	if marks == nil {
		return nil
	}
	for key := range marks.Changes {
		if key.Kind == catalog.Resource {
			uris = append(uris, key.ID)
		}
	}
	slices.SortFunc(uris, natural.Compare)
	return uris
}
