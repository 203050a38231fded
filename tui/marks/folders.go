package marks

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/subject"
	"github.com/mcpview/mcpview/tui/tree"
)

// Folders knows how much of each folder is marked. It works that out in the background. The zero value is ready.
type Folders struct {
	// layout and items are what was last asked about.
	layout *catalog.Layout
	items  []bundle.Item
	job    feed.Job
	marks  map[catalog.Key]tree.Mark
}

// Mark says how much is marked of a row that has others beneath it.
func (f *Folders) Mark(key catalog.Key) tree.Mark { return f.marks[key] }

// Update takes the newest rows and the context's items. It costs little when neither has been replaced.
func (f *Folders) Update(ctx context.Context, layout *catalog.Layout, items []bundle.Item) tea.Cmd {
	if layout == f.layout && isSameSlice(items, f.items) {
		return nil
	}
	f.layout, f.items = layout, items
	if len(items) == 0 {
		f.job.Stop()
		f.marks = nil
		return nil
	}
	work := func() (map[catalog.Key]tree.Mark, error) { return folderMarks(layout, items), nil }
	return feed.Do(f.job.Restart(ctx), work, func(marks map[catalog.Key]tree.Mark, _ error) tea.Cmd {
		f.marks = marks
		return nil
	})
}

// isSameSlice is enough to tell that the items are the same, since the context replaces its list to change it.
func isSameSlice(a, b []bundle.Item) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// folderMarks has each folder with anything marked in it. One is fully marked when marking it would add nothing, so
// an item that the context leaves out does not count against that.
func folderMarks(layout *catalog.Layout, items []bundle.Item) map[catalog.Key]tree.Mark {
	chosen, hasMarks := map[int]bool{}, map[int]bool{}
	for _, item := range items {
		row, listed := layout.Find(subject.RowKey(item))
		if !listed {
			continue
		}
		chosen[row] = chosen[row] || item.From == 0
		for i := row; i >= 0 && !hasMarks[i] && !item.LeftOut(); i = int(layout.Rows[i].Parent) {
			hasMarks[i] = true
		}
	}
	marks := map[catalog.Key]tree.Mark{}
	for i := range hasMarks {
		if layout.Rows[i].Group == nil {
			continue
		}
		marks[layout.Key(i)] = tree.Marked
		withDefinitions := layout.Rows[i].Kind == catalog.Branch
		for beneath := i; beneath < int(layout.Rows[i].Group.End); beneath++ {
			if isMarkedWithFolder(&layout.Rows[beneath], withDefinitions) && !chosen[beneath] {
				marks[layout.Key(i)] = tree.PartlyMarked
				break
			}
		}
	}
	return marks
}
