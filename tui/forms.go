package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/form"
	"github.com/mcpview/mcpview/tui/screen"
)

// openForm is a form on screen or waiting its turn.
type openForm struct {
	*form.Model
	submit func(form.Outcome) tea.Cmd
	close  func()
}

func (m *model) openForm(open *openForm) tea.Cmd {
	m.forms = append(m.forms, open)
	return open.Init()
}

func (m *model) closeForm(open *openForm) {
	open.close()
	m.forms = slices.DeleteFunc(m.forms, func(other *openForm) bool { return other == open })
}

func (m *model) closeFinishedForm() (cmd tea.Cmd) {
	if len(m.forms) == 0 {
		return nil
	}
	open := m.forms[0]
	filled, finished := open.Outcome()
	if !finished {
		return nil
	}
	if !filled.Cancelled {
		cmd = open.submit(filled)
		m.focusPreview(m.previewFocused || m.width < screen.Narrow) // or the result would be out of sight
	}
	m.closeForm(open)
	return cmd
}

// Questions carries servers' requests for input to the browser. Make one with make.
type Questions chan question

type question struct {
	resource.InputRequest
	asker  context.Context
	answer chan resource.InputResponse
}

// Ask shows a form and waits for the user. It is a client.Options.Input.
func (q Questions) Ask(ctx context.Context, request resource.InputRequest) (resource.InputResponse, error) {
	ctx, withdraw := context.WithCancel(ctx)
	defer withdraw()
	asked := question{request, ctx, make(chan resource.InputResponse, 1)}
	for pending := q; ; pending = nil {
		select {
		case pending <- asked:
		case response := <-asked.answer:
			return response, nil
		case <-ctx.Done():
			return resource.InputResponse{}, ctx.Err()
		}
	}
}

func (m *model) ask(asked question) tea.Cmd {
	m.dropHeld() // keys typed before the question must not answer it
	answer := func(response resource.InputResponse) {
		select {
		case asked.answer <- response:
		default: // it has its answer
		}
	}
	open := &openForm{
		Model:  form.ForInput(m.theme, asked.InputRequest),
		submit: func(filled form.Outcome) tea.Cmd { answer(filled.Input); return nil },
		close:  func() { answer(resource.InputResponse{Action: "cancel"}) },
	}
	withdrawn := func() tea.Msg {
		<-asked.asker.Done()
		return feed.Msg(func() tea.Cmd {
			m.closeForm(open)
			return nil
		})
	}
	return tea.Batch(m.openForm(open), withdrawn)
}
