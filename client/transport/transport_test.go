package transport_test

import (
	"context"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/client/wirelog"
)

// recorder is a Receiver with no session behind it.
type recorder struct {
	messages chan string
	ended    chan error
}

func (r recorder) Receive(in transport.Incoming) bool {
	r.messages <- in.Text
	return true
}

func (r recorder) CheckHealth()        {}
func (r recorder) WaitForUser() func() { return func() {} }

func (r recorder) End(cause error) {
	select {
	case r.ended <- cause:
	default:
	}
}

func newOptions() transport.Options {
	return transport.NewOptions(1<<20, &wirelog.Writer{})
}

func openerOf(t *testing.T, fake *mcptest.Server) transport.Opener {
	target := fake.Target()
	if fake.Way.Transport == transport.Stdio {
		return transport.Command(transport.CommandOptions{Command: target.Command}, newOptions())
	}
	pool, err := transport.NewHTTP(transport.HTTPOptions{URL: target.URL}, newOptions())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.CloseIdleConnections)
	if fake.Way.Transport == transport.SSE {
		return pool.SSE
	}
	return pool.Streamable
}

// initialize sends one request through a transport alone, and expects its reply.
func initialize(t *testing.T, open transport.Opener) (transport.Transport, recorder) {
	to := recorder{make(chan string, 8), make(chan error, 1)}
	opened, err := open(t.Context(), to)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(opened.Close)
	const body = `{"jsonrpc":"2.0","id":7,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`
	answered := make(chan struct{})
	close(answered)
	request := transport.Outgoing{Body: []byte(body), Method: "initialize", Handshake: true, ID: 7, Answered: answered}
	if err := opened.Send(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	if reply := <-to.messages; !strings.Contains(reply, `"id":7`) || !strings.Contains(reply, "serverInfo") {
		t.Fatalf("the reply is %s", reply)
	}
	return opened, to
}

func TestEachTransportWorksAlone(t *testing.T) {
	for _, way := range []mcptest.Way{mcptest.Stdio, mcptest.SSE, mcptest.HTTP} {
		t.Run(way.String(), func(t *testing.T) {
			fake := mcptest.New(t, way)
			opened, to := initialize(t, openerOf(t, fake))
			if stream := opened.Stream(t.Context()); stream.State == transport.Refused {
				t.Fatalf("the stream is refused: %v", stream.Missing)
			}
			mcptest.Eventually(t, "a notification", func() bool {
				fake.AnnounceList("tools")
				return len(to.messages) > 0
			})
			if message := <-to.messages; !strings.Contains(message, "tools/list_changed") {
				t.Errorf("the notification is %s", message)
			}
			fake.Stop()
			if cause := <-to.ended; cause == nil {
				t.Error("the transport ended with no cause")
			}
		})
	}
}

// counting wraps a transport, as a logger or a throttle would.
type counting struct {
	transport.Transport
	sent *int
}

func (c counting) Send(ctx context.Context, message transport.Outgoing) error {
	*c.sent++
	return c.Transport.Send(ctx, message)
}

func TestATransportCanBeWrapped(t *testing.T) {
	inner, sent := transport.Embedded(server.NewMCPServer("inside", "1"), newOptions()), 0
	initialize(t, func(ctx context.Context, to transport.Receiver) (transport.Transport, error) {
		opened, err := inner(ctx, to)
		return counting{opened, &sent}, err
	})
	if sent != 1 {
		t.Errorf("the wrapper saw %d messages", sent)
	}
}
