// Package dialogs keeps the forms and the questions that wait for the user, and shows one of each at a time.
//
// Servers and their commands ask through an Inbox, from any goroutine. Model belongs to the update loop.
package dialogs

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/commandprompt"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/footer"
	"github.com/mcpview/mcpview/tui/form"
	"github.com/mcpview/mcpview/tui/keyqueue"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
)

// Form is a form with what to do when it ends.
type Form struct {
	*form.Model
	// Key is the template, tool or prompt that the form is for. A server's request has none, and is not remembered.
	Key catalog.Key
	// Submit is called unless the form is cancelled. Closed is called in both cases, last.
	Submit func(form.Outcome) tea.Cmd
	Closed func()
	// Newer, if set, returns a form to take this one's place once the server has changed the definition, or else nil.
	Newer func() *Form
}

// Model holds the open forms and questions, the oldest first.
type Model struct {
	theme     *themes.Theme
	queue     *keyqueue.Queue
	forms     []*Form
	questions []*terminalQuestion
	// submitted has what each form last held. It is kept by name, so that it outlives a server's restart.
	submitted map[catalog.Key]form.Values
	lastCall  catalog.Key
}

// New returns a Model with nothing open. It clears queue when a server asks, so that earlier keys cannot answer.
func New(theme *themes.Theme, queue *keyqueue.Queue) *Model {
	return &Model{theme: theme, queue: queue, submitted: map[catalog.Key]form.Values{}}
}

// Follow opens the questions that come to an inbox, and gives its messages to the footer, until ctx ends.
func (m *Model) Follow(ctx context.Context, inbox *Inbox, foot *footer.Model, bindings keys.Map) tea.Cmd {
	showFailure := func(err error) tea.Cmd { return foot.Show(notice.Failure(advice.Add(err, bindings))) }
	return tea.Batch(
		feed.Follow(ctx, feed.Receive(ctx, inbox.failures), showFailure),
		feed.Follow(ctx, feed.Receive(ctx, inbox.notices), foot.Show),
		feed.Follow(ctx, feed.Receive(ctx, inbox.inputRequests), m.openInputRequest),
		feed.Follow(ctx, feed.Receive(ctx, inbox.terminalQuestions), m.openQuestion),
	)
}

// Form is the form to show, or nil.
func (m *Model) Form() *form.Model {
	if len(m.forms) == 0 {
		return nil
	}
	return m.forms[0].Model
}

// Question is the command's question to show, or nil.
func (m *Model) Question() *commandprompt.Model {
	if len(m.questions) == 0 {
		return nil
	}
	return m.questions[0].Model
}

// Open shows a form, after those that are open already. It starts with the values that it was last submitted with.
func (m *Model) Open(f *Form) tea.Cmd {
	if values, found := m.submitted[f.Key]; found {
		f.Recall(values)
	}
	m.forms = append(m.forms, f)
	return f.Init()
}

// Renew replaces the form that shows if its definition has changed, as after a restart. Otherwise the values would be
// checked against the old schema, and a tool that is no longer read-only would run unasked. Call it after each change.
func (m *Model) Renew() tea.Cmd {
	if len(m.forms) == 0 || m.forms[0].Newer == nil {
		return nil
	}
	old := m.forms[0]
	newer := old.Newer()
	if newer == nil {
		return nil
	}
	newer.Continue(old.Model)
	old.Closed()
	m.forms[0] = newer
	return newer.Init()
}

// Submitted returns the JSON object that a row's form was last submitted with, or nil.
func (m *Model) Submitted(key catalog.Key) jsontext.Value { return m.submitted[key].Object }

// LastCall is the tool or prompt whose form was submitted last, if there is one.
func (m *Model) LastCall() (key catalog.Key, found bool) { return m.lastCall, m.lastCall.ID != "" }

func (m *Model) remember(key catalog.Key, values form.Values) {
	if key.ID != "" {
		m.submitted[key] = values
	}
	if key.Kind == catalog.Tool || key.Kind == catalog.Prompt {
		m.lastCall = key
	}
}

// CloseFinished removes what the user has answered or cancelled, and reports whether a form was submitted.
// Call it after each change.
func (m *Model) CloseFinished() (cmd tea.Cmd, submitted bool) {
	m.questions = slices.DeleteFunc(m.questions, func(asked *terminalQuestion) bool {
		if asked.Done() {
			close(asked.closed)
		}
		return asked.Done()
	})
	if len(m.forms) == 0 {
		return nil, false
	}
	first := m.forms[0]
	outcome, finished := first.Outcome()
	if !finished {
		return nil, false
	}
	if !outcome.Cancelled {
		m.remember(first.Key, outcome.Values)
		cmd = first.Submit(outcome)
	}
	m.closeForm(first)
	return cmd, !outcome.Cancelled
}

func (m *Model) closeForm(f *Form) {
	f.Closed()
	m.forms = slices.DeleteFunc(m.forms, func(other *Form) bool { return other == f })
}

func (m *Model) openInputRequest(asked inputRequest) tea.Cmd {
	m.queue.Clear()
	// The channel holds one answer, so the cancel that follows a submit is dropped.
	f := &Form{
		Model: form.ForInput(m.theme, asked.InputRequest),
		Submit: func(outcome form.Outcome) tea.Cmd {
			sendOrDrop(asked.answer, outcome.Input)
			return nil
		},
		Closed: func() { sendOrDrop(asked.answer, resource.InputResponse{Action: "cancel"}) },
	}
	closeWhenWithdrawn := func() tea.Msg {
		<-asked.ctx.Done()
		return feed.Msg(func() tea.Cmd {
			m.closeForm(f)
			return nil
		})
	}
	return tea.Batch(m.Open(f), closeWhenWithdrawn)
}

func (m *Model) openQuestion(asked *terminalQuestion) tea.Cmd {
	m.queue.Clear()
	m.questions = append(m.questions, asked)
	return func() tea.Msg {
		select {
		case <-asked.closed:
			return nil
		case <-asked.ctx.Done():
			return feed.Msg(func() tea.Cmd {
				if slices.Contains(m.questions, asked) {
					asked.Withdraw()
				}
				return nil
			})
		}
	}
}
