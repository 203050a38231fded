// Package preview is the pane that shows a document: its views, its search and its versions.
//
// Show starts a job in the background, in which a view (package views) turns the content into a page (package
// page). A large page arrives in steps, with its first screens ahead of the rest. The pane only moves about in a
// page and draws one screen of it, so a key costs the same at any size.
//
// The pane has two layers: one shows the newest version, and the other, when asked for, covers it with a diff or
// an older version.
//
// All methods are called from the Bubble Tea loop, and the commands that they return must be run. View, Title,
// Position and Images change nothing.
package preview

import (
	"cmp"
	"context"
	"iter"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/history"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/preview/page"
	"github.com/mcpview/mcpview/tui/preview/views"
)

// Document is something to show.
type Document struct {
	// Key tells documents apart. Another Reading under the same Key is a new version.
	Key                 string
	URI, Name, MIMEType string
	Reading             *resource.Reading
	Deleted             bool
	// Line, if above 0, is the source line of Part to open at.
	Part, Line int
	// Source starts in the source view.
	Source bool
	// View, if set, is the only one.
	View *views.View
	// FollowPage, if set, follows another resource of the same server. A table pages on with it.
	FollowPage func(ctx context.Context, uri string) iter.Seq[resource.Update]
}

// OpenMsg asks for a URI that was found in the content to be opened.
type OpenMsg struct{ URI string }

// MarkMsg asks for a document's source lines, counted from 1, to be marked. 0, 0 is the whole.
type MarkMsg struct {
	Key      string
	From, To int
}

// CopyMsg asks for Text to be put on the clipboard.
type CopyMsg struct{ Text, What string }

// Model is the pane.
type Model struct {
	// IsResource, if set, tells URIs without "://" from other words with a colon.
	IsResource func(uri string) bool

	theme         *themes.Theme
	width, height int
	focused, wrap bool

	doc     Document
	history *history.History
	places  savedPlaces
	choice
	// newest shows the newest version. past, if set, covers it with a diff or an older version.
	newest   layer
	past     *pastLayer
	paging   paging
	pictures pictures

	selectionStart *int // the row at which a selection began
	link           *link
	search         search
	prompt         *prompt
	// highlighting and guessing are the highlighter while it advances, and while it guesses.
	highlighting, guessing page.Lazy
	// deferred has the actions of keys that were pressed before their page arrived. The key queue cannot hold them:
	// it gives up after two seconds, and G must reach the end of a page however long that takes to render.
	deferred []func() tea.Cmd
}

// choice is how the user has asked to see a document.
type choice struct {
	part int
	// view names a view, or is empty for the default. viewStep counts the steps past it that are still loading.
	view     string
	viewStep int
	follow   following
	// filter, if set, is the query that the rows on the screen match.
	filter string
	// delimiter, if not 0, is what a table's cells are split at.
	delimiter rune
}

// New returns an empty pane.
func New(theme *themes.Theme) *Model {
	return &Model{theme: theme, wrap: true, history: history.New(historyLimits)}
}

// SetSize gives the pane its room, inside any border.
func (m *Model) SetSize(width, height int) tea.Cmd {
	if width == m.width && height == m.height {
		return nil
	}
	m.width, m.height = max(width, 0), max(height, 0)
	cmd := m.reloadIfResized(&m.newest)
	if m.past != nil {
		cmd = tea.Batch(cmd, m.reloadIfResized(&m.past.layer))
	}
	return tea.Batch(cmd, m.afterChange())
}

// SetFocused shows or hides the cursor.
func (m *Model) SetFocused(focused bool) { m.focused = focused }

// Close stops all background work and empties the pane, as showing a Document without a Reading does.
func (m *Model) Close() { m.Show(Document{}) }

