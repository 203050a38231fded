package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

// themePicker stands in the tree's place, so that each theme is tried on the content beside it.
type themePicker struct {
	screen.Base
	ctx      context.Context
	m        *model
	original *themes.Theme
	names    []string
	list     paint.List
	loading  feed.Job
}

func (m *model) pickTheme(ctx context.Context) (screen.Screen, tea.Cmd) {
	p := &themePicker{ctx: ctx, m: m, original: m.original}
	return p, m.await(feed.Do(ctx, func() ([]string, error) { return themes.Names(m.options.ThemeDir), nil }, func(names []string, _ error) tea.Cmd {
		p.names, p.list.Cursor = names, max(slices.Index(names, p.original.Name), 0)
		return nil
	}))
}

// Back restores the theme from before.
func (p *themePicker) Back() bool {
	p.m.setTheme(p.original)
	return false
}

func (p *themePicker) Do(action keys.Action) tea.Cmd {
	if action != keys.Open {
		rows, _ := action.Distance(p.Height - 2)
		return p.Scroll(0, rows)
	}
	return p.m.await(p.try(func() tea.Cmd {
		p.original, p.m.themeChosen = p.m.original, true
		return tea.Batch(p.m.closeScreen(), notice.Say("To keep it, put theme = %q in config.toml", p.names[p.list.Cursor]))
	}))
}

func (p *themePicker) Scroll(_, rows int) tea.Cmd {
	p.list.Move(rows, len(p.names))
	return p.try(func() tea.Cmd { return nil })
}

func (p *themePicker) Click(_, y int) tea.Cmd {
	p.list.Click(y-1, len(p.names))
	return p.Scroll(0, 0)
}

func (p *themePicker) try(then func() tea.Cmd) tea.Cmd {
	if len(p.names) == 0 {
		return nil
	}
	name := p.names[p.list.Cursor]
	load := func() (*themes.Theme, error) { return themes.Load(name, p.m.options.ThemeDir) }
	return feed.Do(p.loading.Restart(p.ctx), load, func(theme *themes.Theme, err error) tea.Cmd {
		if err != nil {
			return notice.Fail(err)
		}
		p.m.setTheme(theme)
		return then()
	})
}

func (p *themePicker) Hints() []keys.Hint {
	return []keys.Hint{{Action: keys.Down, Label: "try the next"}, {Action: keys.Open, Label: "use it"}, {Action: keys.Back, Label: "back"}}
}

func (p *themePicker) View() []paint.Line {
	theme, width := p.m.theme, p.m.fitted.tree.Dx()
	if width == 0 {
		width = p.Width
	}
	body := p.list.Draw(len(p.names), p.Height-2, func(i int, current bool) paint.Line {
		return paint.Row(theme, paint.Text(" "+p.names[i], themes.Style{}), nil, current, width-2)
	})
	box := paint.Box{Title: "Themes", Focused: true, Body: body}.Draw(theme, width, p.Height)
	if width == p.Width {
		return box
	}
	return paint.Beside(box, p.m.rightSide())
}
