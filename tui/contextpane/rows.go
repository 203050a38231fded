package contextpane

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

func (m *Model) drawItems(box rectangle) []paint.Line {
	if box.height == 0 {
		return nil
	}
	pane := paint.Box{Title: "Context", Focused: m.focus == itemsPane && m.question == nil}
	if m.filter != "" {
		pane.Title += " · /" + m.filter
	}
	if m.order != outputOrder {
		pane.Title += " · " + orderNames[m.order]
	}
	if count := len(m.built.findings); count > 0 && m.layout()[findingsPane].height == 0 {
		pane.Title += " · " + content.Count(count, "finding")
	}
	pane.Body = m.itemList.View(len(m.rows), box.height-2, func(i int, current bool) paint.Line {
		return m.itemRow(m.items[m.rows[i]], current, box.width-2)
	})
	pane.Corner = position(&m.itemList, len(m.rows))
	if len(m.rows) == 0 {
		title := paint.Text("No item matches", m.theme.Muted)
		pane.Body, pane.Corner = paint.State(m.theme, title, "", box.width-2, box.height-2), ""
	}
	return pane.Draw(m.theme, box.width, box.height)
}

func (m *Model) itemRow(item bundle.Item, current bool, width int) paint.Line {
	theme, document := m.theme, m.built.Documents[item.ID()]
	sign, nameStyle := paint.Text("  ", theme.Muted), themes.Style{}
	var right paint.Line
	switch {
	case document == nil:
		right = paint.Text("…", theme.Muted)
	case document.Err != nil:
		sign, right = paint.Text("✗ ", theme.Error), paint.Text("failed", theme.Error)
	case document.LeftOut():
		nameStyle, right = theme.Muted, paint.Text("left out", theme.Muted)
	case m.built.dropped[item.ID()]:
		nameStyle, right = theme.Muted, paint.Text(content.Number(document.Tokens)+" dropped", theme.Muted)
	case m.built.cut[item.ID()] != nil:
		sign, right = m.signOf(document), m.share(m.built.cut[item.ID()].Cost, width)
		right = append(paint.Text("cut ", theme.Warning), right...)
	default:
		sign, right = m.signOf(document), m.share(document.Cost, width)
	}
	if item.Pinned {
		right = append(paint.Text("pinned ", theme.Accent), right...)
	}
	if key := item.ID().Whole(); m.built.Changes[key] > m.seen[key] {
		flag := "● "
		if width >= 44 {
			flag = "● changed "
		}
		right = append(paint.Text(flag, theme.Changed), right...)
	}
	right = append(paint.Text(" ", theme.Muted), right...).Add(" ", theme.Muted)
	name := m.name(item, nameStyle, width-right.Width()-sign.Width()-1)
	return paint.Row(theme, append(sign, name...), right, current, width)
}

// signOf flags a document that has findings. Those that block the output come last.
func (m *Model) signOf(document *bundle.Document) paint.Line {
	switch findings := document.Findings; {
	case len(findings) == 0:
		return paint.Text("  ", m.theme.Muted)
	case len(findings) == 1 && (findings[0].Kind == bundle.Binary || findings[0].Kind == bundle.Converted):
		return paint.Text("· ", m.theme.Muted)
	case findings[len(findings)-1].Kind == bundle.Invalid:
		return paint.Text("✗ ", m.theme.Error)
	}
	return paint.Text("! ", m.theme.Warning)
}

// share draws an item's tokens and its part of the total.
func (m *Model) share(cost bundle.Cost, width int) paint.Line {
	digits, number := len(content.Number(m.built.largest)), content.Number(cost.Tokens)
	if cost.Estimated {
		number = "~" + number
	}
	line := paint.Text(fmt.Sprintf("%*s ", digits, number), themes.Style{})
	share := float64(cost.Tokens) / float64(max(m.built.tokens, 1))
	line = append(line, paint.Bar(share, min(width/8, 12), m.theme.Accent, m.theme.Border)...)
	if width >= 44 {
		line = line.Add(fmt.Sprintf(" %3.0f%%", 100*share), m.theme.Muted)
	}
	return line
}

// longestName bounds the work of masking a name that is drawn.
const longestName = 500

// name draws an item's short name in about width cells. If that is too few, it keeps what tells it from the others.
func (m *Model) name(item bundle.Item, style themes.Style, width int) paint.Line {
	var after paint.Line
	if item.From > 0 {
		after = after.Add(":"+item.Range(), m.theme.Accent)
	}
	if m.built.severalServers {
		after = after.Add(" "+item.Server(), m.theme.Muted)
	}
	width = max(width-after.Width(), 8)
	name := item.ShortName()
	shown := paint.KeepEnd(secrets.Masked(name[:min(len(name), longestName)]), width)
	if ending := m.built.endings[name]; !strings.HasSuffix(shown, ending) && strings.Count(ending, "/") > 1 {
		if folder, _, _ := strings.Cut(ending, "/"); strings.Contains(secrets.Masked(name), ending) {
			shown = folder + "/…/" + path.Base(shown)
		}
	}
	folder, file := path.Split(shown)
	return append(paint.Text(folder, m.theme.Muted).Add(file, style), after...)
}

func (m *Model) drawFindings(box rectangle) []paint.Line {
	if box.height == 0 {
		return nil
	}
	findings, focused := m.built.findings, m.focus == findingsPane
	pane := paint.Box{Title: "Findings · " + content.Number(len(findings)), Focused: focused}
	pane.Body = m.findings.View(len(findings), box.height-2, func(i int, current bool) paint.Line {
		return paint.Row(m.theme, m.findingRow(findings[i]), nil, current && focused, box.width-2)
	})
	if focused || len(findings) > box.height-2 {
		pane.Corner = position(&m.findings, len(findings))
	}
	// With the screen to itself, the pane has room for all of a long finding.
	if found, ok := m.currentFinding(); ok && focused && m.findingRow(found).Width() > box.width-3 {
		pane.Body = append(pane.Body, nil)
		for _, line := range paint.Wrap(found.String(), m.theme.Muted, box.width-6, box.height-2-len(pane.Body)) {
			pane.Body = append(pane.Body, append(paint.Text("   ", m.theme.Muted), line...))
		}
	}
	return pane.Draw(m.theme, box.width, box.height)
}

func (m *Model) findingRow(found finding) paint.Line {
	sign, style := "! ", m.theme.Warning
	switch {
	case found.Kind == unreadable:
		firstLine, _, _ := strings.Cut(found.Detail, "\n")
		return paint.Text("✗ ", m.theme.Error).Add(firstLine, themes.Style{})
	case found.Kind == withheld:
		return paint.Text("· ", m.theme.Muted).Add(found.document.Server(), themes.Style{}).
			Add("  "+found.Detail, m.theme.Muted)
	case found.Kind == bundle.Invalid:
		sign, style = "✗ ", m.theme.Error
	case found.Kept:
		style = m.theme.Error
	case found.Kind == bundle.Binary || found.Kind == bundle.LeftOut || found.Kind == bundle.Converted:
		sign, style = "· ", m.theme.Muted
	}
	item := found.document.Item
	item.From = 0
	name := m.name(item, themes.Style{}, m.Width/2)
	line := append(paint.Text(sign, style), name[:2]...) // the folder and the file
	if found.Line > 0 {
		line = line.Add(":"+strconv.Itoa(found.Line), m.theme.Accent)
	}
	return append(line, name[2:]...).Add("  "+found.String(), style)
}
