package main

import (
	"context"
	"os"
	"syscall"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/commandprompt"
	"github.com/mcpview/mcpview/tui/paint"
)

// inlineTerminal is the resource.Terminal of the commands. Like ssh, it asks on
// the user's terminal even when the standard streams are redirected.
type inlineTerminal struct{ *app }

// hasTerminal reports whether there is a user to ask.
func hasTerminal() bool {
	in, out, err := tea.OpenTTY()
	if err == nil {
		closeTerminal(in, out)
	}
	return err == nil
}

func closeTerminal(in, out *os.File) { _, _ = in.Close(), out.Close() }

func (t inlineTerminal) Tell(server, text string) {
	t.progress.aside(func() { t.note(server + ": " + text) })
}

func (t inlineTerminal) Ask(ctx context.Context, question resource.TerminalQuestion) (string, error) {
	theme, err := themes.Load("terminal", "")
	if err != nil {
		return "", err
	}
	in, out, err := tea.OpenTTY()
	if err != nil {
		return "", err
	}
	defer closeTerminal(in, out)
	prompt := &inlinePrompt{app: t.app, prompt: commandprompt.New(question), asker: ctx, theme: theme}
	t.withTerminal(func() {
		if ctx.Err() == nil { // it may have waited for another question
			_, err = tea.NewProgram(prompt, tea.WithInput(in), tea.WithOutput(out), tea.WithoutSignalHandler()).Run()
		}
	})
	if err != nil {
		return "", err
	}
	return prompt.prompt.Answer()
}

// inlinePrompt runs a command's question below the shell's prompt, and leaves nothing behind.
type inlinePrompt struct {
	app           *app
	prompt        *commandprompt.Model
	asker         context.Context
	theme         *themes.Theme
	width, height int
}

type (
	questionWithdrawn  struct{}
	commandInterrupted struct{}
)

func (p *inlinePrompt) Init() tea.Cmd {
	return tea.Batch(
		func() tea.Msg { <-p.asker.Done(); return questionWithdrawn{} },
		func() tea.Msg { <-p.app.ctx.Done(); return commandInterrupted{} },
	)
}

func (p *inlinePrompt) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	if key, ok := msg.(tea.KeyPressMsg); ok && key.String() == "ctrl+c" {
		p.app.interrupt(syscall.SIGINT)
		return p, nil
	}
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		p.width, p.height = min(msg.Width, 100), msg.Height
	case questionWithdrawn:
		p.prompt.Withdraw()
	case commandInterrupted:
		p.prompt.Update(tea.KeyPressMsg{Code: tea.KeyEscape})
	default:
		cmd = p.prompt.Update(msg)
	}
	if p.prompt.Done() {
		return p, tea.Quit
	}
	return p, cmd
}

func (p *inlinePrompt) View() tea.View {
	if p.prompt.Done() || p.width == 0 {
		return tea.NewView("")
	}
	return tea.NewView(paint.Render(p.prompt.View(p.theme, p.width, p.height), p.theme.Text))
}
