package auth

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/resource"
)

// callback is where the browser is sent once the user has answered.
type callback struct {
	address, state string
	server         *http.Server
	answers        chan url.Values
}

// listen serves a loopback address. Without a port, or without an address, it takes any free port.
func listen(address, state string) (*callback, error) {
	parsed, err := url.Parse(cmp.Or(address, "http://127.0.0.1/callback"))
	if err != nil || parsed.Scheme != "http" || !resource.IsLoopback(parsed.Hostname()) {
		return nil, fmt.Errorf(
			"the redirect address %q must be on this machine, like http://127.0.0.1:8976/callback", address,
		)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), "0")))
	if err != nil {
		return nil, fmt.Errorf("cannot wait for the browser: %w", err)
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	parsed.Host = net.JoinHostPort(parsed.Hostname(), port)
	c := &callback{address: parsed.String(), state: state, answers: make(chan url.Values, 1)}
	c.server = &http.Server{Handler: c, ReadHeaderTimeout: requestTimeout}
	go func() { _ = c.server.Serve(listener) }() // until close
	return c, nil
}

func (c *callback) isOurs(answer url.Values) bool {
	return subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(c.state)) == 1
}

// ServeHTTP lets no stray request end the login, and shows nothing that it was sent.
func (c *callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer := r.URL.Query()
	if !c.isOurs(answer) {
		http.Error(w, "This is not the login that mcpview is waiting for.", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Length", fmt.Sprint(len(closingPage)))
	_, _ = io.WriteString(w, closingPage) // the answer counts even if the browser has gone
	_ = http.NewResponseController(w).Flush()
	select {
	case c.answers <- answer:
	default:
	}
}

const closingPage = `<!doctype html><meta name="color-scheme" content="light dark"><title>mcpview</title>
<body style="font:1.1rem system-ui;text-align:center;margin-top:30vh">
<h1>mcpview has your answer</h1><p>Close this tab and go back to the terminal.</p>
`

// maxWait is how long a user has to answer.
const maxWait = 15 * time.Minute

// await returns the redirect's parameters, whether the browser or the user brings them.
func (c *callback) await(ctx context.Context, pasted <-chan string) (url.Values, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, maxWait, errors.New("no answer came from the browser in 15 minutes"))
	defer cancel()
	for {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case answer := <-c.answers:
			return answer, nil
		case text, open := <-pasted:
			if !open {
				pasted = nil
			}
			if strings.TrimSpace(text) == "" {
				continue
			}
			if answer := pastedQuery(text); c.isOurs(answer) {
				return answer, nil
			}
			return nil, fmt.Errorf(
				"what was pasted does not belong to this login; log in again, and paste the whole address that "+
					"starts with %s", c.address,
			)
		}
	}
}

// pastedQuery reads the query of a pasted address. It allows quotes, a fragment and the breaks of a wrapped line.
func pastedQuery(text string) url.Values {
	text = strings.Trim(strings.Join(strings.Fields(text), ""), `"'<>`)
	text, _, _ = strings.Cut(text[strings.IndexByte(text, '?')+1:], "#")
	query, _ := url.ParseQuery(text) // what is malformed is left out
	return query
}

func (c *callback) close() { _ = c.server.Close() }
