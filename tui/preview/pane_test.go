package preview

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
)

// pane drives a Model as the program does, running its commands until none is left.
type pane struct {
	*Model
	t testing.TB
	// sent is what the pane has asked of the program.
	sent []tea.Msg
}

func newPane(t testing.TB, width, height int) *pane {
	p := &pane{Model: New(themes.Default(true)), t: t}
	t.Cleanup(p.Close)
	p.SetFocused(true)
	p.run(p.SetSize(width, height))
	return p
}

// step runs the first of some commands, and returns those that are left.
func (p *pane) step(queue []tea.Cmd) []tea.Cmd {
	if queue[0] == nil {
		return queue[1:]
	}
	switch msg := queue[0]().(type) {
	case tea.BatchMsg:
		queue = append(queue, msg...)
	case notice.Msg, OpenMsg, MarkMsg, CopyMsg:
		p.sent = append(p.sent, msg)
	case feed.Msg:
		queue = append(queue, msg())
	}
	return queue[1:]
}

func (p *pane) run(queue ...tea.Cmd) {
	for len(queue) > 0 {
		queue = p.step(queue)
	}
}

func file(name, data string) Document {
	uri := "file:///docs/" + name
	reading := &resource.Reading{
		Parts: []resource.Part{{URI: uri, Data: data, Blob: true}}, Wire: func() string { return `{"contents":[]}` },
	}
	return Document{Key: uri, URI: uri, Name: name, Reading: reading}
}

func (p *pane) open(name, data string) *pane {
	p.run(p.Show(file(name, data)))
	return p
}

func (p *pane) press(actions ...keys.Action) *pane {
	for _, action := range actions {
		p.run(p.Do(action))
	}
	return p
}

// enter opens an input, and types a line into it.
func (p *pane) enter(action keys.Action, text string) *pane {
	p.press(action)
	p.run(p.Update(tea.PasteMsg{Content: text}))
	p.run(p.Update(tea.KeyPressMsg{Code: tea.KeyEnter}))
	return p
}

// screen is the title, the rows and the position.
func (p *pane) screen() string {
	var out strings.Builder
	fmt.Fprintf(&out, "[%s]\n", p.Title())
	for _, line := range p.View() {
		if line.Width() != p.width {
			p.t.Fatalf("%q is %d cells wide, not %d", line, line.Width(), p.width)
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return out.String() + "[" + p.Position() + "]"
}

func (p *pane) shows(texts ...string) *pane {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.screen(), text) {
			p.t.Fatalf("%q is not on the screen:\n%s", text, p.screen())
		}
	}
	return p
}

func (p *pane) lacks(text string) {
	p.t.Helper()
	if strings.Contains(p.screen(), text) {
		p.t.Fatalf("%q is on the screen:\n%s", text, p.screen())
	}
}

// styled returns the text on the screen that has a style, its spans joined by bars.
func (p *pane) styled(style themes.Style) string {
	var texts []string
	for _, line := range p.View() {
		for _, span := range line {
			span.Style.Background = style.Background
			if span.Style == style && strings.TrimSpace(span.Text) != "" {
				texts = append(texts, span.Text)
			}
		}
	}
	return strings.Join(texts, "|")
}

func (p *pane) asked(want tea.Msg) {
	p.t.Helper()
	if len(p.sent) == 0 || p.sent[len(p.sent)-1] != want {
		p.t.Fatalf("sent %+v, want %+v", p.sent, want)
	}
}

func (p *pane) refused(reason string) {
	p.t.Helper()
	if msg, _ := p.sent[len(p.sent)-1].(notice.Msg); !strings.Contains(msg.Text, reason) {
		p.t.Fatalf("sent %+v, want a notice with %q", p.sent, reason)
	}
}

func numbered(format string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i+1)
	}
	return out.String()
}
