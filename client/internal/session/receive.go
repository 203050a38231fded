package session

import (
	"fmt"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/client/wirelog"
)

// receiver is the side of a Session that its transport sees.
type receiver struct{ *Session }

func (r receiver) CheckHealth()               { r.checkHealth.Notify() }
func (r receiver) WaitForUser() (done func()) { return r.questions.waitForUser() }

func (r receiver) Receive(in transport.Incoming) bool {
	s := r.Session
	if in.TooLarge {
		s.receiveTooLarge(in)
		return true
	}
	m := decode.ParseMessage(in.Text, in.Spans...)
	m.Broken, m.Result.Direct = m.Broken || in.Cut, in.Direct
	// An object with other text before it on its line may be the server's log of a message, and not one itself.
	maybeLogged := in.Prefixed
	switch {
	case !m.IsJSONRPC():
		return false
	case m.Broken:
		quote := wirelog.Clip(in.Text, decode.MaxQuote)
		s.options.Deviations.Add(deviation.MalformedMessage, "", "a message is not whole JSON:", quote)
		if c := s.findCall(m.ID); c != nil && m.IsReply && !maybeLogged {
			c.fail(fmt.Errorf("%w, or is not JSON", resource.ErrInterrupted))
		}
		return true
	case !m.HasVersion:
		s.options.Deviations.Add(deviation.MalformedMessage, "", `a message lacks "jsonrpc"`)
	}
	s.heardAt.Store(time.Now().UnixNano())
	switch {
	case m.Method == "" || m.IsReply:
		s.receiveReply(m, in.ReplyTo)
	case m.ID.Absent():
		s.receiveNotification(m)
	case !maybeLogged:
		s.receiveRequest(m)
	}
	return true
}

func (s *Session) receiveReply(m decode.Message, replyTo int64) {
	c := s.findCall(m.ID)
	if c != nil && m.ID.IsString() {
		s.options.Deviations.Add(deviation.ChangedID, "", "a numeric id came back as a string")
	}
	// A server that could not read a request cannot name it. Over HTTP, the response that it came in does.
	if c == nil && (m.ID.Absent() || m.Err != nil) {
		c = s.callWithID(replyTo)
	}
	if c == nil {
		s.logStrayReply(m)
	}
	if c == nil && m.ID.Absent() && m.Err != nil {
		if calls := s.running((*call).isWork); len(calls) == 1 && s.Identity() == nil {
			c = calls[0] // Nothing but the handshake has been sent.
		}
	}
	switch {
	case c == nil:
		s.receiveLateReply(m.ID)
	case m.Err != nil:
		c.answer(decode.Result{Size: m.Result.Size}, m.Err)
	default:
		c.answer(m.Result, nil)
	}
}

func (s *Session) receiveTooLarge(in transport.Incoming) {
	m := decode.ParseFragments(in.Text, in.Tail)
	if m.Method != "" {
		const text = "dropped: larger than the limit of a message"
		s.options.Log.Write(wirelog.Entry{Kind: wirelog.Notification, Method: m.Method, Text: text, Failed: true})
		return
	}
	c := s.findCall(m.ID)
	if c == nil && in.Text != "" {
		c = s.callWithID(in.ReplyTo)
	}
	if c != nil {
		c.fail(fmt.Errorf("%w: it passes the limit of %d bytes", resource.ErrTooLarge, s.options.MaxMessage))
	}
}

var changedLists = map[string]resource.Topic{
	"notifications/resources/list_changed": resource.ResourcesTopic,
	"notifications/tools/list_changed":     resource.ToolsTopic,
	"notifications/prompts/list_changed":   resource.PromptsTopic,
}

func (s *Session) receiveNotification(m decode.Message) {
	s.logReceived(m)
	switch m.Method {
	case "notifications/resources/updated":
		if uri, ok := m.Params.Get("uri").Text(); ok {
			s.options.Changed(resource.Topic{URI: uri})
		} else {
			s.options.Deviations.Add(deviation.InvalidField, "", "an update's uri", "is missing")
		}
	case "notifications/progress":
		s.receiveProgress(m.Params)
	case "notifications/subscriptions/acknowledged":
		s.receiveAcknowledgement(m.Params)
	case methodCancelled:
		s.receiveCancellation(m.Params.Get("requestId"))
	default:
		if list, isList := changedLists[m.Method]; isList {
			s.options.Changed(list)
		}
	}
}

func (s *Session) receiveProgress(params lenient.Value) {
	c := s.findCall(params.Get("progressToken"))
	if c == nil || c.progress == nil {
		return
	}
	report := resource.Progress{Message: params.Get("message").String()}
	report.Done, _ = params.Get("progress").Number()
	report.Total, _ = params.Get("total").Number()
	for {
		select {
		case c.progress <- report:
			return
		default:
		}
		select {
		case <-c.progress: // The oldest report makes room.
		default:
		}
	}
}

// receiveCancellation ends a question of the server's or, in the modern era, a listen of ours.
func (s *Session) receiveCancellation(id lenient.Value) {
	if s.questions.cancel(id.Word()) {
		return
	}
	if c := s.findCall(id); c != nil && c.isListen() {
		c.answer(decode.Result{}, nil)
	}
}
