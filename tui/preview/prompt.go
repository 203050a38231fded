package preview

import (
	"fmt"
	"sort"
	"strconv"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
)

const maxQuery = 500

// prompt is the open input for a search, a filter or a line number.
type prompt struct {
	purpose keys.Action
	input   textinput.Model
	// before is where to return if the input is abandoned.
	before *position
}

// Typing reports whether an input is open, so that keys and pastes should go to Update.
func (m *Model) Typing() bool { return m.prompt != nil }

func (m *Model) openPrompt(purpose keys.Action) {
	m.prompt = &prompt{purpose: purpose, input: paint.NewInput("")}
	m.prompt.input.CharLimit, m.prompt.input.Placeholder = maxQuery, "line number"
	if purpose == keys.FilterLines {
		m.prompt.input.Placeholder = "only lines with this text or regular expression; ! for the others"
		m.prompt.input.SetValue(m.filter)
	}
	if purpose == keys.FindText {
		m.prompt.input.Placeholder = "text or regular expression"
		m.search.clear()
		if l := m.activeLayer(); l.ready() {
			m.prompt.before, m.search.from = new(l.position), l.cursor
		}
	}
}

func (m *Model) cancelPrompt() {
	if m.prompt.purpose == keys.FilterLines {
		m.clearFilter()
	}
	if m.prompt.purpose == keys.FindText {
		m.search.clear()
	}
	if l := m.activeLayer(); l.ready() && m.prompt.before != nil {
		l.top, l.cursor, l.left = m.prompt.before.top, m.prompt.before.cursor, m.prompt.before.left
	}
	m.prompt = nil
}

// Update takes keys and pastes while Typing.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	p := m.prompt
	if p == nil {
		return nil
	}
	if key, ok := msg.(tea.KeyPressMsg); ok {
		switch name := key.String(); {
		case name == "esc" || name == "backspace" && p.input.Value() == "":
			m.cancelPrompt()
			return m.afterChange()
		case name == "enter" && p.purpose == keys.GoToLine:
			m.prompt = nil
			return tea.Batch(m.goToLine(strings.TrimSpace(p.input.Value())), m.afterChange())
		case name == "enter":
			m.prompt = nil
			return m.afterChange()
		}
	}
	var cmd tea.Cmd
	before := p.input.Value()
	p.input, cmd = p.input.Update(msg)
	if p.purpose == keys.FindText && p.input.Value() != before {
		m.search.setQuery(p.input.Value())
		return tea.Batch(cmd, m.afterChange())
	}
	if p.purpose == keys.FilterLines && p.input.Value() != before {
		return tea.Batch(cmd, m.setFilter(p.input.Value()), m.afterChange())
	}
	return cmd
}

// goToLine goes by the numbers in the gutter, and in a view without them by rows.
func (m *Model) goToLine(typed string) tea.Cmd {
	if typed == "" {
		return nil
	}
	number, err := strconv.Atoi(strings.ReplaceAll(typed, ",", ""))
	if err != nil || number < 1 {
		return notice.Fail(fmt.Errorf("%q is not a line number", typed))
	}
	return m.whenReady(true, func(l *layer) tea.Cmd {
		row := number - 1
		if numbers := l.page.Numbers; numbers != nil {
			row = sort.Search(l.page.Len(), func(row int) bool {
				const reach = 10_000 // rows without a number count as the next that has one
				end := min(row+reach, l.page.Len()-1)
				for row < end && numbers(row) == 0 {
					row++
				}
				return numbers(row) >= number
			})
		}
		m.updateFollowing(-1)
		l.jump(screenRow{row: row})
		return nil
	})
}
