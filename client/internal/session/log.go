package session

import (
	"errors"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/wirelog"
)

// userAnswers are never logged, since what the user typed may be secret.
const userAnswers = "your answers"

// members returns the members of a message for the log. One with an empty value is left out.
func members(id lenient.Value, method, name string, value lenient.Value) func() lenient.Object {
	return func() lenient.Object {
		message := lenient.Object{}.With("id", id)
		if method != "" {
			message = message.With("method", lenient.Quote(method))
		}
		return message.With(name, value)
	}
}

func errorValue(err *resource.RPCError) lenient.Value {
	object := lenient.Object{}.With("code", number(int64(err.Code))).With("message", lenient.Quote(err.Message))
	return object.With("data", lenient.Value(err.Data)).Value()
}

func (s *Session) logRequest(c *call) {
	if s.options.Log.Log == nil {
		return
	}
	id, shown := number(c.id), c.params.Without("inputResponses", "requestState")
	entry := wirelog.Entry{
		Kind: wirelog.Request, Direction: wirelog.Sent, ID: id, Method: c.method, Text: string(shown.Value()),
		Members: func() lenient.Object {
			return members(id, c.method, "params", shown.With("_meta", s.meta(c)).Value())()
		},
	}
	if len(shown) < len(c.params) {
		entry.Lacks = userAnswers
	}
	s.options.Log.Write(entry)
}

// logReply records how a call ended, with or without a reply. One that its caller gave up has not failed.
func (s *Session) logReply(c *call, started time.Time, givenUp bool) {
	entry := wirelog.Entry{
		Kind: wirelog.Reply, ID: number(c.id), Method: c.method, Text: string(c.result.Raw),
		URI: c.params.Get("uri").Word(), Duration: time.Since(started), Size: c.result.Size,
	}
	if c.err != nil {
		entry.Text, entry.Failed = c.err.Error(), !givenUp
	}
	if signal.IsClosed(c.answered) {
		entry.Direction, entry.Members = wirelog.Received, members(entry.ID, "", "result", c.result.Raw)
		if refusal, ok := errors.AsType[*resource.RPCError](c.err); ok {
			entry.Members = members(entry.ID, "", "error", errorValue(refusal))
		}
	}
	if c.result.Direct != nil {
		entry.Lacks = "what the built-in server passed in memory"
	}
	s.options.Log.Write(entry)
}

// logStrayReply records a reply that no call awaits: it is late, or its id is wrong.
func (s *Session) logStrayReply(m decode.Message) {
	// Its URI is not known, so what it holds could not be masked as the kind of file that it is.
	entry := wirelog.Entry{
		Kind: wirelog.Reply, Direction: wirelog.Received, ID: m.ID, Size: m.Result.Size,
		Text: "a result that no request awaits",
	}
	if m.Err != nil {
		entry.Text, entry.Failed, entry.Members = m.Err.Error(), true, members(m.ID, "", "error", errorValue(m.Err))
	}
	s.options.Log.Write(entry)
}

func (s *Session) logOwnNotification(method string, params lenient.Value) {
	s.options.Log.Write(wirelog.Entry{
		Kind: wirelog.Notification, Direction: wirelog.Sent, Method: method, Text: string(params),
		Members: members("", method, "params", params),
	})
}

// logReceived records a server's request or notification.
func (s *Session) logReceived(m decode.Message) {
	entry := wirelog.Entry{
		Kind: wirelog.Notification, Direction: wirelog.Received, ID: m.ID, Method: m.Method, Text: string(m.Params),
		Size: m.Result.Size, Members: members(m.ID, m.Method, "params", m.Params),
	}
	if !m.ID.Absent() {
		entry.Kind = wirelog.Request
	} else if m.Method == "notifications/message" {
		level := m.Params.Get("level").String()
		entry.Kind, entry.Method, entry.Failed = wirelog.Message, level, level == "error"
		entry.Text = m.Params.Get("data").Word()
	}
	s.options.Log.Write(entry)
}

// logAnswer records our reply to a server's request.
func (s *Session) logAnswer(request decode.Message, reply lenient.Object, asked time.Time) {
	entry := wirelog.Entry{
		Kind: wirelog.Reply, Direction: wirelog.Sent, ID: request.ID, Method: request.Method,
		Duration: time.Since(asked),
	}
	name, value := "result", reply.Get("result")
	switch {
	case value == "":
		name, value, entry.Failed = "error", reply.Get("error"), true
	case value.Get("content") != "":
		value, entry.Lacks = value.Object().Without("content").Value(), userAnswers
	}
	entry.Text, entry.Members = string(value), members(request.ID, "", name, value)
	s.options.Log.Write(entry)
}
