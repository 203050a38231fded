// Package themepicker holds the theme in use, and the screen that changes it.
//
// The screen takes the tree's place, so that each theme is tried on the content beside it. Closing it without a
// choice restores the theme from before. A choice is saved in config.toml.
package themepicker

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

// Sample draws the content to show beside the list, and says how wide the list is. With no room, that is 0.
type Sample func() (lines []paint.Line, listWidth int)

type model struct {
	screen.Base
	ctx    context.Context
	host   screen.Host
	active *Active
	folder string
	sample Sample
	// restore is the theme to leave in use when the screen closes.
	restore *themes.Theme
	names   []string
	list    paint.List
	loading feed.Job
}

// New returns the screen, and the command that lists the built-in themes and those in folder.
func New(ctx context.Context, host screen.Host, active *Active, folder string, sample Sample) (screen.Screen, tea.Cmd) {
	m := &model{ctx: ctx, host: host, active: active, folder: folder, sample: sample, restore: active.original}
	list := func() ([]string, error) { return themes.Names(folder), nil }
	return m, host.Queue.Await(feed.Do(ctx, list, func(names []string, _ error) tea.Cmd {
		m.names, m.list.Cursor = names, max(slices.Index(names, m.restore.Name), 0)
		return nil
	}))
}

func (m *model) Arrange() { m.list.Scroll(len(m.names), m.Height-2) }

func (m *model) Closed() { m.active.set(m.restore) }

func (m *model) Do(action keys.Action) tea.Cmd {
	if action != keys.Open {
		rows, _ := action.Distance(m.Height - 2)
		return m.Scroll(0, rows)
	}
	return m.host.Queue.Await(m.try(m.keep))
}

// keep makes the theme in use the choice, for this run even if it cannot be saved. Keys wait for the saving, so that
// quitting does not cut it short.
func (m *model) keep() tea.Cmd {
	m.restore, m.active.chosen = m.active.original, true
	name := m.names[m.list.Cursor]
	save := func() (struct{}, error) {
		if m.folder == "" {
			return struct{}{}, errors.New("there is no config folder")
		}
		return struct{}{}, config.SaveTheme(name)
	}
	return m.host.Queue.Await(feed.Do(m.ctx, save, func(_ struct{}, err error) tea.Cmd {
		outcome := notice.Say("Saved the theme %s in config.toml", name)
		if err != nil {
			outcome = notice.Fail(fmt.Errorf("the theme is not saved: %w", err))
		}
		return tea.Batch(m.host.CloseScreen(), outcome)
	}))
}

func (m *model) Scroll(_, rows int) tea.Cmd {
	m.list.Move(rows, len(m.names))
	return m.try(func() tea.Cmd { return nil })
}

func (m *model) Click(_, y int) tea.Cmd {
	m.list.Click(y-1, len(m.names))
	return m.Scroll(0, 0)
}

// try loads the theme under the cursor, puts it in use, and calls then.
func (m *model) try(then func() tea.Cmd) tea.Cmd {
	if len(m.names) == 0 {
		return nil
	}
	name := m.names[m.list.Cursor]
	load := func() (*themes.Theme, error) { return themes.Load(name, m.folder) }
	return feed.Do(m.loading.Restart(m.ctx), load, func(theme *themes.Theme, err error) tea.Cmd {
		if err != nil {
			return notice.Fail(err)
		}
		m.active.set(theme)
		return then()
	})
}

func (*model) Hints() []keys.Hint {
	return []keys.Hint{
		{Action: keys.Down, Label: "try the next"},
		{Action: keys.Open, Label: "use and save it"},
		{Action: keys.Back, Label: "back"},
	}
}

func (m *model) View() []paint.Line {
	theme := m.host.Theme
	sample, width := m.sample()
	if width == 0 {
		width = m.Width
	}
	body := m.list.View(len(m.names), m.Height-2, func(i int, current bool) paint.Line {
		return paint.Row(theme, paint.Text(" "+m.names[i], themes.Style{}), nil, current, width-2)
	})
	box := paint.Box{Title: "Themes", Focused: true, Body: body}.Draw(theme, width, m.Height)
	if width == m.Width {
		return box
	}
	return paint.Beside(box, sample)
}
