package tui

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// state is a pane with no content: what is the matter, and what to do about it.
type state struct {
	headline string
	style    themes.Style
	detail   string
}

// standIn returns what takes the content's place in the preview, when something does.
func (m *model) standIn(width, height int) (box paint.Box, needed bool) {
	if len(m.forms) > 0 {
		return paint.Box{Title: m.forms[0].Title(), Body: m.forms[0].View(width, height)}, true
	}
	s := &m.subject
	st := m.serverState()
	if st.headline == "" && s.server != nil {
		if group := s.layout.Rows[s.index].Group; group != nil && (s.item == nil || s.item.IsDirectory()) {
			return paint.Box{Title: "Contents", Body: details.Children(m.theme, s.layout, s.index, width, height)}, true
		}
		if st = m.itemState(); st.headline == "" {
			return box, false
		}
	}
	return paint.Box{Title: "Preview", Body: paint.State(m.theme, paint.Text(st.headline, st.style), st.detail, width, height)}, true
}

func (m *model) pressTo(action keys.Action, purpose string) string {
	return fmt.Sprintf("Press %s to %s.", m.options.Keys.Key(action), purpose)
}

func (m *model) failure(headline string, err error, retry keys.Action) state {
	if errors.Is(err, resource.ErrNeedsLogin) {
		return state{"Login needed", m.theme.Warning, m.pressTo(keys.Login, "log in") + "\n\n" + err.Error()}
	}
	return state{"✗ " + headline, m.theme.Error, err.Error() + "\n\n" + m.pressTo(retry, "try again") + " " + m.pressTo(keys.ShowLog, "see the log")}
}

// serverState is what to say when the cursor is on a server, or on nothing.
func (m *model) serverState() state {
	s, inView := &m.subject, m.serverInView()
	switch {
	case s.server != nil && s.key.Kind != catalog.Server, s.server == nil && m.snapshot.Items > 0:
		return state{}
	case inView == nil:
		return state{"No server", m.theme.Title, m.pressTo(keys.ShowServers, "connect to one")}
	case m.trouble(inView) != nil && !inView.connected():
		return m.failure("Cannot reach "+inView.Name(), m.trouble(inView), keys.ListAgain)
	case m.trouble(inView) != nil:
		return m.failure("The listing is incomplete", m.trouble(inView), keys.ListAgain)
	case s.server != nil && s.layout.Rows[s.index].Group.Count > 0:
		return state{}
	case !inView.connected():
		return state{"Connecting to " + inView.Name() + "…", m.theme.Muted, ""}
	case !m.snapshot.Listings[inView.Name()].Done:
		return state{"Listing…", m.theme.Muted, ""}
	}
	return state{inView.Name() + " has no resources", m.theme.Title, "Any that it adds will appear here. " + m.pressTo(keys.GoToURI, "open a URI that it does not list")}
}

// obstacle is why the subject has no content and will get none by itself, if that is so.
func (m *model) obstacle() state {
	s := &m.subject
	f, c := m.followers[s.key], m.callOf(s.key)
	switch {
	case c != nil && c.err != nil:
		return m.failure(c.key.ID+" failed", c.err, keys.Open)
	case f != nil && f.update.Reading == nil && f.update.Err != nil:
		return m.failure("Cannot read it", f.update.Err, keys.ReadAgain)
	case s.key.Kind == catalog.Resource && f == nil && s.item.IsDirectory():
		return state{"A folder", m.theme.Title, m.pressTo(keys.Open, "list it")}
	case s.key.Kind == catalog.Resource && f == nil && m.options.Manual:
		return state{"Not read", m.theme.Title, m.pressTo(keys.Open, "read it")}
	}
	return state{}
}

// itemState is what to say while the subject has no content to show.
func (m *model) itemState() state {
	switch c := m.callOf(m.subject.key); {
	case c != nil && c.job.Running():
		return state{"Running " + c.key.ID + "…", m.theme.Title, progressText(c.progress) + m.pressTo(keys.Back, "cancel")}
	case !m.contentIsComing():
		return m.obstacle()
	case m.showing.overdue:
		return state{"Reading…", m.theme.Muted, ""}
	case m.showing.document.Reading == nil:
		return state{headline: " "}
	}
	return state{}
}

func progressText(progress resource.Progress) string {
	const cells = 24
	text := paint.OneLine(progress.Message)
	switch {
	case progress.Total > 0:
		share := min(max(progress.Done/progress.Total, 0), 1)
		filled := int(share * cells)
		text = fmt.Sprintf("%s%s %3.0f%%\n%s", strings.Repeat("█", filled), strings.Repeat("░", cells-filled), 100*share, text)
	case progress.Done > 0:
		text = fmt.Sprintf("%g done\n%s", progress.Done, text)
	case text == "":
		return ""
	}
	return strings.TrimSpace(text) + "\n\n"
}
