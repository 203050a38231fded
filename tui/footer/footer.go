// Package footer is the bottom of the browser. It shows the first of these that there is: a question, a notice, or
// the hints for the keys. While it asks, the browser sends it all keys and pastes.
package footer

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
)

const (
	// NoticeTime is how long a notice stays if no key is pressed.
	NoticeTime    = 4 * time.Second
	maxErrorLines = 4
)

// Model is the footer.
type Model struct {
	ctx         context.Context
	theme       *themes.Theme
	bindings    keys.Map
	question    *question
	notice      notice.Msg
	NoticeTimer feed.Job
}

// New returns a footer that shows only hints.
func New(ctx context.Context, theme *themes.Theme, bindings keys.Map) *Model {
	return &Model{ctx: ctx, theme: theme, bindings: bindings}
}

// Show shows a notice for a few seconds. A failure may take a while to read, so it stays until ClearNotice.
func (m *Model) Show(msg notice.Msg) tea.Cmd {
	m.notice = msg
	if msg.Failed {
		m.NoticeTimer.Stop()
		return nil
	}
	return feed.After(m.NoticeTimer.Restart(m.ctx), NoticeTime, func() tea.Cmd {
		m.ClearNotice()
		return nil
	})
}

// ClearNotice brings the hints back.
func (m *Model) ClearNotice() { m.notice = notice.Msg{} }

// ShowsFailure reports whether the footer may cover the bottom of the panes.
func (m *Model) ShowsFailure() bool { return m.notice.Failed }

// View is one line, with right at its end, or a few lines for a long error.
func (m *Model) View(hints []keys.Hint, right paint.Line, width int) []paint.Line {
	switch {
	case m.question != nil:
		return []paint.Line{m.question.view(m.theme, width).Fit(width)}
	case m.notice.Failed:
		lines, mark := paint.Wrap(m.notice.Text, m.theme.Error, width-4, maxErrorLines), " ✗ "
		for i := range lines {
			lines[i] = append(paint.Text(mark, m.theme.Error), lines[i]...).Fit(width)
			mark = "   "
		}
		return lines
	case m.notice.Text != "":
		return []paint.Line{paint.Spread(paint.Text(" "+m.notice.Text, m.theme.Success), right, width)}
	}
	return []paint.Line{paint.Spread(m.hintLine(hints, width-right.Width()), right, width)}
}

// hintLine shows as many hints as fit, and always the last.
func (m *Model) hintLine(hints []keys.Hint, width int) paint.Line {
	if len(hints) == 0 {
		return nil
	}
	var line paint.Line
	last := m.drawHint(hints[len(hints)-1])
	for _, hint := range hints[:len(hints)-1] {
		if drawn := m.drawHint(hint); line.Width()+drawn.Width()+last.Width() <= width {
			line = append(line, drawn...)
		}
	}
	return append(line, last...)
}

func (m *Model) drawHint(hint keys.Hint) paint.Line {
	if hint.Key == "" {
		hint.Key = m.bindings.Key(hint.Action)
	}
	if hint.Key == "" {
		return nil
	}
	return paint.Text(" "+hint.Key, m.theme.Accent).Add(" "+hint.Label+" ", m.theme.Muted)
}
