package tree

import (
	"strings"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/paint"
)

// Mark says how much of a row is in the context.
type Mark int

// The marks. Only a row with others beneath it is PartlyMarked.
const (
	Unmarked Mark = iota
	PartlyMarked
	Marked
)

// Badges are what the browser knows about a row beyond its listing.
type Badges struct {
	Mark Mark
	// State stands before the size or count: live, changed, failed.
	State paint.Line
}

// gutter is the width of the cursor's bar, the mark and, if any row has one, the sign of a change.
func (m *Model) gutter() int {
	if m.Layout().HasDifferences() {
		return 3
	}
	return 2
}

func (m *Model) filterLines() int {
	if m.typing || m.input.Value() != "" {
		return 1
	}
	return 0
}

// Title is the pane's name, and how it is arranged.
func (m *Model) Title(name string) string {
	switch {
	case m.showsTokens():
		return name
	case m.order != catalog.ByName:
		return name + " · by " + m.order.String()
	case m.flat:
		return name + " · flat"
	}
	return name
}

// Position is the cursor's place among the items.
func (m *Model) Position() string {
	i, ok := m.Current()
	switch {
	case !ok || m.Layout().Items == 0:
		return ""
	case m.list != nil:
		return content.Number(m.cursor+1) + "/" + content.Number(m.count())
	}
	return content.Number(min(int(m.newest.Rows[i].Rank)+1, m.newest.Items)) + "/" + content.Number(m.newest.Items)
}

// View draws the body.
func (m *Model) View(badges func(key catalog.Key, isFolder bool) Badges) []paint.Line {
	var lines []paint.Line
	if m.filterLines() > 0 {
		lines = append(lines, m.filterLine())
	}
	switch {
	case m.queryErr != nil:
		headline := paint.Text("Not a filter", m.theme.Warning)
		return append(lines, paint.State(m.theme, headline, m.queryErr.Error(), m.width, m.height-1)...)
	case m.list != nil && m.count() == 0 && m.Filtered():
		headline := paint.Text("No matches", m.theme.Title)
		return append(lines, paint.State(m.theme, headline, filterHelp, m.width, m.height-1)...)
	}
	rows := m.onScreen()
	shallowest := m.shallowest(rows)
	for _, at := range rows {
		isFolder := m.list == nil && m.newest.Rows[at].Group != nil
		lines = append(lines, m.row(at, shallowest, badges(m.Layout().Key(m.rowAt(at)), isFolder)))
	}
	if len(rows) > 0 && m.overviewRows(len(rows)) != nil {
		indent := strings.Repeat(" ", m.gutter()+m.indent(m.cursor, 0)+2)
		lines[len(lines)-2] = paint.Text(indent+"… more", m.theme.Muted)
	}
	return lines
}

const filterHelp = "Words match fuzzily. " +
	"Also: 'exact ^start end$ !not size>10k age<2h mime:json priority>0.5 audience:user"

func (m *Model) filterLine() paint.Line {
	var count paint.Line
	if m.list != nil && m.Filtered() {
		count = paint.Text(" "+content.Number(m.count())+" of "+content.Number(m.list.Layout.Items), m.theme.Muted)
		if total := m.listTokens.total.Short(); total != "" {
			count = count.Add(" · "+total, m.theme.Muted)
		}
		if m.list.Partial {
			count = count.Add("…", m.theme.Muted)
		}
	}
	count = count.Add(" ", m.theme.Muted)
	input := paint.Input(m.theme, &m.input, m.width-3-count.Width())
	return paint.Spread(append(paint.Text(" / ", m.theme.Accent), input...), count, m.width)
}
