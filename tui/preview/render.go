package preview

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/tui/preview/page"
	"github.com/mcpview/mcpview/tui/preview/syntax"
	"github.com/mcpview/mcpview/tui/preview/views"
)

// request is all that the background needs to make a page.
type request struct {
	doc Document
	choice
	reading, previous *resource.Reading
	diff              bool
	width, height     int
	// row is the first that will be in sight. headFirst allows the start of a large page to come ahead of the rest.
	row       int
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
	hidden     int
	changes    []views.Change
}

const (
	// quick is the size up to which a page waits for its marks and counts, so that it is painted once.
	quick = 256 << 10
	// colourWait and newColourWait are how long a new version, and a new document, wait for their colours.
	colourWait, newColourWait = 6 * time.Millisecond, 30 * time.Millisecond
	// maxComparedRows and maxComparedBytes bound the marking of changes in pages that must be spelt out to be compared.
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

// render delivers up to three renderings, each more complete than the last.
func (r *request) render(ctx context.Context, progress *atomic.Int32, deliver func(rendering)) {
	result := rendering{key: r.doc.Key, reading: r.reading, part: r.part, diff: r.diff, width: r.width, height: r.height}
	defer func() {
		// Unrecovered, a panic in this goroutine would end the program with the terminal still raw.
		if cause := recover(); cause != nil {
			result.page = &page.Page{Body: page.NewText(""), Warning: fmt.Sprintf("This cannot be shown: %v", cause)}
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
			r.colour(ctx, head, 0)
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
	r.colour(ctx, whole, row)
	if len(in.Part.Data) > quick {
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
	const reach = 2 // past a rule and an empty row, which are not of the source
	if old := r.onScreen; old != nil && old.page.Origin != nil && r.row > 0 && r.row < old.page.Len() {
		line, _ = old.page.Origin(r.row, min(r.row+reach, old.page.Len()-1))
	}
	return line
}

// colour gives a page a moment to be highlighted down to the rows in sight, so that it is not first seen plain.
func (r *request) colour(ctx context.Context, p *page.Page, row int) {
	highlighter, ok := p.Lazy.(*syntax.Highlighter)
	if !ok {
		return
	}
	wait := newColourWait
	if r.onScreen != nil && r.viewStep == 0 {
		if old, ok := r.onScreen.page.Lazy.(*syntax.Highlighter); ok {
			highlighter.Borrow(old)
			wait = colourWait
		}
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	go func() {
		defer crash.Guard()
		defer cancel()
		highlighter.Advance(ctx, p.Text().Offset(min(row, p.Len())+r.height))
	}()
	<-ctx.Done()
}

// canCompare judges the size of all rows by two, since a table pads them all alike.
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
	if old := r.onScreen; old != nil && old.reading == r.previous && old.view == view.Name && old.width == r.width && !old.partial {
		before = old.page
	} else if in := r.input(r.previous, nil); view.Applies(in) {
		before, _ = view.Run(ctx, in)
	}
	if before == nil || !canCompare(before) {
		return nil
	}
	return slices.Collect(views.Changes(ctx, before.Join(0, before.Len()-1), current.Join(0, current.Len()-1)))
}
