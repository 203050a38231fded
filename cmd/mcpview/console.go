package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/form"
	"github.com/mcpview/mcpview/tui/paint"
)

// console is the terminal on standard error, which shows progress and servers' questions in turn.
type console struct {
	mu             sync.Mutex
	showing, ended bool
}

const progressCells = 20

// progress redraws one line. It does nothing off a terminal, or while a question is open.
func (c *console) progress(progress client.Progress) {
	width, _, err := term.GetSize(os.Stderr.Fd())
	if err != nil || os.Getenv("TERM") == "dumb" || !c.mu.TryLock() {
		return
	}
	defer c.mu.Unlock()
	if c.ended {
		return
	}
	line := fmt.Sprintf("… %v", progress.Done)
	if progress.Total > 0 {
		share := min(max(progress.Done/progress.Total, 0), 1)
		filled := int(share * progressCells)
		line = fmt.Sprintf("%s%s %3.0f%%", strings.Repeat("█", filled), strings.Repeat("░", progressCells-filled), share*100)
	}
	c.showing = true
	fmt.Fprint(os.Stderr, "\r", ansi.Truncate(line+" "+content.Safe(progress.Message), width-1, "…"), ansi.EraseLineRight)
}

func (c *console) endProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ended = true
	c.erase()
}

func (c *console) erase() {
	if c.showing {
		fmt.Fprint(os.Stderr, "\r", ansi.EraseLineRight)
	}
	c.showing = false
}

// ask puts a server's request for input to the user of a command, in the browser's own form.
func (a *app) ask(ctx context.Context, request client.InputRequest) (client.InputResponse, error) {
	if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(a.stderr.Fd()) {
		return client.InputResponse{}, fmt.Errorf("%.500q; run this in a terminal to answer", strings.TrimSpace(request.Message+" "+request.URL))
	}
	theme, err := themes.Load("terminal", "")
	if err != nil {
		return client.InputResponse{}, err
	}
	a.console.mu.Lock()
	defer a.console.mu.Unlock()
	a.console.erase()
	question := &inlineForm{form: form.ForInput(theme, request), theme: theme}
	if _, err := tea.NewProgram(question, tea.WithContext(ctx), tea.WithOutput(a.stderr), tea.WithoutSignalHandler()).Run(); err != nil {
		return client.InputResponse{}, err
	}
	outcome, _ := question.form.Outcome()
	return outcome.Input, nil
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
	body := f.form.View(f.width-2, f.height-4)
	var hints paint.Line
	for _, hint := range f.form.Hints() {
		hints = hints.Add(" "+hint.Key, f.theme.Accent).Add(" "+hint.Label+" ", f.theme.Muted)
	}
	box := paint.Box{Title: f.form.Title(), Focused: true, Body: body}.Draw(f.theme, f.width, len(body)+2)
	return tea.NewView(paint.Render(append(box, hints.Clip(f.width)), f.theme.Text))
}
