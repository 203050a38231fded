package session_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/internal/session"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/client/transport/frame"
	"github.com/mcpview/mcpview/client/wirelog"
)

// reaction is what a fake server does about a request, after a delay: it sends a member of a reply, or exits.
type reaction struct {
	delay time.Duration
	reply string
}

const (
	legacy  = `"result":{"protocolVersion":"2025-11-25","capabilities":{}}`
	modern  = `"result":{"supportedVersions":["2026-07-28"],"capabilities":{}}`
	pong    = `"result":{}`
	refusal = `"error":{"code":-32601,"message":"Method not found"}`
	exit    = "exit"

	withResources = `"result":{"protocolVersion":"2025-11-25","capabilities":{"resources":{}}}`
	withSkills    = `"result":{"supportedVersions":["2026-07-28"],` +
		`"capabilities":{"resources":{},"extensions":{"io.modelcontextprotocol/skills":{}}}}`
)

// fakeServer is a transport whose server ignores every method that it has no reaction for.
type fakeServer struct {
	reactions map[string]reaction
	// startup is how long it takes to read its first message.
	startup time.Duration

	mu      sync.Mutex
	history []string
}

func (f *fakeServer) record(event string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.history = append(f.history, event)
}

func (f *fakeServer) open(ctx context.Context, to transport.Receiver) (transport.Transport, error) {
	f.record("start")
	return &fakeTransport{server: f, ctx: ctx, to: to, listensAt: time.Now().Add(f.startup)}, nil
}

type fakeTransport struct {
	server    *fakeServer
	ctx       context.Context
	to        transport.Receiver
	listensAt time.Time
}

func (t *fakeTransport) Send(_ context.Context, message transport.Outgoing) error {
	if message.ID == 0 {
		return nil
	}
	t.server.record(lenient.Value(message.Body).Get("method").String())
	react, known := t.server.reactions[message.Method]
	if !known {
		return nil
	}
	select {
	case <-time.After(max(0, time.Until(t.listensAt)) + react.delay):
	case <-t.ctx.Done():
		return nil
	}
	if react.reply == exit {
		t.to.End(errors.New("the server ended"))
		return nil
	}
	text := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,%s}`, message.ID, react.reply)
	t.to.Receive(transport.Incoming{Object: frame.Object{Text: text}})
	return nil
}

func (t *fakeTransport) Stream(context.Context) transport.Stream { return transport.Stream{} }
func (t *fakeTransport) Close()                                  {}

func (t *fakeTransport) Observe(time.Time) transport.Observation {
	return transport.Observation{NotListening: time.Now().Before(t.listensAt)}
}

func TestEveryPathThroughTheTableOfAChannel(t *testing.T) {
	const slow = 3 * time.Second
	type reactions = map[string]reaction
	for name, c := range map[string]struct {
		reactions reactions
		startup   time.Duration
		pinned    string
		// want is the revision agreed, or words of the error.
		history, want string
	}{
		"legacy": {
			reactions: reactions{"initialize": {0, legacy}},
			history:   "start initialize", want: "2025-11-25",
		},
		"legacy, slow to start": {
			reactions: reactions{"initialize": {0, legacy}}, startup: 30 * time.Second,
			history: "start initialize", want: "2025-11-25",
		},
		"modern, refuses initialize": {
			reactions: reactions{"initialize": {0, refusal}, "server/discover": {0, modern}},
			history:   "start initialize server/discover", want: resource.ModernProtocol,
		},
		"modern, ignores initialize": {
			reactions: reactions{"server/discover": {0, modern}},
			history:   "start initialize server/discover", want: resource.ModernProtocol,
		},
		"modern, pinned": {
			reactions: reactions{"server/discover": {0, modern}}, pinned: resource.ModernProtocol,
			history: "start server/discover", want: resource.ModernProtocol,
		},
		"legacy pinned, and refused": {
			reactions: reactions{"initialize": {0, refusal}, "server/discover": {0, modern}}, pinned: "2025-11-25",
			history: "start initialize", want: "Method not found",
		},
		"both eras answer": {
			reactions: reactions{
				"initialize": {1100 * time.Millisecond, legacy}, "server/discover": {0, modern}, "ping": {0, pong},
			},
			history: "start initialize server/discover ping", want: "2025-11-25",
		},
		"has skills only in the modern era": {
			reactions: reactions{"initialize": {0, withResources}, "server/discover": {0, withSkills}},
			history:   "start initialize server/discover", want: resource.ModernProtocol,
		},
		"has skills in neither era": {
			reactions: reactions{"initialize": {0, withResources}, "server/discover": {0, modern}},
			history:   "start initialize server/discover", want: "2025-11-25",
		},
		"ignores the question about skills": {
			reactions: reactions{"initialize": {0, withResources}, "ping": {0, pong}},
			history:   "start initialize server/discover ping", want: "2025-11-25",
		},
		"exits at the question about skills": {
			reactions: reactions{"initialize": {0, withResources}, "server/discover": {0, exit}},
			history:   "start initialize server/discover start initialize", want: "2025-11-25",
		},
		"hangs at the question about skills": {
			reactions: reactions{"initialize": {0, withResources}},
			history:   "start initialize server/discover ping start initialize", want: "2025-11-25",
		},
		"slow legacy, unharmed by the probe": {
			reactions: reactions{"initialize": {slow, legacy}, "server/discover": {0, refusal}, "ping": {0, pong}},
			history:   "start initialize server/discover ping", want: "2025-11-25",
		},
		"slow legacy, exits at the probe": {
			reactions: reactions{"initialize": {slow, legacy}, "server/discover": {0, exit}},
			history:   "start initialize server/discover start initialize", want: "2025-11-25",
		},
		"slow legacy, exits once initialized": {
			reactions: reactions{"initialize": {slow, legacy}, "ping": {0, exit}},
			history:   "start initialize server/discover ping start initialize", want: "2025-11-25",
		},
		"slow legacy, hangs at the probe": {
			reactions: reactions{"initialize": {slow, legacy}},
			history:   "start initialize server/discover ping start initialize", want: "2025-11-25",
		},
		"refuses both": {
			reactions: reactions{
				"initialize": {0, `"error":{"code":1,"message":"no key"}`}, "server/discover": {0, refusal},
			},
			history: "start initialize server/discover", want: "no key",
		},
		"exits at once": {
			reactions: reactions{"initialize": {0, exit}},
			history:   "start initialize", want: "the server ended",
		},
		"mute": {history: "start initialize server/discover", want: "no reply to initialize in 1m0s"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server, log := &fakeServer{reactions: c.reactions, startup: c.startup}, &wirelog.Writer{}
				dialer := session.NewDialer(session.Endpoint{Kind: transport.Stdio, Open: server.open}, session.Options{
					Options: transport.Options{Log: log, Deviations: deviation.NewList(log)},
					Timeout: time.Minute, Protocol: c.pinned,
				})
				defer dialer.Close()
				s, err := dialer.Dial(t.Context(), 0)
				got := fmt.Sprint(err)
				if err == nil {
					got = s.Identity().Protocol
					s.Close()
				}
				synctest.Wait()
				if history := strings.Join(server.history, " "); history != c.history ||
					!strings.Contains(got, c.want) {
					t.Errorf("got %q after %q\nwant %q after %q", got, history, c.want, c.history)
				}
			})
		})
	}
}
