package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/internal/lenient"
)

// InputRequest is a server's question to the user: a form to fill in, or a URL to visit.
type InputRequest struct {
	Server, Message, URL string
	Schema               jsontext.Value
}

// InputResponse is the user's answer.
type InputResponse struct {
	// Action is "accept", "decline" or "cancel".
	Action  string
	Content jsontext.Value
}

const (
	// MaxInputRounds is how often a server may answer one request with a demand for input.
	MaxInputRounds = 20
	maxQuestions   = 64
)

// converse is ask for the methods that may be answered with input_required.
func (s *session) converse(ctx context.Context, req request) (r reply, asked bool, err error) {
	for round := range MaxInputRounds + 1 {
		r, err = s.ask(ctx, req)
		if err != nil || r.get("resultType") != `"input_required"` {
			return r, round > 0, err
		}
		if round == MaxInputRounds {
			break
		}
		req.params.InputResponses, req.params.RequestState = nil, r.get("requestState").JSON()
		for key, question := range r.get("inputRequests").Members() {
			answer, err := s.conn.answer(ctx, question.Get("method").String(), question.Get("params"))
			if err != nil {
				return reply{}, true, err
			}
			if req.params.InputResponses == nil {
				req.params.InputResponses = map[string]jsontext.Value{}
			}
			req.params.InputResponses[key] = answer
		}
		if req.params.InputResponses == nil { // the server is only asking for time
			sleep(ctx, time.Duration(round)*firstPause)
		}
	}
	return reply{}, true, fmt.Errorf("%w again and again; gave up after %d rounds", ErrNeedsInput, MaxInputRounds)
}

var errUnanswerable = errors.New("which mcpview cannot give")

func (c *Conn) answer(ctx context.Context, method string, p lenient.Value) (jsontext.Value, error) {
	switch method {
	case "ping":
		return jsontext.Value(`{}`), nil
	case "roots/list":
		return jsontext.Value(`{"roots":[]}`), nil
	case methodElicit:
		return c.elicit(ctx, p)
	}
	return nil, fmt.Errorf("%w (%s), %w", ErrNeedsInput, clip(method, 100), errUnanswerable)
}

func (c *Conn) elicit(ctx context.Context, p lenient.Value) (jsontext.Value, error) {
	schema := p.Get("requestedSchema")
	question := InputRequest{Server: c.Name(), Message: p.Get("message").String(), URL: p.Get("url").String(), Schema: schema.JSON()}
	if c.options.Input == nil {
		return nil, fmt.Errorf("%w (%q), and there is no terminal to ask on; use the browser, `mcpview SERVER`", ErrNeedsInput, clip(question.Message, maxQuote))
	}
	response, err := c.options.Input(ctx, question)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNeedsInput, err)
	}
	result := struct {
		Action  string                    `json:"action"`
		Content map[string]jsontext.Value `json:"content,omitzero"`
	}{Action: response.Action}
	if response.Action == "accept" && question.URL == "" {
		result.Content = map[string]jsontext.Value{}
		for name, property := range schema.Get("properties").Members() {
			if value := property.Get("default"); !value.Absent() {
				result.Content[name] = value.JSON()
			}
		}
		for name, value := range lenient.Value(response.Content).Members() {
			result.Content[name] = jsontext.Value(value)
		}
	}
	return json.Marshal(result, json.Deterministic(true))
}

// questioned answers a request of a legacy server.
func (s *session) questioned(m incoming) {
	s.conn.log(LogEntry{Kind: LogNotification, Method: m.method, Text: string(m.params), Size: m.reply.size})
	if s.unanswered.Add(1) > maxQuestions {
		s.unanswered.Add(-1)
		return
	}
	ctx, done := s.ctx, func() {}
	var asker *call
	if m.method == methodElicit {
		// A question does not say which call it belongs to, but usually only one is running.
		if calls := s.running(isToolCall); len(calls) == 1 {
			asker, ctx = calls[0], calls[0].ctx
		}
		ctx, done = s.beginQuestion(ctx, m.id.Word())
	}
	go func() {
		defer s.unanswered.Add(-1)
		defer done()
		result, err := s.conn.answer(ctx, m.method, m.params)
		switch {
		case err == nil:
			s.respond(m.id, result, nil)
		case errors.Is(err, errUnanswerable):
			s.respond(m.id, nil, &refusal{mcp.METHOD_NOT_FOUND, "Method not found"})
		default:
			if asker != nil && ctx.Err() == nil {
				asker.settle(reply{}, err)
			}
			s.respond(m.id, jsontext.Value(`{"action":"cancel"}`), nil)
		}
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
