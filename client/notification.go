package client

import (
	"github.com/mcpview/mcpview/client/support/lenient"
)

func (s *session) notified(method string, p lenient.Value, size int) {
	if method == "notifications/message" {
		level := p.Get("level").String()
		s.conn.log(LogEntry{Kind: LogMessage, Method: level, Text: p.Get("data").Word(), Size: size, Failed: level == "error"})
		return
	}
	s.conn.log(LogEntry{Kind: LogNotification, Method: method, Text: string(p), Size: size})
	switch method {
	case "notifications/resources/updated":
		if uri, ok := p.Get("uri").Text(); ok {
			s.conn.resourceChanged(uri)
		} else {
			s.conn.deviate(invalidField, "", "an update's uri", "is missing")
		}
	case "notifications/resources/list_changed":
		s.conn.listChanged(resourcesTopic)
	case "notifications/tools/list_changed":
		s.conn.listChanged(toolsTopic)
	case "notifications/prompts/list_changed":
		s.conn.listChanged(promptsTopic)
	case "notifications/progress":
		s.progressed(p)
	case "notifications/subscriptions/acknowledged":
		s.acknowledged(p)
	case methodCancelled:
		s.cancelled(p.Get("requestId"))
	}
}

func (s *session) progressed(p lenient.Value) {
	token, _ := p.Get("progressToken").Number()
	calls := s.running(func(c *call) bool { return c.updates != nil && c.progressToken == int64(token) })
	if len(calls) == 0 {
		return
	}
	c := calls[0]
	update := Progress{Message: p.Get("message").String()}
	update.Done, _ = p.Get("progress").Number()
	update.Total, _ = p.Get("total").Number()
	for {
		select {
		case c.updates <- update:
			return
		default:
		}
		select {
		case <-c.updates: // the oldest makes room
		default:
		}
	}
}

func (s *session) acknowledged(p lenient.Value) {
	id := p.Get("_meta", metaPrefix+"subscriptionId")
	calls := s.running(isListen)
	if c := s.pending(id); c != nil {
		calls = []*call{c}
	} else if !id.Absent() {
		return
	}
	for _, c := range calls {
		// Without an id, the filter says which listen is meant.
		if filter := p.Get("notifications"); !id.Absent() || sameFilter(filter, c.filter()) {
			select {
			case c.granted <- filter:
			default:
			}
		}
	}
}

// cancelled ends a question of the server's or, in the modern era, a listen of ours.
func (s *session) cancelled(id lenient.Value) {
	s.mu.Lock()
	cancel := s.questions[id.Word()]
	s.mu.Unlock()
	if cancel != nil {
		cancel()
	} else if c := s.pending(id); c != nil && isListen(c) {
		c.settle(reply{}, nil)
	}
}
