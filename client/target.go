package client

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/internal/session"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/transport"
)

// Target says where a server is. Exactly one of URL, Command and Embedded is set.
type Target struct {
	Name string

	URL    string
	Header http.Header
	Auth   Authorizer
	// TLS, if set, has the authorities to trust and a client certificate.
	TLS *tls.Config
	// Dial, if set, replaces the network.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)

	Command []string
	// Env has KEY=VALUE pairs that are added to this process's environment.
	Env []string
	Dir string
	// Terminal answers what the command asks on its terminal. Without it the command has none.
	Terminal resource.Terminal
	// Kill, once closed, ends the command without the time that it otherwise gets to save its work.
	Kill <-chan struct{}

	Embedded *server.MCPServer
	// Snapshot is set when the embedded server replays a file. Answer then has the first say on each request: it
	// returns the reply, or "" to leave the request to Embedded.
	Snapshot *resource.Snapshot
	Answer   func(ctx context.Context, request []byte) string
	// Path is the folder or file that an embedded server was started on, if any.
	Path string
	// Release, if set, is called once when the connection is closed.
	Release func()

	// Transport pins the transport of a URL.
	Transport transport.Kind
	// Protocol pins a revision. Empty negotiates one.
	Protocol string
	// Roots are the absolute paths of the folders that the server is told it may work in.
	Roots []string
	// LogLevel, if not empty, is the least severe of resource.LogLevels that the server is asked to send.
	LogLevel string
}

// Authorizer supplies the credentials of one HTTP server.
type Authorizer interface {
	// Wrap adds stored credentials to requests and refreshes them. It never involves the user: a refusal that needs
	// a login is passed through.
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

// endpoint chooses the transport of a target. It contacts nothing.
func (t Target) endpoint(options session.Options) (session.Endpoint, error) {
	switch {
	case t.Embedded != nil:
		open := transport.Embedded(t.Embedded, options.Options)
		if t.Answer != nil {
			open = transport.AnsweredBy(t.Answer, open)
		}
		return session.Endpoint{Kind: transport.InProcess, Open: open}, nil
	case len(t.Command) > 0:
		command := transport.CommandOptions{
			Command: t.Command, Env: t.Env, Dir: t.Dir, Terminal: t.Terminal, Kill: t.Kill,
		}
		return session.Endpoint{Kind: transport.Stdio, Open: transport.Command(command, options.Options)}, nil
	case t.URL == "":
		return session.Endpoint{}, errors.New("no URL or command is given")
	}
	remote := transport.HTTPOptions{URL: t.URL, Header: t.Header, UserAgent: "mcpview/" +
		options.Version, TLS: t.TLS, Dial: t.Dial}
	if t.Auth != nil {
		remote.Authorize = t.Auth.Wrap
	}
	pool, err := transport.NewHTTP(remote, options.Options)
	return session.Endpoint{Kind: t.Transport, HTTP: pool}, err
}

// settings lists all that the server is given, for the masker to look through.
func (t Target) settings() []secrets.Setting {
	settings := []secrets.Setting{{Value: t.URL}}
	add := func(name, value string) { settings = append(settings, secrets.Setting{Name: name, Value: value}) }
	addAll := func(fields map[string][]string) {
		for name, values := range fields {
			for _, value := range values {
				add(name, value)
			}
		}
	}
	addAll(t.Header)
	if address, err := url.Parse(t.URL); err == nil {
		addAll(address.Query())
	}
	for _, variable := range t.Env {
		name, value, _ := strings.Cut(variable, "=")
		add(name, value)
	}
	for i, word := range t.Command {
		if name, value, found := strings.Cut(word, "="); found {
			add(name, value)
		} else if i > 0 && strings.HasPrefix(t.Command[i-1], "--") {
			add(t.Command[i-1], word)
		}
		add("", word)
	}
	return settings
}
