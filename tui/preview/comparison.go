package preview

import (
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/views"
)

// Comparison is a diff that does not come from the document's own history.
type Comparison struct {
	// Label says what the document is compared with.
	Label    string
	Old, New *resource.Reading
	// View, if set, shows New, which is then an account of the differences. Old is not used.
	View *views.View
}

// ShowComparison covers the document with a comparison, as a diff would. One that replaces another keeps its place.
func (m *Model) ShowComparison(comparison Comparison) tea.Cmd {
	if m.doc.Reading == nil {
		return nil
	}
	if !m.ShowsComparison() {
		m.leavePast()
		m.past = &pastLayer{layer: layer{pendingPosition: &position{}}}
	}
	m.past.comparison, m.past.version, m.past.diff = &comparison, comparison.New, true
	m.selectionStart, m.link = nil, nil
	return m.load(&m.past.layer)
}

// ShowsComparison reports whether a Comparison covers the document.
func (m *Model) ShowsComparison() bool { return m.past != nil && m.past.comparison != nil }

// CloseComparison uncovers the document.
func (m *Model) CloseComparison() tea.Cmd { return m.showPast(nil, false) }

// compareWith tells a layer's request what its version is compared with.
func (m *Model) compareWith(r *request, l *layer) {
	r.previous = m.history.Before(m.doc.Key, r.reading)
	if l != &m.newest && m.ShowsComparison() {
		r.previous, r.doc.View = m.past.comparison.Old, m.past.comparison.View
	}
}
