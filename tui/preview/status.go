package preview

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

func (m *Model) hasStatus(l *layer) bool {
	return m.prompt != nil || l.page != nil && m.height > 2 && (l.page.Summary != "" || l.page.Detail != nil ||
		m.filter != "" || m.search.query != "" || m.selectionStart != nil || m.follow != notFollowing ||
		m.partCount(l.reading) > 1)
}

var promptSigns = map[keys.Action]string{keys.FindText: "/", keys.GoToLine: ":", keys.FilterLines: "&"}

func (m *Model) status(l *layer) paint.Line {
	paging, pagingFailed := m.pagingStatus()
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
	case pagingFailed:
		right = paint.Text(paging, m.theme.Error)
	case paging != "":
		right = paint.Text(paging, m.theme.Muted)
	}
	if l.filtering != nil {
		right = paint.Joined(m.theme, paint.Span{Text: l.filtering.summary(), Style: m.theme.Muted}, right[0])
	}
	right = append(paint.Text(" ", m.theme.Muted), right...).Add(" ", m.theme.Muted)

	left := paint.Text(" ", m.theme.Muted)
	switch first, last, selecting := m.selected(); {
	case m.prompt != nil:
		left = left.Add(promptSigns[m.prompt.purpose], m.theme.Accent)
		left = append(left, paint.Input(m.theme, &m.prompt.input, max(m.width-right.Width()-left.Width(), 1))...)
	case selecting:
		left = left.Add(content.Count(last-first+1, "line")+" selected", m.theme.Accent)
	default:
		if m.filter != "" {
			left = left.Add("&"+m.filter+"  ", m.theme.Accent)
		}
		if m.search.query != "" {
			left = left.Add("/"+m.search.query+"  ", m.theme.Accent)
		}
		left = left.Add(m.caption(l), m.theme.Muted)
	}
	return paint.Spread(left, right, m.width)
}

// caption is the status line's text: a detail of the cursor's row, or else a summary of the page or the part.
func (m *Model) caption(l *layer) string {
	if l.slow && l.pendingPosition != nil {
		return ""
	}
	var detail, summary, part string
	if m.focused && l.page.Detail != nil && !l.empty() {
		detail = l.page.Detail(l.cursor.row)
	}
	if m.link != nil && m.link.uri != "" {
		detail = "→ " + m.link.uri
	}
	if !l.partial && l.filtering == nil {
		summary = l.page.Summary
	}
	if m.partCount(l.reading) > 1 {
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
	l := m.drawnLayer()
	if l.page == nil || l.slow && l.pendingPosition != nil {
		return ""
	}
	words := []string{l.page.Title}
	if isStructured(l.reading, l.part) {
		words = append(words, "structured")
	}
	if count := m.partCount(l.reading); count > 1 {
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
	l := m.drawnLayer()
	if !l.ready() && l.slow || l.empty() || l.partial {
		return ""
	}
	l = l.drawingCopy()
	bottom := l.bottom()
	if l.next(bottom) == bottom {
		if l.top == (screenRow{}) {
			return "all"
		}
		return "100%"
	}
	done, total := bottom.row, l.page.Len()
	if text := l.page.Text(); text != nil {
		done, total = text.Offset(bottom.row)+bottom.offset, len(text.String())
	}
	return fmt.Sprintf("%d%%", int64(done)*100/int64(total))
}
