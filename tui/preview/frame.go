package preview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// View draws the pane, without a border.
func (m *Model) View() []paint.Line {
	l := m.front()
	var lines []paint.Line
	switch {
	case l.slow && l.destination != nil:
		lines = m.progress(l)
	case l.page == nil:
	case l.empty() && l.page.Header == nil && l.page.Image == nil:
		lines = m.banners(l)
		lines = append(lines, paint.State(m.theme, paint.Text("Empty", m.theme.Muted), "", m.width, m.height-len(lines))...)
	default:
		lines = append(m.banners(l), m.drawRows(l)...)
	}
	lines = paint.Block(lines, m.width, m.height)
	if m.height > 0 && m.hasStatus(l) {
		lines[m.height-1] = m.status(l)
	}
	return lines
}

func (m *Model) progress(l *layer) []paint.Line {
	const cells = 20
	bar := paint.Bar(float64(l.percent())/100, cells, m.theme.Accent, m.theme.Border)
	doing := "Rendering"
	if m.past != nil && m.past.diff {
		doing = "Comparing"
	}
	return paint.State(m.theme, bar, fmt.Sprintf("%s… %d%%", doing, l.percent()), m.width, m.height)
}

func (l *layer) percent() int {
	if l.job == nil {
		return 0
	}
	return int(l.job.progress.Load())
}

// Images returns the picture on the screen, if any, placed relative to the pane's first cell.
func (m *Model) Images() []tea.Image {
	l := m.front()
	if l.page == nil || l.page.Image == nil || l.slow && l.destination != nil {
		return nil
	}
	top := len(m.banners(l))
	width, height, size := m.width-2, m.height-top-1, l.page.Image.Bounds().Size()
	if width < 1 || height < 1 {
		return nil
	}
	// A small picture is enlarged no further than a pixel to half a cell.
	box := tea.Image{Image: l.page.Image, Width: min(width, max(size.X, 8)), Height: min(height, max((size.Y+1)/2, 4))}
	box.X, box.Y = (m.width-box.Width)/2, top+(height-box.Height)/2
	return []tea.Image{box}
}

// banners say, above the content, what must be known to read it rightly.
func (m *Model) banners(l *layer) (lines []paint.Line) {
	add := func(sign, text string, style themes.Style) {
		for _, line := range paint.Wrap(text, style, m.width-plainGutter-rightMargin, 3) {
			lines, sign = append(lines, append(paint.Text(" "+sign+" ", style), line...)), " "
		}
	}
	if l.reading.IsError {
		add("✗", "The tool reported an error", themes.Style{Bold: true}.Over(m.theme.Error))
	}
	if m.doc.Deleted {
		add("✗", "This resource was deleted. Its last content is kept.", m.theme.Error)
	}
	if l != &m.live {
		add("◷", m.describeVersion(l), m.theme.Warning)
	}
	if l.page.Warning != "" {
		add("!", l.page.Warning, m.theme.Warning)
	}
	if len(lines) > 0 {
		lines = append(lines, paint.Text(strings.Repeat("─", m.width), m.theme.Border))
	}
	return lines[:min(len(lines), m.height/2)]
}

func (m *Model) describeVersion(l *layer) string {
	const clock = "15:04:05"
	versions := m.history.Versions(m.doc.Key)
	at, when := slices.Index(versions, l.reading), l.reading.At.Local().Format(clock)
	switch {
	case at < 0:
		return "The version of " + when
	case l.diff && at > 0:
		return fmt.Sprintf("Version %d → %d of %d · %s → %s", at, at+1, len(versions), versions[at-1].At.Local().Format(clock), when)
	}
	return fmt.Sprintf("Version %d of %d · %s", at+1, len(versions), when)
}

func (m *Model) headerRows(l *layer) int {
	if l.page.Header == nil {
		return 0
	}
	return min(l.page.Header.Len(), m.height/3)
}

func (m *Model) hasStatus(l *layer) bool {
	return m.prompt != nil || l.page != nil && m.height > 2 && (l.page.Summary != "" || l.page.Detail != nil ||
		m.search.query != "" || m.anchor != nil || m.follow != notFollowing || partCount(l.reading) > 1)
}

func (m *Model) status(l *layer) paint.Line {
	right := paint.Text(m.search.summary(), m.theme.Muted)
	switch {
	case m.search.query != "":
		if len(m.search.hits) == 0 && !m.search.busy() {
			right[0].Style = m.theme.Error
		}
	case m.follow == followingEnd:
		right = paint.Text("↓ following", m.theme.Success)
	case m.follow == followPaused:
		right = paint.Text("following paused", m.theme.Warning)
	}
	right = append(paint.Text(" ", m.theme.Muted), right...).Add(" ", m.theme.Muted)

	left := paint.Text(" ", m.theme.Muted)
	switch first, last, selecting := m.selected(); {
	case m.prompt != nil:
		left = left.Add(map[keys.Action]string{keys.FindText: "/", keys.GoToLine: ":"}[m.prompt.purpose], m.theme.Accent)
		left = append(left, paint.Input(m.theme, &m.prompt.input, max(m.width-right.Width()-left.Width(), 1))...)
	case selecting:
		left = left.Add(content.Count(last-first+1, "line")+" selected", m.theme.Accent)
	default:
		if m.search.query != "" {
			left = left.Add("/"+m.search.query+"  ", m.theme.Accent)
		}
		left = left.Add(m.caption(l), m.theme.Muted)
	}
	return paint.Spread(left, right, m.width)
}

// caption says more of the cursor's row, or else of the page or the part.
func (m *Model) caption(l *layer) string {
	if l.slow && l.destination != nil {
		return ""
	}
	var detail, summary, part string
	if m.focused && l.page.Detail != nil && !l.empty() {
		detail = l.page.Detail(l.cursor.row)
	}
	if !l.partial {
		summary = l.page.Summary
	}
	if partCount(l.reading) > 1 {
		part = l.content.MIMEType
		if l.content.URI != m.doc.URI {
			part = cmp.Or(l.content.URI, part)
		}
		if next := l.part + 1; next < len(l.reading.Parts) && !isPrompt(l.reading) {
			part = strings.TrimPrefix(part+" · next: "+cmp.Or(l.reading.Parts[next].MIMEType, "text"), " · ")
		}
	}
	return cmp.Or(detail, summary, part)
}

// Title names the view and the part: "JSON · part 1/2".
func (m *Model) Title() string {
	l := m.front()
	if l.page == nil || l.slow && l.destination != nil {
		return ""
	}
	words := []string{l.page.Title}
	if isStructured(l.reading, l.part) {
		words = append(words, "structured")
	}
	if count := partCount(l.reading); count > 1 {
		words = append(words, fmt.Sprintf("part %d/%d", l.part+1, count))
	}
	if l.hidden > 0 {
		words = append(words, content.Number(l.hidden)+" hidden")
	}
	if l.slow {
		words = append(words, fmt.Sprintf("rendering %d%%", l.percent()))
	}
	return strings.Join(words, " · ")
}

// Position says how far down the screen reaches: "all", "37%".
func (m *Model) Position() string {
	l := m.front()
	if !l.ready() && l.slow || l.empty() || l.partial {
		return ""
	}
	l = l.drawingCopy()
	bottom := l.bottom()
	if l.next(bottom) == bottom {
		if l.top == (spot{}) {
			return "all"
		}
		return "100%"
	}
	done, total := bottom.row, l.page.Len()
	if text := l.page.Text(); text != nil {
		done, total = text.Offset(bottom.row)+bottom.at, len(text.String())
	}
	return fmt.Sprintf("%d%%", int64(done)*100/int64(total))
}
