package preview

import (
	"context"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/page"
	"github.com/mcpview/mcpview/tui/preview/views"
)

// A text that has only grown, such as a log, costs what was added to it. The page on the screen is extended, and
// what is known of it is brought up to date from its last line on, since that line may have been unfinished.

// minExtended is the size from which a text is extended. How it is shown is decided by fewer of its first bytes.
const minExtended = 64 << 10

// shorterThan returns the rendering on the screen if a text is its source with more at the end, or else nil.
func (r *request) shorterThan(text string) *rendering {
	old := r.onScreen
	if old == nil || len(old.source) < minExtended || len(old.source) >= len(text) || old.page.Extend == nil ||
		!strings.HasPrefix(text, old.source) {
		return nil
	}
	return old
}

// willExtendTo reports whether a layer's counts are worth waiting for, since a longer version could build on them.
// Without the wait, a log that never rests would be rendered whole again and again.
func (l *layer) willExtendTo(next *resource.Reading) bool {
	return !l.complete && l.unfiltered().page.Extend != nil && next.Size() > l.reading.Size()
}

// lastLineStart is the offset after a text's last line end.
func lastLineStart(text string) int { return strings.LastIndexByte(text, '\n') + 1 }

// extend completes a result from the page on the screen, and reports whether it could.
func (r *request) extend(ctx context.Context, result *rendering) bool {
	old := r.shorterThan(result.source)
	if old == nil || !old.complete || old.view != result.view || r.viewStep > 0 || r.diff || old.page.Warning != "" ||
		old.content.MIMEType != result.content.MIMEType || old.hasColours != result.hasColours ||
		content.CheckEncoding(result.source[len(old.source):]) != nil {
		return false
	}
	previous := result.source
	if r.previous != nil {
		previous, _ = content.Decode(r.partIn(ctx, r.previous))
	}
	if !strings.HasPrefix(result.source, previous) {
		return false
	}
	longer := old.page.Extend(result.source)
	if longer == nil {
		return false
	}
	longer.Title, result.page = old.page.Title, longer
	r.highlightBriefly(ctx, longer, r.row)

	before, after := old.page.Text().String(), longer.Text().String()
	from := max(lastLineStart(before)-1, 0) // With the line end, or a byte order mark would pass for a leading one.
	result.hidden = old.hidden - countHidden(before[from:]) + countHidden(after[from:])
	result.changes = addedRows(ctx, longer, previous, result.source)
	result.complete = ctx.Err() == nil
	return true
}

// addedRows gives the changes of a page whose source is the one before with more at the end.
func addedRows(ctx context.Context, p *page.Page, before, source string) (changes []views.Change) {
	from := lastLineStart(before)
	before, source = before[from:], source[from:]
	if p.Colours != nil {
		before, source = content.StripColours(before), content.StripColours(source)
	}
	row := p.Text().RowAt(len(p.Text().String()) - len(source))
	for c := range views.Changes(ctx, before, source) {
		c.From, c.To, c.OldFrom, c.OldTo = row+c.From, row+c.To, row+c.OldFrom, row+c.OldTo
		changes = append(changes, c)
	}
	return changes
}
