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

var markSigns = [...]string{Unmarked: " ", PartlyMarked: "•", Marked: "✓"}

// row draws the row at a position of the cursor.
func (m *Model) row(at, shallowest int, badges Badges) paint.Line {
	i := m.rowAt(at)
	right := append(paint.Text(" ", m.theme.Muted), badges.State...)
	change := m.Layout().Rows[i].Change()
	if m.showsTokens() {
		right = append(right, m.tokenColumn(i)...)
	} else {
		right = right.Add(m.rightColumn(i)+" ", m.theme.Muted)
	}
	left := paint.Text(markSigns[badges.Mark], m.theme.Success)
	if m.Layout().HasDifferences() {
		left = left.Add(changeSigns[change], m.changeStyle(change))
	}
	before, room := len(left), m.width-m.gutter()-right.Width()
	if m.list != nil {
		left = append(left, m.flatLabel(i, room)...)
	} else {
		left = append(left, m.treeLabel(i, shallowest, room)...)
		throughName := left[:before+2] // the marks, the arrow and the name, without the note
		isCut := m.newest.Rows[i].Kind != catalog.Folder && throughName.Width()+right.Width() >= m.width
		if isCut && !m.showsTokens() {
			right = right[:len(right)-1] // the name matters more than the size
		}
	}
	return paint.Row(m.theme, left, right, at == m.cursor, m.width)
}

var changeSigns = [...]string{
	catalog.Same: " ", catalog.Added: "+", catalog.Changed: "~", catalog.Renamed: ">", catalog.Removed: "-",
}

func (m *Model) changeStyle(change catalog.Change) themes.Style {
	switch change {
	case catalog.Added:
		return m.theme.Added
	case catalog.Removed:
		return m.theme.Removed
	}
	return m.theme.Changed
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
	const minWidthForWideIndent = 38
	levels := max(0, min(m.newest.Depth(i)-shallowest, m.width/4+1))
	if m.width < minWidthForWideIndent {
		return levels
	}
	return 2 * levels
}

// treeLabel draws the indentation, arrow and name of a row of the tree.
func (m *Model) treeLabel(i, shallowest, width int) paint.Line {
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
	if row.Entry != nil && row.Change() != catalog.Same {
		style = m.changeStyle(row.Change())
	}
	label, note := m.newest.Label(i)
	indent := m.indent(i, shallowest)
	if row.Kind == catalog.Folder || row.Kind == catalog.Template {
		label = paint.KeepEnd(label, width-indent-2)
	}
	line := paint.Text(strings.Repeat(" ", indent)+arrow, m.theme.Muted).Add(label, style)
	if note != "" {
		line = line.Add("  ", m.theme.Muted).Add(note, m.theme.Muted)
	}
	return line
}

// maxPath is as much of a path as can matter on any screen.
const maxPath = 4096

// flatLabel draws a row of the flat list: folders muted, and the matched characters picked out.
func (m *Model) flatLabel(i, width int) paint.Line {
	path := m.list.Path(i)
	path = path[:min(len(path), maxPath)]
	line := paint.Text(" ", m.theme.Muted)
	if key := m.list.Layout.Key(i); m.list.Layout.Rows[0].Kind == catalog.Server {
		line = append(line, paint.Text(key.Server, m.theme.Folder).Clip(width/3)...).Add(" ", m.theme.Muted)
	}
	runes, matched := []rune(path), m.list.Query.Positions(path)
	// nameStart stays 0 where two spaces set off a title, since a slash in a title is no folder.
	nameStart, titled := 0, strings.Contains(path, "  ")
	for at, r := range runes[:max(len(runes)-1, 0)] {
		if r == '/' && !titled {
			nameStart = at + 1
		}
	}
	from := min(paint.Overflow(runes, width-line.Width()), nameStart)
	if from > 0 {
		line = line.Add("…", m.theme.Muted)
	}
	for at := from; at < min(len(runes), from+width); at++ {
		style := themes.Style{}
		if _, hit := slices.BinarySearch(matched, at); hit {
			style = themes.Style{Underline: true}.Over(m.theme.Match)
		} else if at < nameStart {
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

// rightColumn is the right-hand column: a count, a size, or whatever the list is sorted by.
func (m *Model) rightColumn(i int) string {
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
