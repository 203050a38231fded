package tree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

// Badges are what the browser knows about a row beyond its listing.
type Badges struct {
	Marked bool
	// State stands before the size or count: live, changed, failed.
	State paint.Line
}

// gutter is the width of the cursor's bar and the mark.
const gutter = 2

func (m *Model) filterLines() int {
	if m.typing || m.input.Value() != "" {
		return 1
	}
	return 0
}

// Title names the pane and says how it is arranged.
func (m *Model) Title() string {
	switch {
	case m.order != catalog.ByName:
		return "Resources · by " + m.order.String()
	case m.flat:
		return "Resources · flat"
	}
	return "Resources"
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
func (m *Model) View(badges func(catalog.Key) Badges) []paint.Line {
	var lines []paint.Line
	if m.filterLines() > 0 {
		lines = append(lines, m.filterLine())
	}
	switch {
	case m.queryErr != nil:
		return append(lines, paint.State(m.theme, paint.Text("Not a filter", m.theme.Warning), m.queryErr.Error(), m.width, m.height-1)...)
	case m.list != nil && m.count() == 0 && m.Filtered():
		return append(lines, paint.State(m.theme, paint.Text("No matches", m.theme.Title),
			"Words match fuzzily. Also: 'exact ^start end$ !not size>10k age<2h mime:json priority>0.5 audience:user", m.width, m.height-1)...)
	}
	rows := m.onScreen()
	shallowest := m.shallowest(rows)
	for _, at := range rows {
		i := m.rowAt(at)
		badge := badges(m.Layout().Key(i))
		right := append(append(paint.Text(" ", m.theme.Muted), badge.State...), paint.Span{Text: m.figure(i) + " ", Style: m.theme.Muted})
		left := paint.Text(" ", m.theme.Success)
		if badge.Marked {
			left[0].Text = "✓"
		}
		if m.list != nil {
			left = append(left, m.path(i, m.width-gutter-right.Width())...)
		} else {
			left = append(left, m.branch(i, shallowest)...)
			if m.newest.Rows[i].Kind != catalog.Folder && left[:3].Width()+right.Width() >= m.width {
				right = right[:len(right)-1] // the name matters more than the size
			}
		}
		lines = append(lines, paint.Row(m.theme, left, right, at == m.cursor, m.width))
	}
	return lines
}

func (m *Model) filterLine() paint.Line {
	var count paint.Line
	if m.list != nil && m.Filtered() {
		count = paint.Text(" "+content.Number(m.count())+" of "+content.Number(m.list.Layout.Items), m.theme.Muted)
		if m.list.Partial {
			count = count.Add("…", m.theme.Muted)
		}
	}
	count = count.Add(" ", m.theme.Muted)
	return paint.Spread(append(paint.Text(" / ", m.theme.Accent), paint.Input(m.theme, &m.input, m.width-3-count.Width())...), count, m.width)
}

// shallowest is the depth that is drawn without indentation. It is above zero
// only where the rows on screen are too deep to leave room for their names.
func (m *Model) shallowest(rows []int) int {
	if m.list != nil || !slices.Contains(rows, m.cursor) {
		return 0
	}
	const step = 4 // so that the rows do not slide with every key
	return max(0, m.newest.Depth(m.cursor)-m.width/4+step-1) / step * step
}

func (m *Model) indent(i, shallowest int) int {
	const roomy = 38
	levels := max(0, min(m.newest.Depth(i)-shallowest, m.width/4+1))
	if m.width < roomy {
		return levels
	}
	return 2 * levels
}

func (m *Model) branch(i, shallowest int) paint.Line {
	row := &m.newest.Rows[i]
	arrow, style := "  ", themes.Style{}
	switch {
	case row.Group != nil && m.folded(i), row.Group == nil && row.Kind == catalog.Resource && row.Entry.IsDirectory():
		arrow, style = "▸ ", m.theme.Folder
	case row.Group != nil:
		arrow, style = "▾ ", m.theme.Folder
	}
	if row.Kind == catalog.Server || row.Kind == catalog.Branch {
		style = m.theme.Title
	}
	label, note := m.newest.Label(i)
	indent := m.indent(i, shallowest)
	if row.Kind == catalog.Folder || row.Kind == catalog.Template {
		label = paint.KeepEnd(label, m.width-gutter-indent-4-len(m.figure(i)))
	}
	line := paint.Text(strings.Repeat(" ", indent)+arrow, m.theme.Muted).Add(label, style)
	if note != "" {
		line = line.Add("  ", m.theme.Muted).Add(note, m.theme.Muted)
	}
	return line
}

// maxPath is as much of a path as can matter on any screen.
const maxPath = 4096

// path draws a row of the flat list: folders muted, and the matched characters picked out.
func (m *Model) path(i, width int) paint.Line {
	path := m.list.Path(i)
	path = path[:min(len(path), maxPath)]
	line := paint.Text(" ", m.theme.Muted)
	if key := m.list.Layout.Key(i); m.list.Layout.Rows[0].Kind == catalog.Server {
		line = append(line, paint.Text(key.Server, m.theme.Folder).Clip(width/3)...).Add(" ", m.theme.Muted)
	}
	runes, matched := []rune(path), m.list.Query.Positions(path)
	name, titled := 0, strings.Contains(path, "  ")
	for at, r := range runes[:max(len(runes)-1, 0)] {
		if r == '/' && !titled {
			name = at + 1
		}
	}
	from := min(paint.Overflow(runes, width-line.Width()), name)
	if from > 0 {
		line = line.Add("…", m.theme.Muted)
	}
	for at := from; at < min(len(runes), from+width); at++ {
		style := themes.Style{}
		if _, hit := slices.BinarySearch(matched, at); hit {
			style = themes.Style{Underline: true}.Over(m.theme.Match)
		} else if at < name {
			style = m.theme.Muted
		}
		if last := &line[len(line)-1]; last.Style == style {
			last.Text += string(runes[at])
		} else {
			line = line.Add(string(runes[at]), style)
		}
	}
	return line
}

// figure is the right-hand column: a count, a size, or whatever the list is sorted by.
func (m *Model) figure(i int) string {
	row := &m.Layout().Rows[i]
	switch item := row.Entry; {
	case m.list == nil && row.Group != nil:
		return content.Number(row.Group.Count)
	case m.list != nil && row.Kind != catalog.Resource:
		return row.Kind.String()
	case m.list != nil && m.order == catalog.ByTime && item.ModifiedNanos != 0:
		return item.Modified().Format("2006-01-02 15:04")
	case m.list != nil && m.order == catalog.ByPriority && item.HasPriority:
		return fmt.Sprint(item.Priority)
	case m.list != nil && m.order == catalog.ByAudience:
		return cmp.Or(item.Audience.String(), "anyone")
	case m.list != nil && m.order == catalog.ByType:
		return paint.Text(item.MIMEType, m.theme.Muted).Clip(m.width / 3).String()
	case item.Size >= 0:
		return content.Size(item.Size)
	}
	return ""
}
