package main

import (
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/form"
	"github.com/mcpview/mcpview/tui/paint"
)

// ask puts a server's request for input to the user of a command, in the browser's own form.
func (a *app) ask(ctx context.Context, request resource.InputRequest) (resource.InputResponse, error) {
	theme, err := themes.Load("terminal", "")
	if err != nil {
		return resource.InputResponse{}, err
	}
	question := &inlineForm{form: form.ForInput(theme, request), theme: theme}
	a.withTerminal(func() {
		program := tea.NewProgram(question, tea.WithContext(ctx), tea.WithOutput(a.stderr), tea.WithoutSignalHandler())
		_, err = program.Run()
	})
	if err != nil {
		return resource.InputResponse{}, err
	}
	outcome, _ := question.form.Outcome()
	return outcome.Input, nil
}

// withTerminal lets one question at a time have the terminal.
func (a *app) withTerminal(ask func()) {
	a.progress.aside(func() {
		a.asking.Lock()
		defer a.asking.Unlock()
		ask()
	})
}

// awaitQuestion returns when no question has the terminal.
func (a *app) awaitQuestion() {
	a.asking.Lock()
	defer a.asking.Unlock()
}

// inlineForm runs a form below the shell's prompt, and leaves nothing behind.
type inlineForm struct {
	form          *form.Model
	theme         *themes.Theme
	width, height int
}

func (f *inlineForm) Init() tea.Cmd { return f.form.Init() }

func (f *inlineForm) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if size, ok := msg.(tea.WindowSizeMsg); ok {
		f.width, f.height = min(size.Width, 90), size.Height
		f.form.SetSize(f.width-2, f.height-4) // less the border and the hints
	}
	cmd := f.form.Update(msg)
	if arrived, ok := msg.(feed.Msg); ok {
		cmd = arrived()
	}
	if _, done := f.form.Outcome(); done {
		return f, tea.Quit
	}
	return f, cmd
}

func (f *inlineForm) View() tea.View {
	if _, done := f.form.Outcome(); done || f.width == 0 {
		return tea.NewView("")
	}
	body := f.form.Lines()
	var hints paint.Line
	for _, hint := range f.form.Hints() {
		hints = hints.Add(" "+hint.Key, f.theme.Accent).Add(" "+hint.Label+" ", f.theme.Muted)
	}
	box := paint.Box{Title: f.form.Title(), Focused: true, Body: body}.Draw(f.theme, f.width, len(body)+2)
	return tea.NewView(paint.Render(append(box, hints.Clip(f.width)), f.theme.Text))
}

// refuseToAnswer is for commands whose result must not depend on a terminal, or wait for a person. Servers are still
// told that they may ask, as a host and the browser tell them, because some offer more tools to such a client.
func refuseToAnswer(_ context.Context, request resource.InputRequest) (resource.InputResponse, error) {
	return resource.InputResponse{}, fmt.Errorf("%.500q", strings.TrimSpace(request.Message+" "+request.URL))
}

// declareQuestions tells servers that they may ask, as a host and the browser do. Some offer more tools then, so the
// figure would otherwise be lower in a build than on a terminal.
func (a *app) declareQuestions() {
	if a.input == nil {
		a.input = refuseToAnswer
	}
}
