package dialogs

import (
	"context"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/commandprompt"
	"github.com/mcpview/mcpview/tui/notice"
)

// Inbox carries questions and messages from any goroutine to the browser. It is a resource.Terminal.
// It can be used before the browser runs.
type Inbox struct {
	failures          chan error
	notices           chan notice.Msg
	inputRequests     chan inputRequest
	terminalQuestions chan *terminalQuestion
}

// NewInbox returns an empty Inbox.
func NewInbox() *Inbox {
	const buffered = 16
	return &Inbox{
		failures:          make(chan error, buffered),
		notices:           make(chan notice.Msg, buffered),
		inputRequests:     make(chan inputRequest),
		terminalQuestions: make(chan *terminalQuestion),
	}
}

// Fail shows an error in the footer.
func (in *Inbox) Fail(err error) { sendOrDrop(in.failures, err) }

// Tell shows a command's text in the footer. It stays until the next key, since it may say what to do.
func (in *Inbox) Tell(server, text string) {
	sendOrDrop(in.notices, notice.Msg{Text: server + ": " + text, Failed: true})
}

// sendOrDrop never blocks: the browser may have ended, or be waiting for the editor.
func sendOrDrop[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}

// inputRequest is a server's request for a form to be filled in.
type inputRequest struct {
	resource.InputRequest
	// ctx ends when the server no longer waits for the answer.
	ctx    context.Context
	answer chan resource.InputResponse
}

// AskInput shows a form and waits for the user. It is a client.Options.Input.
func (in *Inbox) AskInput(ctx context.Context, request resource.InputRequest) (resource.InputResponse, error) {
	ctx, withdraw := context.WithCancel(ctx)
	defer withdraw()
	asked := inputRequest{request, ctx, make(chan resource.InputResponse, 1)}
	for unsent := in.inputRequests; ; unsent = nil {
		select {
		case unsent <- asked:
		case response := <-asked.answer:
			return response, nil
		case <-ctx.Done():
			return resource.InputResponse{}, ctx.Err()
		}
	}
}

// terminalQuestion is what a server's command asks on its terminal.
type terminalQuestion struct {
	*commandprompt.Model
	// ctx ends when the command no longer waits for the answer.
	ctx context.Context
	// closed is closed when the browser has finished with Model.
	closed chan struct{}
}

// Ask shows a command's question and waits for the user.
func (in *Inbox) Ask(ctx context.Context, question resource.TerminalQuestion) (string, error) {
	asked := &terminalQuestion{commandprompt.New(question), ctx, make(chan struct{})}
	for unsent := in.terminalQuestions; ; unsent = nil {
		select {
		case unsent <- asked:
		case <-asked.closed:
			return asked.Answer()
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}
