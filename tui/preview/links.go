package preview

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// link is a stretch of a row that names a resource.
type link struct {
	row, from, to int
	// uri is set if the text is not itself the URI.
	uri string
}

// maxLink is how far a link may reach past the piece of a row that is visible.
const maxLink = 2048

var uriPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("[a-zA-Z][a-zA-Z0-9+.-]*:[^\\s\"'<>`\\\\│]+")
})

// links returns the links on a row of the screen: URIs in the text, and what a view has painted as page.Target.
func (m *Model) links(v *layer, s screenRow) []link {
	line, from, to := v.wrappedPiece(s)
	if !v.wraps {
		from, _ = page.Measure(line, v.left)
		to, _ = page.Measure(line, v.left+v.columns)
	}
	canvas := page.NewCanvas(max(from-maxLink, 0), min(to+maxLink, len(line)))
	var links []link
	if v.body.Prose {
		v.body.Paint(s.row, canvas)
	}
	for i, look := range canvas.Looks {
		if at := canvas.From + i; look == page.Target && i > 0 && canvas.Looks[i-1] == page.Target {
			links[len(links)-1].to++
		} else if look == page.Target {
			links = append(links, link{row: s.row, from: at, to: at + 1})
		}
	}
	near := line[canvas.From:canvas.To()]
	for at := 0; strings.Contains(near[at:], ":"); {
		match := uriPattern().FindStringIndex(near[at:])
		if match == nil {
			break
		}
		from := at + match[0]
		uri := trimURI(near[from : at+match[1]])
		scheme, rest, _ := strings.Cut(uri, ":")
		if !strings.HasPrefix(rest, "//") && (m.IsResource == nil || !m.IsResource(uri)) {
			at = from + max(len(scheme), 1) // a URI may follow, as in "see:demo://a"
			continue
		}
		at = from + len(uri)
		if canvas.Looks[from] != page.Target && rest != "//" {
			links = append(links, link{row: s.row, from: canvas.From + from, to: canvas.From + at})
		}
	}
	if v.body.Links != nil {
		for _, named := range v.body.Links(s.row) {
			links = append(links, link{s.row, named.From, named.To, named.URI})
		}
	}
	slices.SortFunc(links, func(a, b link) int { return cmp.Compare(a.from, b.from) })
	// Drop those that are off the screen, and those that a table has shortened, which are not whole URIs.
	return slices.DeleteFunc(links, func(l link) bool {
		return l.to <= from || l.from >= to || l.uri == "" && strings.HasSuffix(line[:l.to], "…")
	})
}

// trimURI takes off the punctuation of the sentence around a URI.
func trimURI(uri string) string {
	for {
		uri = strings.TrimRight(uri, ".,;:!?*")
		bracket := strings.IndexByte(")]}", uri[len(uri)-1])
		if bracket < 0 || strings.Count(uri, "([{"[bracket:bracket+1]) >= strings.Count(uri, uri[len(uri)-1:]) {
			return uri
		}
		uri = uri[:len(uri)-1]
	}
}

// linkAt returns the link in a column of a row of the screen, or nil.
func (m *Model) linkAt(v *layer, s screenRow, column int) *link {
	line, from, _ := v.wrappedPiece(s)
	if from > 0 {
		column -= utf8.RuneCountInString(v.wrapIndent(line))
	}
	bytes, _ := page.Measure(line[from:], v.left+column)
	for _, l := range m.links(v, s) {
		if column >= 0 && l.from <= from+bytes && from+bytes < l.to {
			return &l
		}
	}
	return nil
}

// currentLink is the one that was chosen, or else the first on the cursor's row.
func (m *Model) currentLink(l *layer) *link {
	if m.link != nil || l.empty() {
		return m.link
	}
	if links := m.links(l, l.cursor); len(links) > 0 {
		return &links[0]
	}
	return nil
}

func (m *Model) nextLink(l *layer) tea.Cmd {
	var links []link
	for _, s := range l.visibleRows() {
		links = append(links, m.links(l, s)...)
	}
	if len(links) == 0 {
		return notice.Say("There is no URI on the screen")
	}
	next := max(slices.IndexFunc(links, func(candidate link) bool {
		if m.link == nil {
			return screenRow{candidate.row, candidate.to}.compare(l.cursor) > 0
		}
		return screenRow{candidate.row, candidate.from}.compare(screenRow{m.link.row, m.link.from}) > 0
	}), 0)
	m.updateFollowing(-1)
	m.link = &links[next]
	l.jump(screenRow{m.link.row, m.link.from})
	return nil
}

func (m *Model) open(l *layer) tea.Cmd {
	if l.content.Link {
		return send(OpenMsg{URI: l.content.URI})
	}
	if m.link == nil && l.folds.foldable(l.cursor.row) {
		l.folds.toggle(l.cursor.row)
	} else if current := m.currentLink(l); current != nil {
		target := cmp.Or(current.uri, l.page.Line(current.row)[current.from:current.to])
		return send(OpenMsg{URI: resolve(l.content.URI, target)})
	}
	return nil
}

// resolve makes a relative target absolute. A whole URI is kept byte for byte.
func resolve(base, target string) string {
	from, errBase := url.Parse(base)
	relative, errTarget := url.Parse(target)
	if errBase != nil || errTarget != nil || relative.IsAbs() {
		return target
	}
	relative.Fragment = ""
	return from.ResolveReference(relative).String()
}
