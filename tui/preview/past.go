package preview

import (
	"cmp"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/notice"
)

// pastLayer shows an older version, or what a version changed.
type pastLayer struct {
	layer
	version *resource.Reading // nil for the newest, whichever that is
	diff    bool
	// comparison is set if version is not from the history.
	comparison *Comparison
}

// ShowsPast reports whether a diff or an older version covers the newest.
func (m *Model) ShowsPast() bool { return m.past != nil }

func (m *Model) leavePast() {
	if m.past != nil {
		m.past.stop()
		m.past, m.selectionStart, m.link, m.deferred = nil, nil, nil, nil
	}
}

// pastChoice is the version that is asked for, nil being the newest, and whether as a diff.
func (m *Model) pastChoice() (version *resource.Reading, diff bool) {
	if m.past == nil || m.ShowsComparison() {
		return nil, false
	}
	return m.past.version, m.past.diff
}

func (m *Model) showPast(version *resource.Reading, diff bool) tea.Cmd {
	if version == nil && !diff {
		m.leavePast()
		return m.afterChange()
	}
	var place position
	if front := m.drawnLayer(); !diff && front.diff {
		place = m.newest.position
	} else if !diff {
		place = front.position
	}
	if m.past == nil {
		m.past = &pastLayer{}
	}
	m.past.version, m.past.diff, m.past.comparison, m.past.pendingPosition = version, diff, nil, &place
	m.selectionStart, m.link = nil, nil
	return m.load(&m.past.layer)
}

func (m *Model) toggleDiff() tea.Cmd {
	version, diff := m.pastChoice()
	if !diff && m.history.Before(m.doc.Key, cmp.Or(version, m.doc.Reading)) == nil {
		return notice.Say("There is no earlier version to compare with")
	}
	return m.showPast(version, !diff)
}

func (m *Model) stepVersion(step int) tea.Cmd {
	version, diff := m.pastChoice()
	versions := m.history.Versions(m.doc.Key)
	switch at := slices.Index(versions, cmp.Or(version, m.doc.Reading)) + step; {
	case at >= len(versions):
		return notice.Say("This is the newest version")
	case at < 0 || at == 0 && diff:
		return notice.Say("There is no earlier version")
	case at == len(versions)-1:
		return m.showPast(nil, diff)
	default:
		return m.showPast(versions[at], diff)
	}
}

func (m *Model) describeVersion(l *layer) string {
	if m.ShowsComparison() {
		return m.past.comparison.Label
	}
	const clock = "15:04:05"
	versions := m.history.Versions(m.doc.Key)
	at, when := slices.Index(versions, l.reading), l.reading.At.Local().Format(clock)
	switch {
	case at < 0:
		return "The version of " + when
	case l.diff && at > 0:
		before := versions[at-1].At.Local().Format(clock)
		return fmt.Sprintf("Version %d → %d of %d · %s → %s", at, at+1, len(versions), before, when)
	}
	return fmt.Sprintf("Version %d of %d · %s", at+1, len(versions), when)
}
