// Package gateway has the providers that serve what other servers have.
//
//   - Upstream serves whole servers, and leaves masking to embeddedserver.Options.Mask.
//   - Selection serves the items of a context and nothing else, converted and masked by package bundle.
//   - Saved is a Selection that follows its files.
//
// None of them closes a connection, forwards a tool, or lets a client see what a server was given to log in with.
package gateway

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/mcpview/mcpview/client/mask"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
)

const (
	// listWait is how long a listing waits for a server that is slower than the others. Clients are told when it comes.
	listWait = 3 * time.Second
	// readWait is the same for a read of a URI that only such a server can have.
	readWait = 15 * time.Second
	pageSize = 2000
	// serverPrefix starts the URIs that name their server: mcp://server/NAME/URI.
	serverPrefix = "mcp://server/"
)

// hideCredentials hides what mcpview gave a server, which may be nil.
func hideCredentials(server resource.Server, text string) string {
	if conn, ok := server.(interface{ HideCredentials(string) string }); ok {
		return conn.HideCredentials(text)
	}
	return text
}

// publicName is a server's name as clients may see it.
func publicName(server resource.Server) string {
	if server == nil {
		return "mcpview"
	}
	return secrets.Masked(hideCredentials(server, server.Name()))
}

// prefixOf starts the URIs that name this server.
func prefixOf(server resource.Server) string {
	return serverPrefix + url.PathEscape(publicName(server)) + "/"
}

// standIn makes a URI for one whose secrets have been masked. A number tells apart those that have become the same.
func standIn(server resource.Server, masked string, isTaken func(string) bool) string {
	base := prefixOf(server) + mask.EscapeURI(masked)
	uri := base
	for n := 2; isTaken(uri); n++ {
		uri = base + "~" + strconv.Itoa(n)
	}
	return uri
}

// forwardedError has the kind of an upstream error, and words that are fit for a client.
type forwardedError struct {
	text  string
	cause error
}

func (e forwardedError) Error() string { return e.text }
func (e forwardedError) Unwrap() error { return e.cause }

// forward words an error for a client.
func forward(server resource.Server, err error) error {
	reason := secrets.Masker{}.Mask(hideCredentials(server, resource.PublicReason(err, "it cannot be reached")))
	return forwardedError{publicName(server) + ": " + reason, err}
}

// listingProblem is forward with no cause, since advice that is made from a cause may quote it.
func listingProblem(server resource.Server, err error) error {
	return errors.New(forward(server, err).Error())
}

func stillStarting(server resource.Server) error {
	return fmt.Errorf("%s: it has not answered yet", publicName(server))
}

// pageOf cuts a page out of a listing. The cursor is an offset.
func pageOf(entries []resource.Resource, cursor string) (page []resource.Resource, next string, err error) {
	offset, err := strconv.ParseUint("0"+cursor, 10, 31)
	if err != nil {
		return nil, "", errors.New("the cursor is not valid")
	}
	start := min(int(offset), len(entries))
	end := min(start+pageSize, len(entries))
	if end < len(entries) {
		next = strconv.Itoa(end)
	}
	return entries[start:end:end], next, nil
}

// awaitChange waits for changed, and reports whether it came before the deadline. The zero deadline is none.
func awaitChange(ctx context.Context, changed <-chan struct{}, deadline time.Time) bool {
	var expired <-chan time.Time
	if !deadline.IsZero() {
		expired = time.After(time.Until(deadline))
	}
	select {
	case <-changed:
		return true
	case <-expired:
	case <-ctx.Done():
	}
	return false
}
