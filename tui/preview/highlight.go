package preview

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/preview/page"
	"github.com/mcpview/mcpview/tui/preview/syntax"
)

const (
	// highlightInterval is how long highlighting runs before it looks again at where the user is.
	highlightInterval = 100 * time.Millisecond
	// highlightScreensAhead is how many screens below are coloured too, so that scrolling meets no plain text.
	highlightScreensAhead = 3
	// highlightWait and firstHighlightWait are how long a new version, and a new document, wait for their colours.
	highlightWait, firstHighlightWait = 6 * time.Millisecond, 30 * time.Millisecond
)

// highlightMore highlights for one more highlightInterval, if the visible rows need it.
func (m *Model) highlightMore() tea.Cmd {
	l := m.drawnLayer()
	whole := l.unfiltered().page
	if !l.ready() || whole.Lazy == nil || whole.Lazy == m.highlighting {
		return nil
	}
	lazy, text := whole.Lazy, whole.Text()
	if lazy.Reached(text.Offset(l.wholeRow(l.top.row+2*m.height) + 1)) {
		return nil
	}
	m.highlighting = lazy
	target := text.Offset(l.wholeRow(l.top.row+(1+highlightScreensAhead)*m.height) + 1)
	return func() tea.Msg {
		ctx, cancel := context.WithTimeout(context.Background(), highlightInterval)
		defer cancel()
		lazy.Advance(ctx, target)
		return feed.Msg(func() tea.Cmd {
			if lazy != m.highlighting {
				return nil
			}
			m.highlighting = nil
			return m.afterChange()
		})
	}
}

// highlightBriefly spends a moment on the visible rows of a new page, so that it is not first seen plain.
func (r *request) highlightBriefly(ctx context.Context, p *page.Page, row int) {
	highlighter, ok := p.Lazy.(*syntax.Highlighter)
	if !ok {
		return
	}
	wait := firstHighlightWait
	if r.onScreen != nil && r.viewStep == 0 {
		if old, ok := r.onScreen.page.Lazy.(*syntax.Highlighter); ok {
			highlighter.ReuseColours(old)
			wait = highlightWait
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
