package client

import (
	"context"
	"time"

	mcptransport "github.com/mark3labs/mcp-go/client/transport"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// maxQuestions bounds the requests of a server that are being answered at once.
const maxQuestions = 64

// questioned has the Client answer a request of a legacy server.
func (s *session) questioned(m incoming) {
	s.conn.log(LogEntry{Kind: LogNotification, Method: m.method, Text: string(m.params), Size: m.reply.size})
	if s.unanswered.Add(1) > maxQuestions {
		s.unanswered.Add(-1)
		return
	}
	ctx, done := s.ctx, func() {}
	question := mcptransport.JSONRPCRequest{Method: m.method}
	var asker *call
	if m.method == methodElicit {
		// A question does not say which call it belongs to, but usually only one is running.
		if calls := s.running(isToolCall); len(calls) == 1 {
			asker, ctx = calls[0], calls[0].ctx
		}
		ctx, done = s.beginQuestion(ctx, m.id.Word())
		question.Params = elicitation("", m.params)
	}
	go func() {
		defer crash.Guard()
		defer s.unanswered.Add(-1)
		defer done()
		outcome := member{"result", `{"action":"cancel"}`}
		switch response, err := s.answer(ctx, question); {
		case err == nil && response.Error != nil:
			outcome = member{"error", `{"code":-32601,"message":"Method not found"}`} // the only refusal left to it
		case err == nil:
			outcome.value = lenient.Value(response.Result)
		case asker != nil && ctx.Err() == nil:
			asker.settle(reply{}, err)
		}
		s.post(s.ctx, outgoing{body: members{{"jsonrpc", `"2.0"`}, {"id", lenient.Value(m.id.JSON())}, outcome}.appendTo(nil), protocol: s.version()})
	}()
}

// beginQuestion stops the clock of the session's calls until done, and lets the server cancel the question.
func (s *session) beginQuestion(ctx context.Context, id string) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.questions[id] = cancel
	return ctx, func() {
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.questions, id)
		s.answered = time.Now()
	}
}