// Show displays a document. What is on the screen stays until the new page is ready.
func (m *Model) Show(doc Document) tea.Cmd {
	before, sameDocument := m.doc, doc.Key == m.doc.Key && m.doc.Reading != nil
	if doc.Reading == nil && sameDocument && doc.Deleted {
		doc.Reading = before.Reading
	}
	sameDocument = sameDocument && doc.Reading != nil
	if !sameDocument {
		m.leaveDocument()
	}
	m.doc = doc
	m.history.Pin(doc.Key)
	if doc.Reading == nil {
		m.newest = layer{}
		return nil
	}
	m.paging.second = nextPageOf(doc.Reading)
	m.paging.dropUnlinked()
	m.history.Add(doc.Key, doc.Reading)
	m.doc.Reading = m.history.Newest(doc.Key) // an earlier reading, if the content has not changed
	if !sameDocument {
		saved := m.places.find(doc.Key)
		m.choice, m.newest.pendingPosition = saved.choice, &saved.position
		if saved.hadLaterPages && doc.Line == 0 {
			m.paging.returnTo = new(saved.position)
		}
		if doc.Source && m.view == "" {
			m.view = views.Source.Name
		}
	}
	m.part = min(m.part, m.partCount(m.doc.Reading)-1)
	if doc.Line > 0 && (!sameDocument || doc.Line != before.Line || doc.Part != before.Part) {
		m.leavePast()
		m.choice = choice{part: min(doc.Part, partCount(m.doc.Reading)-1), view: linesView}
		m.newest.pendingPosition = &position{cursor: screenRow{row: doc.Line - 1}, centre: true}
		sameDocument = false
	}
	switch {
	case !sameDocument:
		return m.load(&m.newest)
	case m.doc.Reading == before.Reading && len(m.newest.laterPages) <= len(m.paging.pages):
		return m.afterChange()
	case m.past != nil && m.past.version == nil:
		return tea.Batch(m.loadNewVersion(&m.newest), m.loadNewVersion(&m.past.layer))
	}
	return m.loadNewVersion(&m.newest)
}

func (m *Model) leaveDocument() {
	if m.doc.Reading != nil {
		position := cmp.Or(m.paging.returnTo, m.newest.pendingPosition, &m.newest.position)
		hadLaterPages := m.paging.returnTo != nil || len(m.paging.pages) > 0
		m.places.save(savedPlace{key: m.doc.Key, choice: m.choice, position: *position, hadLaterPages: hadLaterPages})
	}
	m.newest.stop()
	m.paging.dropFrom(0)
	m.paging, m.pictures = paging{}, pictures{}
	m.leavePast()
	m.search.clear()
	m.selectionStart, m.link, m.prompt, m.deferred = nil, nil, nil, nil
}

// KeyMustWait reports whether earlier keys have yet to take effect.
func (m *Model) KeyMustWait() bool {
	return len(m.deferred) > 0 || m.search.jumpPending && m.search.busy()
}

// Back leaves an input, a selection, a search, a filter, a diff or an old version.
// It reports whether there was one.
func (m *Model) Back() bool {
	switch {
	case m.prompt != nil:
		m.cancelPrompt()
	case m.selectionStart != nil || m.link != nil:
		m.selectionStart, m.link = nil, nil
	case m.search.query != "":
		m.search.clear()
	case m.filter != "":
		m.clearFilter()
	case m.past != nil:
		m.leavePast()
	default:
		return false
	}
	m.layOut()
	return true
}

// Part returns the part and version on the screen. For a prompt's messages, that is all of them as one text.
func (m *Model) Part() resource.Part {
	if l := m.activeLayer(); l.ready() {
		return l.content
	}
	if m.doc.Reading == nil {
		return resource.Part{}
	}
	return partOf(m.doc, m.doc.Reading, m.part)
}

// activeLayer is the layer that keys act on.
func (m *Model) activeLayer() *layer {
	if m.past != nil {
		return &m.past.layer
	}
	return &m.newest
}

// drawnLayer is the layer that is drawn.
func (m *Model) drawnLayer() *layer {
	if l := m.activeLayer(); l.page != nil || l.slow {
		return l
	}
	return &m.newest
}

// layOut fits the front layer between the banners and the status line.
func (m *Model) layOut() {
	l := m.drawnLayer()
	if l.page == nil {
		return
	}
	height := m.height - len(m.banners(l)) - m.headerRows(l)
	if m.hasStatus(l) {
		height--
	}
	l.resize(m.width-gutterWidth(l.page)-rightMargin, height, m.wrap)
	if m.follow == followingEnd && l.ready() && m.past == nil {
		l.move(toTheEnd)
	}
}

// afterChange is called after every change. It lays out, and starts highlighting and searching what is now visible.
func (m *Model) afterChange() tea.Cmd {
	m.layOut()
	return tea.Batch(m.highlightMore(), m.searchIfNeeded(), m.pageOnIfNeeded(), m.followNearPages())
}
