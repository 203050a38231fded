package client

import (
	"context"
	"net/http"

	"github.com/mark3labs/mcp-go/server"
)

// Transport names a way to reach a server.
type Transport string

// The transports. AutoTransport asks a URL's server which one it speaks.
const (
	AutoTransport  Transport = ""
	InProcess      Transport = "embedded"
	Stdio          Transport = "stdio"
	SSE            Transport = "sse"
	StreamableHTTP Transport = "http"
)

// Target says where a server is. Exactly one of URL, Command and Embedded is set.
type Target struct {
	Name string

	URL    string
	Header http.Header
	Auth   Authorizer

	Command []string
	Env     []string // KEY=VALUE, added to this process's environment
	Dir     string
	// Terminal answers what the command asks on its terminal. Without it the command has none.
	Terminal Terminal
	// Kill, once closed, ends the command without the time that it otherwise gets to save its work.
	Kill <-chan struct{}

	Embedded *server.MCPServer
	// Release, if set, is called once when the connection is closed.
	Release func()

	Transport Transport
	// Protocol pins a revision. Empty negotiates one.
	Protocol string
}

// Authorizer supplies the credentials of one HTTP server.
type Authorizer interface {
	// Wrap adds stored credentials to requests and refreshes them. It never
	// involves the user: a refusal that needs a login is passed through.
	Wrap(next http.RoundTripper) http.RoundTripper
	// Login obtains credentials that answer the last refusal, with the user's help.
	Login(ctx context.Context, prompt LoginPrompt) error
}

// LoginPrompt is how a login reaches the user.
type LoginPrompt struct {
	// Visit shows the address that the user must open.
	Visit func(address string)
	// Pasted delivers the redirect address when the browser is on another machine.
	Pasted <-chan string
}
