package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/commandprompt"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/notice"
)

// Messages carries notices, and what commands ask on their terminals, to the browser. It is a resource.Terminal.
type Messages struct {
	notices   chan notice.Msg
	questions chan *terminalQuestion
}

// NewMessages returns Messages that can be used before the browser runs.
func NewMessages() Messages {
	return Messages{notices: make(chan notice.Msg, 16), questions: make(chan *terminalQuestion)}
}

// Fail shows an error in the footer.
func (ms Messages) Fail(err error) { ms.show(notice.Failure(err)) }

// Tell shows a command's text in the footer. It stays until the next key, since it may say what to do.
func (ms Messages) Tell(server, text string) {
	ms.show(notice.Msg{Text: server + ": " + text, Failed: true})
}

func (ms Messages) show(msg notice.Msg) {
	select {
	case ms.notices <- msg:
	default: // the browser has ended, or is behind the editor
	}
}

// terminalQuestion is a command's question, on screen or waiting its turn.
type terminalQuestion struct {
	*commandprompt.Model
	asker context.Context
	// closed is closed when the browser has finished with Model.
	closed chan struct{}
}

// Ask shows a question and waits for the user.
func (ms Messages) Ask(ctx context.Context, question resource.TerminalQuestion) (string, error) {
	asked := &terminalQuestion{commandprompt.New(question), ctx, make(chan struct{})}
	for pending := ms.questions; ; pending = nil {
		select {
		case pending <- asked:
		case <-asked.closed:
			return asked.Answer()
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

func (m *model) followMessages() tea.Cmd {
	return tea.Batch(
		feed.Follow(m.ctx, feed.Receive(m.ctx, m.options.Messages.notices), m.say),
		feed.Follow(m.ctx, feed.Receive(m.ctx, m.options.Messages.questions), m.openTerminalQuestion),
	)
}

func (m *model) openTerminalQuestion(asked *terminalQuestion) tea.Cmd {
	m.dropHeld() // keys typed before the question must not answer it
	m.terminalQuestions = append(m.terminalQuestions, asked)
	return func() tea.Msg {
		select {
		case <-asked.closed:
			return nil
		case <-asked.asker.Done():
			return feed.Msg(func() tea.Cmd {
				if slices.Contains(m.terminalQuestions, asked) {
					asked.Withdraw()
				}
				return nil
			})
		}
	}
}

func (m *model) closeTerminalQuestions() {
	m.terminalQuestions = slices.DeleteFunc(m.terminalQuestions, func(asked *terminalQuestion) bool {
		if asked.Done() {
			close(asked.closed)
		}
		return asked.Done()
	})
}
