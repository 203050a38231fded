package changes

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keyqueue"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/preview"
	"github.com/mcpview/mcpview/tui/screen"
)

// allChanges is the screen. It has a preview of its own, for scrolling and searching.
type allChanges struct {
	screen.Base
	ctx     context.Context
	changes *Model
	server  *connections.Server
	pane    *preview.Model
	title   string
	// failure is why there is nothing to show, if that is so.
	failure error
	loaded  revision
	loading feed.Job
}

// Open makes the screen for the server under the cursor, which must be one that the Model Has.
func (m *Model) Open(ctx context.Context) (screen.Screen, tea.Cmd) {
	m.screen = &allChanges{ctx: ctx, changes: m, server: m.Subject.Server(), pane: preview.New(m.Theme)}
	return m.screen, m.screen.load()
}

func (s *allChanges) update() tea.Cmd {
	if s.loading.Running() || s.loaded == s.changes.revisionOf(s.server) {
		return nil
	}
	return s.load()
}

func (s *allChanges) load() tea.Cmd {
	s.loaded = s.changes.revisionOf(s.server)
	var find finder
	if against := s.changes.Against; against.isFor(s.server) {
		find = against.finderOfAll()
	} else {
		find = finderOfEdit(s.loaded.edit)
	}
	ctx := s.loading.Restart(s.ctx)
	return feed.Do(ctx, func() (found, error) { return find(ctx) }, func(f found, err error) tea.Cmd {
		s.loading.Stop()
		s.failure = advice.Add(err, s.changes.Keys)
		if err != nil {
			return nil
		}
		s.title = f.Label
		return s.pane.Show(preview.Document{Key: "changes", Reading: f.New, View: f.View})
	})
}

func (s *allChanges) SetSize(width, height int) tea.Cmd {
	s.Base.SetSize(width, height)
	return s.pane.SetSize(width-2, height-2)
}

func (s *allChanges) View() []paint.Line {
	theme := s.changes.Theme
	box := paint.Box{Title: s.title, Focused: true, Corner: s.pane.Position(), Body: s.pane.View()}
	if s.failure != nil {
		headline := paint.Text("✗ Cannot compare", theme.Error)
		box.Body = paint.State(theme, headline, s.failure.Error(), s.Width-2, s.Height-2)
	} else if s.title == "" {
		box.Body = paint.State(theme, paint.Text("Comparing…", theme.Muted), "", s.Width-2, s.Height-2)
	}
	return box.Draw(theme, s.Width, s.Height)
}

func (s *allChanges) Hints() []keys.Hint {
	return []keys.Hint{
		{Action: keys.FindText, Label: "search"}, {Action: keys.Copy, Label: "copy"},
		{Action: keys.Restart, Label: "restart"}, {Action: keys.Back, Label: "back"},
	}
}

func (*allChanges) Scope() keys.Scope { return keys.Preview }

// Overrides makes quit close only the screen, as it does in a pager.
func (*allChanges) Overrides(action keys.Action) bool { return action == keys.Quit }

func (s *allChanges) Wait(action keys.Action) keyqueue.Wait {
	isLoading := s.title == "" && s.loading.Running() || s.pane.KeyMustWait()
	return keyqueue.ShortIf(isLoading && action != keys.Back && action != keys.Quit)
}

var readingActions = []keys.Action{
	keys.FindText, keys.FindNext, keys.FindPrevious, keys.FilterLines, keys.ToggleWrap, keys.Left, keys.Right,
}

func (s *allChanges) Do(action keys.Action) tea.Cmd {
	switch _, moves := action.Distance(s.Height); {
	case action == keys.Quit:
		return s.changes.CloseScreen()
	case action == keys.Copy && s.title == "":
		return notice.Say("There is nothing to copy")
	case action == keys.Copy:
		return s.changes.Export.CopyPart(s.pane.Part())
	case moves, slices.Contains(readingActions, action):
		return s.pane.Do(action)
	}
	return nil
}

func (s *allChanges) Closed() {
	s.pane.Close()
	s.changes.screen = nil
}

func (s *allChanges) Back() bool                 { return s.pane.Back() }
func (s *allChanges) Typing() bool               { return s.pane.Typing() }
func (s *allChanges) Update(msg tea.Msg) tea.Cmd { return s.pane.Update(msg) }
func (s *allChanges) Scroll(_, rows int) tea.Cmd { return s.pane.Scroll(rows) }
