package form

import (
	"context"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/paint"
)

// Completer gives a server's suggestions for the value of an argument. A connection is one.
type Completer interface {
	Complete(ctx context.Context, question resource.Completion) ([]string, error)
}

// typingPause is the wait before asking for completions, so that a burst of keys makes one request.
const typingPause = 40 * time.Millisecond

// suggestions are the server's completions for the focused field. They are nil in a form that has none.
type suggestions struct {
	ctx    context.Context
	source Completer
	// about names the template or the prompt.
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
	c, editor := m.suggestions, m.editor()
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
		ask := func() ([]string, error) { return c.source.Complete(ctx, question) }
		return feed.Do(ctx, ask, func(values []string, _ error) tea.Cmd {
			c.set(values) // a failure is in the log, and the user can still type the value
			m.fixScroll()
			return nil
		})
	})
}

func (c *suggestions) stop() {
	if c != nil {
		c.job.Stop()
	}
}

// set shows the server's answer, unless it only repeats what is typed.
func (c *suggestions) set(values []string) {
	c.values, c.current, c.stale = values, 0, false
	if slices.Equal(c.values, []string{c.asked.Value}) {
		c.values = nil
	}
}

func (c *suggestions) showing() bool { return c != nil && len(c.values) > 0 }

// highlighted is the value that enter would take.
func (c *suggestions) highlighted() (string, bool) {
	if !c.showing() || c.current == 0 {
		return "", false
	}
	return c.values[c.current-1], true
}

// press reports whether the key moved in the list or took a value from it.
func (c *suggestions) press(key string, editor *editor) bool {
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

func (c *suggestions) view(theme *themes.Theme, width, height int) (lines []paint.Line) {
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
			value := paint.Text("▸ ", theme.Accent).Add(c.values[i], themes.Style{Bold: true})
			lines = append(lines, paint.Spread(value, more, width).Over(theme.Cursor))
		} else {
			value := paint.Text("· ", theme.Muted).Add(c.values[i], theme.Folder)
			lines = append(lines, paint.Spread(value, more, width))
		}
	}
	return lines
}
