package client

import (
	"fmt"
	"regexp"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/transport/frame"
)

// inbox takes what arrives on one stream of a session. It never blocks.
type inbox struct {
	session *session
	// owner is the call whose HTTP response this is, if it is one.
	owner *call
	// noise, if set, gets the text that is not a message.
	noise func(line string)
}

func (in inbox) splitter() *frame.Splitter {
	return &frame.Splitter{Handler: in, Limit: in.session.conn.options.MaxMessage}
}

func (in inbox) Noise(line string) {
	if in.noise != nil {
		in.noise(line)
	}
}

func (in inbox) Object(object frame.Object) {
	s := in.session
	m, whole := parseMessage(object)
	switch {
	case !m.isMessage() && (whole || !m.versioned):
		in.Noise(object.Text)
		return
	case !whole:
		s.conn.deviate(malformedMessage, "", "a message is not whole JSON:", clip(object.Text, maxQuote))
		if c := s.pending(m.id); c != nil && m.isReply && !object.Prefixed {
			c.settle(reply{}, fmt.Errorf("%w, or is not JSON", errInterrupted))
		}
		return
	case !m.versioned:
		s.conn.deviate(malformedMessage, "", `a message lacks "jsonrpc"`)
	}
	s.heardAt.Store(time.Now().UnixNano())
	switch {
	case m.method == "" || m.isReply:
		in.reply(m)
	case m.id.Absent():
		s.notified(m.method, m.params, m.reply.size)
	case !object.Prefixed: // otherwise it is a log of our own request
		s.questioned(m)
	}
}

func (in inbox) reply(m incoming) {
	s := in.session
	c := s.pending(m.id)
	if c != nil && m.id.IsString() {
		s.conn.deviate(changedID, "", "a numeric id came back as a string")
	}
	if c == nil && (m.id.Absent() || m.err != nil) {
		c = in.owner
	}
	if c == nil && m.id.Absent() && m.err != nil {
		// A server that could not read a request cannot name it.
		s.conn.log(LogEntry{Kind: LogReply, Text: m.err.Error(), Failed: true})
		if calls := s.running(func(c *call) bool { return !isListen(c) }); len(calls) == 1 && s.version() == "" {
			c = calls[0]
		}
	}
	switch {
	case c == nil:
		s.feeds.lateReply(m.id)
	case m.err != nil:
		c.settle(reply{size: m.reply.size}, m.err)
	default:
		c.settle(m.reply, nil)
	}
}

var trailingID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"id"\s*:\s*("?\d+"?)[^{}\[\]]*}$`)
})

func (in inbox) Oversize(head, tail string) {
	s := in.session
	m, _ := parseMessage(frame.Object{Text: head})
	if match := trailingID().FindStringSubmatch(tail); match != nil {
		m.id = lenient.Value(match[1])
	}
	if m.method != "" {
		s.conn.log(LogEntry{Kind: LogNotification, Method: m.method, Text: "dropped: larger than --max-message", Failed: true})
		return
	}
	c := s.pending(m.id)
	if c == nil && head != "" {
		c = in.owner
	}
	if c != nil {
		c.settle(reply{}, s.conn.tooLarge())
	}
}

func (c *Conn) tooLarge() error {
	return fmt.Errorf("%w: it passes the limit of %d bytes; raise --max-message", ErrTooLarge, c.options.MaxMessage)
}
