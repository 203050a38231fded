package preview

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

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
	// laterPages are those of a table that follow reading.
	laterPages    []*resource.Reading
	diff          bool
	width, height int
	// pictures are those that are known already.
	pictures pictures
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
	// complete is set once those two are known.
	complete bool
	// source is the content as text, and hasColours is set if that has colour codes.
	source     string
	hasColours bool
	laterPages []*resource.Reading
	delimiter  rune
	// filtering is set if page has only some of the rows.
	filtering *filtering
}

const (
	// smallPageBytes is the size up to which a page waits for its change marks and counts, so that it is drawn once.
	smallPageBytes = 256 << 10
	// maxComparedRows and maxComparedBytes bound the tables and hex dumps whose changes are marked.
	maxComparedRows, maxComparedBytes = 200_000, 64 << 20
)

func (r *request) input(ctx context.Context, reading *resource.Reading, progress *atomic.Int32) *views.Input {
	options := views.Options{Wire: reading.Wire, Width: r.width, Height: r.height, Delimiter: r.delimiter}
	if isPrompt(reading) && r.part == 0 {
		options.Messages = reading.Parts
	}
	part, name := r.partIn(ctx, reading), ""
	if part.URI == r.doc.URI {
		name = r.doc.Name
	}
	file := document.NewFile(part, name)
	file.Progress = progress
	if shorter := r.shorterThan(file.Text); shorter != nil && !shorter.hasColours {
		options.Uncoloured = lastLineStart(shorter.source)
	}
	return views.NewInput(file, options)
}

// linesView stands for the view whose rows are the lines that search counts, whichever that is.
const linesView = "lines"

// candidates returns the view that is asked for and those after it.
func (r *request) candidates(ctx context.Context, in *views.Input) []views.View {
	if r.doc.View != nil {
		return []views.View{*r.doc.View}
	}
	if r.diff && r.previous != nil {
		return []views.View{views.Diff(r.partIn(ctx, r.previous))}
	}
	offered := views.For(in)
	name := r.view
	if name == linesView || r.filtersSource(in) {
		name = views.NameOfSearchedView(in)
	}
	named := max(slices.IndexFunc(offered, func(view views.View) bool { return view.Name == name }), 0)
	return offered[(named+r.viewStep)%len(offered):]
}

// render delivers up to three renderings: the head of the page, the whole, and the whole with its change marks.
func (r *request) render(ctx context.Context, progress *atomic.Int32, deliver func(rendering)) {
	result := rendering{key: r.doc.Key, reading: r.reading, part: r.part, diff: r.diff}
	result.width, result.height, result.laterPages, result.delimiter = r.width, r.height, r.laterPages, r.delimiter
	defer func() {
		// Unrecovered, a panic in this goroutine would end the program with the terminal still raw.
		if cause := recover(); cause != nil {
			warning := fmt.Sprintf("This cannot be shown: %v", cause)
			result.page = &page.Page{Body: page.NewText(""), Warning: warning}
			deliver(result)
		}
	}()
	in := r.withLaterPages(r.input(ctx, r.reading, progress))
	candidates := r.candidates(ctx, in)
	result.content, result.view = in.Part, candidates[0].Name
	result.source, result.hasColours = in.Text, in.HasColours
	if r.filter != "" && r.onScreen != nil && r.onScreen.complete && r.onScreen.isMadeLike(result) {
		deliver(*r.onScreen) // only the filter has changed
		return
	}

	if r.extend(ctx, &result) {
		deliver(result)
		return
	}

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
	if whole.Warning == "" && content.CheckEncoding(in.Text) != nil {
		whole.Warning = `This is not UTF-8 and declares no character set. The other bytes show as \xNN; ` +
			`start with --encoding NAME to read them.`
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
	text := in.Text
	if whole.Colours != nil {
		text = whole.Text().String() // its codes are drawn as colours, and hide nothing
	}
	result.hidden = countHidden(text)
	if len(r.laterPages) > 0 {
		result.changes = r.pagedChanges(ctx, result)
	} else if r.previous != nil && !r.diff {
		result.changes = r.changes(ctx, view, whole)
	}
	result.complete = ctx.Err() == nil
	deliver(result)
}

func countHidden(text string) (count int) {
	for range content.Hidden(text) {
		count++
	}
	return count
}

// isMadeLike reports whether two renderings of a part are of the same content, shown in the same way.
func (r *rendering) isMadeLike(other rendering) bool {
	return r.reading == other.reading && slices.Equal(r.laterPages, other.laterPages) && r.view == other.view &&
		r.diff == other.diff && r.delimiter == other.delimiter && r.width == other.width && r.height == other.height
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
	if reusable && old.delimiter == r.delimiter && len(old.laterPages) == 0 {
		before = old.page
	} else if in := r.input(ctx, r.previous, nil); view.Applies(in) {
		before, _ = view.Run(ctx, in)
	}
	return changedRows(ctx, before, current)
}

func changedRows(ctx context.Context, before, current *page.Page) []views.Change {
	if before == nil || !canCompare(before) || !canCompare(current) {
		return nil
	}
	return slices.Collect(views.Changes(ctx, before.Join(0, before.Len()-1), current.Join(0, current.Len()-1)))
}
