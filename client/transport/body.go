package transport

import (
	"net/http"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/transport/frame"
	"github.com/mcpview/mcpview/client/wirelog"
)

// bodyReader reads the messages of an HTTP response, and of those that resume it.
type bodyReader struct {
	inbox      inbox
	maxMessage int64
	// onEvent, if set, sees every server-sent event.
	onEvent func(name, data string)
	// hasEnough, if set, stops the reading early.
	hasEnough func() bool

	events frame.Events
	// start is how the body began.
	start string
}

func (h *HTTP) newBodyReader(to Receiver, replyTo int64) *bodyReader {
	return &bodyReader{inbox: inbox{to: to, replyTo: replyTo}, maxMessage: h.options.MaxMessage}
}

// read closes the body. It tells JSON from events by the first byte, since servers mislabel both.
func (b *bodyReader) read(response *http.Response) error {
	defer response.Body.Close()
	splitter := &frame.Splitter{Handler: b.inbox, Limit: b.maxMessage}
	defer splitter.Flush()
	b.events = frame.Events{Data: splitter, LastID: b.events.LastID, Retry: b.events.Retry, Event: b.event}
	b.start = ""
	return frame.Copy(response.Body, func(chunk string) bool {
		if b.start == "" {
			chunk = strings.TrimLeft(chunk, " \t\r\n\ufeff")
			b.start = wirelog.Clip(chunk, 100)
		}
		if b.isJSON() {
			splitter.Write(chunk)
		} else {
			b.events.Write(chunk)
		}
		return b.hasEnough == nil || !b.hasEnough()
	})
}

func (b *bodyReader) event(name, data string) {
	if b.onEvent != nil {
		b.onEvent(name, data)
	}
}

func (b *bodyReader) isJSON() bool {
	return strings.HasPrefix(b.start, "{") || strings.HasPrefix(b.start, "[")
}

func mediaType(response *http.Response) string {
	return content.MediaType(response.Header.Get("Content-Type"))
}
