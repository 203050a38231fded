package client

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/mcpview/mcpview/client/transport/frame"
)

// body reads one HTTP response into a session.
type body struct {
	inbox
	// event, if set, sees every server-sent event.
	event func(name, data string)
	// enough, if set, stops the reading early.
	enough func() bool

	events frame.Events
	// start is how the body began.
	start string
}

// read tells JSON from events by the first byte, since servers mislabel both.
func (b *body) read(response *http.Response) error {
	splitter := b.splitter()
	b.events = frame.Events{Data: splitter, LastID: b.events.LastID, Retry: b.events.Retry, Event: func(name, data string) {
		if b.event != nil {
			b.event(name, data)
		}
	}}
	var write func(string)
	defer splitter.Flush()
	return frame.Copy(response.Body, func(chunk string) bool {
		if write == nil {
			if chunk = strings.TrimLeft(chunk, " \t\r\n\ufeff"); chunk == "" {
				return true
			}
			b.start, write = clip(chunk, 100), b.events.Write
			if chunk[0] == '{' || chunk[0] == '[' {
				write = splitter.Write
			}
		}
		write(chunk)
		return b.enough == nil || !b.enough()
	})
}

func mediaType(response *http.Response) string {
	kind, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(kind))
}

var errNotMCP = errors.New("the address is not an MCP endpoint")

func notMCP(response *http.Response) error {
	return fmt.Errorf("%w: it answers with %s; check the path, which often ends in /mcp or /sse", errNotMCP, cmp.Or(mediaType(response), "something else"))
}
