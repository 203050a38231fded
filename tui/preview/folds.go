package preview

import (
	"maps"

	"github.com/mcpview/mcpview/tui/preview/page"
)

// folds says which of a page's blocks are closed. It is a rule and its
// exceptions, so that folding a million blocks costs as little as folding one.
type folds struct {
	outline page.Outline
	// all closes every block at least as deep as depth.
	all   bool
	depth int
	// exceptions has the blocks that the user has toggled against the rule: their paths, by their first rows.
	exceptions map[int]string
}

// carryOver carries the folds over to a page, dropping those whose row now holds something else.
func (f *folds) carryOver(body *page.Page) {
	f.outline, f.exceptions = body.Outline, maps.Clone(f.exceptions)
	maps.DeleteFunc(f.exceptions, func(row int, path string) bool {
		return f.outline == nil || row >= body.Len() || f.outline.Path(row) != path
	})
}

func (f *folds) none() bool { return f.outline == nil || !f.all && len(f.exceptions) == 0 }

func (f *folds) foldable(row int) bool { return f.outline != nil && f.outline.Depth(row) >= 0 }

func (f *folds) closed(row int) bool {
	if f.none() {
		return false
	}
	depth := f.outline.Depth(row)
	_, excepted := f.exceptions[row]
	return depth >= 0 && (f.all && depth >= f.depth) != excepted
}

func (f *folds) toggle(row int) {
	if _, excepted := f.exceptions[row]; excepted {
		delete(f.exceptions, row)
		return
	}
	if f.exceptions == nil {
		f.exceptions = map[int]string{}
	}
	f.exceptions[row] = f.outline.Path(row)
}

// setAll opens or closes everything. A document's one outermost block stays open.
func (f *folds) setAll(closed bool, rows int) {
	*f = folds{outline: f.outline, all: closed}
	if f.foldable(0) {
		if last, _ := f.outline.Close(0); last == rows-1 {
			f.depth = 1
		}
	}
}

// last is the last row that a visible row stands for.
func (f *folds) last(row int) int {
	if f.closed(row) {
		row, _ = f.outline.Close(row)
	}
	return row
}

// visible returns a row, or the closed block that hides it.
func (f *folds) visible(row int) int {
	if f.none() {
		return row
	}
	for _, parent := range f.outline.Parents(row) {
		if f.closed(parent) {
			return parent
		}
	}
	return row
}

func (f *folds) reveal(row int) {
	for hider := f.visible(row); hider != row; hider = f.visible(row) {
		f.toggle(hider)
	}
}
