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
	if !l.ready() || whole.Lazy == nil {
		return nil
	}
	lazy, text := whole.Lazy, whole.Text()
	screensDown := func(screens int) int { return text.Offset(l.wholeRow(l.top.row+screens*m.height) + 1) }
	top, soonSeen, target := text.Offset(l.wholeRow(l.top.row)), screensDown(2), screensDown(1+highlightScreensAhead)
	var guess, advance tea.Cmd
	if lazy != m.guessing && lazy.NeedsGuess(top, soonSeen) {
		guess = m.highlightAs(&m.guessing, lazy, func(ctx context.Context) { lazy.Guess(ctx, top, target) })
	}
	if lazy != m.highlighting && !lazy.Reached(top, soonSeen) {
		advance = m.highlightAs(&m.highlighting, lazy, func(ctx context.Context) { lazy.Advance(ctx, target) })
	}
	return tea.Batch(guess, advance)
}

// highlightAs runs work in the background for one highlightInterval. Meanwhile, running is lazy.
func (m *Model) highlightAs(running *page.Lazy, lazy page.Lazy, work func(context.Context)) tea.Cmd {
	*running = lazy
	return func() tea.Msg {
		ctx, cancel := context.WithTimeout(context.Background(), highlightInterval)
		defer cancel()
		work(ctx)
		return feed.Msg(func() tea.Cmd {
			if lazy != *running {
				return nil
			}
			*running = nil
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
		row := min(row, p.Len()-r.height)
		if from, to := p.Text().Offset(row), p.Text().Offset(row+r.height); highlighter.NeedsGuess(from, to) {
			highlighter.Guess(ctx, from, to)
		} else {
			highlighter.Advance(ctx, to)
		}
	}()
	<-ctx.Done()
}
