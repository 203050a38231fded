// Package servertest runs the embedded server for the tests of its providers.
//
// What it starts ends with the test, and whatever goes wrong fails the test.
package servertest

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
)

const timeout = 30 * time.Second

// Fixture is a server with a client in the same process.
type Fixture struct {
	*client.Conn
	Server *embeddedserver.Server
	t      testing.TB

	mu       sync.Mutex
	warnings []error
}

// Start serves the providers until the test ends.
func Start(t testing.TB, providers ...embeddedserver.Provider) *Fixture {
	return StartWith(t, embeddedserver.Options{}, providers...)
}

// StartWith is Start with options, whose Warn is replaced.
func StartWith(t testing.TB, options embeddedserver.Options, providers ...embeddedserver.Provider) *Fixture {
	f := &Fixture{t: t}
	options.Warn = func(err error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.warnings = append(f.warnings, err)
	}
	f.Server = embeddedserver.New(options, providers...)
	t.Cleanup(func() { f.Server.Close() })
	f.Conn = Connect(t, client.Target{Embedded: f.Server.MCP()})
	return f
}

// Connect returns a connection that ends with the test.
func Connect(t testing.TB, target client.Target) *client.Conn {
	conn := client.Connect(target, client.Options{Timeout: timeout})
	t.Cleanup(func() { conn.Close() })
	return conn
}

// Listen serves HTTP on loopback until the test ends, and returns the URL without a path.
func Listen(t testing.TB, s *embeddedserver.Server, guard embeddedserver.Guard) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	done := make(chan error)
	go func() { done <- s.ServeOnHTTP(ctx, listener, guard) }()
	t.Cleanup(func() {
		stop()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return "http://" + listener.Addr().String()
}

// Warnings are what the operator has been told.
func (f *Fixture) Warnings() []error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.warnings)
}

// List returns a whole listing.
func List(t testing.TB, conn *client.Conn) (all []resource.Resource) {
	t.Helper()
	for page, err := range conn.Resources(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, page...)
	}
	return all
}

// URIs returns the listed URIs in order.
func (f *Fixture) URIs() (uris []string) {
	f.t.Helper()
	for _, listed := range List(f.t, f.Conn) {
		uris = append(uris, listed.URI)
	}
	return uris
}

// Part reads a resource that must exist.
func (f *Fixture) Part(uri string) resource.Part {
	f.t.Helper()
	f.Refresh(uri)
	reading, err := f.Read(f.t.Context(), uri)
	if err != nil {
		f.t.Fatal(err)
	}
	return reading.Parts[0]
}

// Refusal reads a resource that must fail, and returns the reason and the message that the server gave.
func (f *Fixture) Refusal(uri string) (reason, message string) {
	f.t.Helper()
	f.Refresh(uri)
	_, err := f.Read(f.t.Context(), uri)
	refusal, ok := errors.AsType[*resource.RPCError](err)
	if !ok {
		f.t.Fatalf("%s: got %v, want a refusal", uri, err)
	}
	return Decode[map[string]string](f.t, string(refusal.Data))["reason"], refusal.Message
}

// WantRefusal checks the reason for which a read fails.
func (f *Fixture) WantRefusal(uri, want string) {
	f.t.Helper()
	if reason, message := f.Refusal(uri); reason != want {
		f.t.Errorf("%s: refused as %s (%s), want %s", uri, reason, message, want)
	}
}

// WantCompletions checks the suggestions for a template's variable.
func (f *Fixture) WantCompletions(request resource.Completion, want ...string) {
	f.t.Helper()
	if got, err := f.Complete(f.t.Context(), request); err != nil || !slices.Equal(got, want) {
		f.t.Errorf("completing %q gave %q, %v; want %q", request.Value, got, err, want)
	}
}

// Decode parses JSON that must be valid.
func Decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.200s", err, text)
	}
	return value
}

// Eventually waits for a condition.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(timeout); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting for " + what)
		}
	}
}

// ListChanged stands for that notification among the URIs that a Subscriber hears.
const ListChanged = "list_changed"

// Subscriber is a bare session, which shows exactly what the server announces.
type Subscriber struct {
	t       testing.TB
	server  *server.MCPServer
	session *server.InProcessSession
	// Heard holds the notifications taken so far.
	Heard []string
	// Polling is what the last subscription's result said.
	Polling bool
}

// Subscribe opens a session that hears of the URIs and of list changes.
func (f *Fixture) Subscribe(uris ...string) *Subscriber {
	s := &Subscriber{t: f.t, server: f.Server.MCP()}
	s.session = server.NewInProcessSession(s.server.GenerateInProcessSessionID(), nil)
	if err := s.server.RegisterSession(f.t.Context(), s.session); err != nil {
		f.t.Fatal(err)
	}
	s.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	for _, uri := range uris {
		result := s.Request("resources/subscribe", uri).(mcp.JSONRPCResponse).Result.(mcp.EmptyResult)
		s.Polling = result.Meta != nil && result.Meta.AdditionalFields[resource.MetaPolling] == true
	}
	return s
}

// Request sends a request whose parameter is a URI.
func (s *Subscriber) Request(method, uri string) mcp.JSONRPCMessage {
	quoted, _ := json.Marshal(uri)
	return s.send(`{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{"uri":` + string(quoted) + `}}`)
}

func (s *Subscriber) send(message string) mcp.JSONRPCMessage {
	return s.server.HandleMessage(s.server.WithContext(s.t.Context(), s.session), []byte(message))
}

// Leave ends the session.
func (s *Subscriber) Leave() { s.server.UnregisterSession(s.t.Context(), s.session.SessionID()) }

// Await takes notifications until all the wanted ones have come, in any order.
func (s *Subscriber) Await(wanted ...string) {
	s.t.Helper()
	missing := map[string]bool{}
	for _, uri := range wanted {
		missing[uri] = true
	}
	for expired := time.After(timeout); len(missing) > 0; {
		select {
		case n := <-s.session.ClientNotifications():
			uri, isUpdate := n.Params.AdditionalFields["uri"].(string)
			if !isUpdate {
				uri = ListChanged
			}
			delete(missing, uri)
			s.Heard = append(s.Heard, uri)
		case <-expired:
			s.t.Fatalf("never heard %.300v; heard %.300q", missing, s.Heard[max(0, len(s.Heard)-10):])
		}
	}
}
