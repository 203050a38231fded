package form

import (
	"context"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/paint"
)

// typingPause lets a burst of keys cost the server one request.
const typingPause = 40 * time.Millisecond

// completer offers the server's completions for the focused field. A form without them has a nil one.
type completer struct {
	ctx   context.Context
	conn  *client.Conn
	about resource.Completion

	// asked is the question whose answer is wanted.
	asked *resource.Completion
	job   feed.Job

	values []string
	// stale is set while values answer an earlier question. They stay, so that the list does not flicker.
	stale bool
	// current is the highlighted value, counted from 1; 0 is none.
	current int
}

// complete asks for completions if the focus or its text has changed.
func (m *Model) complete() tea.Cmd {
	c, editor := m.completer, m.editor()
	if c == nil || editor == nil {
		return nil
	}
	question := c.about
	question.Argument, question.Value, question.Context = editor.field.Name, string(editor.text), m.texts(m.focus)
	switch {
	case c.asked == nil || c.asked.Argument != question.Argument:
		c.values = nil
	case c.asked.Value == question.Value:
		return nil
	}
	c.asked, c.current, c.stale = &question, 0, true
	ctx := c.job.Restart(c.ctx)
	return feed.After(ctx, typingPause, func() tea.Cmd {
		return feed.Do(ctx, func() ([]string, error) { return c.conn.Complete(ctx, question) }, c.receive)
	})
}

func (c *completer) stop() {
	if c != nil {
		c.job.Stop()
	}
}

// receive ignores a failure: completions are a help only, and the log has it.
func (c *completer) receive(values []string, _ error) tea.Cmd {
	c.values, c.current, c.stale = values, 0, false
	if slices.Equal(c.values, []string{c.asked.Value}) {
		c.values = nil
	}
	return nil
}

func (c *completer) showing() bool { return c != nil && len(c.values) > 0 }

// highlighted is the value that enter would take.
func (c *completer) highlighted() (string, bool) {
	if !c.showing() || c.current == 0 {
		return "", false
	}
	return c.values[c.current-1], true
}

// press reports whether the key moved in the list or took a value from it.
func (c *completer) press(key string, editor *editor) bool {
	if !c.showing() {
		return false
	}
	value, highlighted := c.highlighted()
	switch typed := string(editor.text); {
	case key == "down":
		c.current = min(c.current+1, len(c.values))
	case key == "up" && highlighted:
		c.current--
	case highlighted && (key == "tab" || key == "enter" || key == "ctrl+s"):
		editor.set(value)
		c.values = nil
	case key == "tab" && !c.stale && typed != "" && !slices.Contains(c.values, typed):
		editor.set(c.values[0])
		c.values = nil
	default:
		return false
	}
	return true
}

func (c *completer) view(theme *themes.Theme, width, height int) (lines []paint.Line) {
	if !c.showing() {
		return nil
	}
	top := max(0, c.current-height)
	for i := top; i < min(len(c.values), top+height); i++ {
		var more paint.Line
		if left := len(c.values) - i - 1; i == top+height-1 && left > 0 {
			more = paint.Text(fmt.Sprintf(" %d more", left), theme.Muted)
		}
		if i+1 == c.current {
			lines = append(lines, paint.Spread(paint.Text("▸ ", theme.Accent).Add(c.values[i], themes.Style{Bold: true}), more, width).Over(theme.Cursor))
		} else {
			lines = append(lines, paint.Spread(paint.Text("· ", theme.Muted).Add(c.values[i], theme.Folder), more, width))
		}
	}
	return lines
}
