package preview

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/page"
	"github.com/mcpview/mcpview/tui/preview/views"
)

// request is all that the background needs to make a page.
type request struct {
	doc Document
	choice
	reading, previous *resource.Reading
	diff              bool
	width, height     int
	// row is the first that will be visible.
	row int
	// headFirst allows the start of a large page to be delivered ahead of the rest.
	headFirst bool
	// onScreen is the page being replaced, if it is of the same document and part.
	onScreen *rendering
}

// rendering is a page, and what it was made of.
type rendering struct {
	page          *page.Page
	key           string
	reading       *resource.Reading
	content       resource.Part
	part          int
	view          string
	diff, partial bool
	width, height int
	// sourceLine, if above 0, is the line that was at the top of the view before this one.
	sourceLine int
	// hidden counts the hidden characters, and changes has the rows that differ from the version before.
	hidden  int
	changes []views.Change
}

const (
	// smallPageBytes is the size up to which a page waits for its change marks and counts, so that it is drawn once.
	smallPageBytes = 256 << 10
	// maxComparedRows and maxComparedBytes bound the tables and hex dumps whose changes are marked.
	maxComparedRows, maxComparedBytes = 200_000, 64 << 20
)

func (r *request) input(reading *resource.Reading, progress *atomic.Int32) *views.Input {
	options := views.Options{Wire: reading.Wire, Width: r.width, Height: r.height}
	if isPrompt(reading) && r.part == 0 {
		options.Messages = reading.Parts
	}
	part, name := partOf(r.doc, reading, r.part), ""
	if part.URI == r.doc.URI {
		name = r.doc.Name
	}
	file := document.NewFile(part, name)
	file.Progress = progress
	return views.NewInput(file, options)
}

// candidates returns the view that is asked for and those after it.
func (r *request) candidates(in *views.Input) []views.View {
	if r.diff && r.previous != nil {
		return []views.View{views.Diff(partOf(r.doc, r.previous, r.part))}
	}
	offered := views.For(in)
	named := max(slices.IndexFunc(offered, func(view views.View) bool { return view.Name == r.view }), 0)
	return offered[(named+r.viewStep)%len(offered):]
}

// render delivers up to three renderings: the head of the page, the whole, and the whole with its change marks.
func (r *request) render(ctx context.Context, progress *atomic.Int32, deliver func(rendering)) {
	result := rendering{key: r.doc.Key, reading: r.reading, part: r.part, diff: r.diff}
	result.width, result.height = r.width, r.height
	defer func() {
		// Unrecovered, a panic in this goroutine would end the program with the terminal still raw.
		if cause := recover(); cause != nil {
			warning := fmt.Sprintf("This cannot be shown: %v", cause)
			result.page = &page.Page{Body: page.NewText(""), Warning: warning}
			deliver(result)
		}
	}()
	in := r.input(r.reading, progress)
	candidates := r.candidates(in)
	result.content = in.Part

	if above := candidates[0].HeadAbove; r.headFirst && above > 0 && len(in.Part.Data) > above {
		if head, view := views.Choose(ctx, in.Head(), candidates); head != nil && head.Warning == "" && head.Len() > 0 {
			partial := result
			partial.page, partial.view, partial.partial = head, view.Name, true
			r.highlightBriefly(ctx, head, 0)
			deliver(partial)
		}
	}
	whole, view := views.Choose(ctx, in, candidates)
	if whole == nil {
		return
	}
	if view.Name == views.Source.Name && views.For(in)[0].Name != view.Name {
		whole.Title += " · source"
	}
	if whole.Warning == "" && in.IsText && !utf8.ValidString(in.Text) {
		whole.Warning = `This is not UTF-8 and declares no character set. The other bytes show as \xNN.`
	}
	result.page, result.view = whole, view.Name
	row := r.row
	if r.viewStep > 0 && view.Name == views.Source.Name {
		result.sourceLine = r.sourceLine()
		row = result.sourceLine
	}
	r.highlightBriefly(ctx, whole, row)
	if len(in.Part.Data) > smallPageBytes {
		deliver(result)
	}
	for range content.Hidden(in.Text) {
		result.hidden++
	}
	if r.previous != nil && !r.diff {
		result.changes = r.changes(ctx, view, whole)
	}
	deliver(result)
}

// sourceLine is the line of the source at the top of the page being replaced, or 0.
func (r *request) sourceLine() (line int) {
	const reach = 2 // enough to get past a rule and an empty row, which have no source line
	if old := r.onScreen; old != nil && old.page.SourceLines != nil && r.row > 0 && r.row < old.page.Len() {
		line, _ = old.page.SourceLines(r.row, min(r.row+reach, old.page.Len()-1))
	}
	return line
}

// canCompare reports whether a page is small enough to be joined into one text. A table pads all its rows
// alike, so the first and the last tell its size.
func canCompare(p *page.Page) bool {
	if p.Text() != nil || p.Len() == 0 {
		return true
	}
	padded := min(len(p.Line(0)), len(p.Line(p.Len()-1)))
	return p.Len() <= maxComparedRows && p.Len()*padded <= maxComparedBytes
}

// changes compares a page with the same view of the version before.
func (r *request) changes(ctx context.Context, view views.View, current *page.Page) []views.Change {
	if current.Len() == 0 || !canCompare(current) {
		return nil
	}
	var before *page.Page
	old := r.onScreen
	reusable := old != nil && old.reading == r.previous && old.view == view.Name && old.width == r.width && !old.partial
	if reusable {
		before = old.page
	} else if in := r.input(r.previous, nil); view.Applies(in) {
		before, _ = view.Run(ctx, in)
	}
	if before == nil || !canCompare(before) {
		return nil
	}
	return slices.Collect(views.Changes(ctx, before.Join(0, before.Len()-1), current.Join(0, current.Len()-1)))
}
