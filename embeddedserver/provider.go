// Package embeddedserver is an MCP resource server. Providers supply the
// resources; the server routes to them by URI prefix, pages their listings and
// tells each client about the changes that it subscribed to.
package embeddedserver

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/server"
)

// Provider is a source of resources. Its methods are called concurrently. It may
// also be a Templater, a Watcher, a Withholder, a Tooler or an io.Closer.
type Provider interface {
	// Prefixes are the beginnings of the URIs that it answers for. The longest match wins.
	Prefixes() []string
	// List returns the page at cursor ("" for the first) and the next cursor (""
	// after the last). A cursor must make sense to another process with the same data.
	List(ctx context.Context, cursor string) (entries []Entry, next string, err error)
	// Read returns one resource. Errors wrap one of this package's Err values.
	Read(ctx context.Context, uri string) (Content, error)
}

// Templater is a Provider with resources that are reached by URI templates.
type Templater interface {
	Templates() []Template
}

// Watcher is a Provider whose resources change.
type Watcher interface {
	// Attach is called once, before any request.
	Attach(Notifier)
	// Watch makes sure that every change of uri after its return is reported, until
	// ctx ends. The resource need not exist yet.
	Watch(ctx context.Context, uri string) Watch
	// Roots are URIs whose subscriptions together cover all that it lists.
	Roots() []string
}

// Withholder is a Provider that leaves credentials out of its listing.
type Withholder interface {
	// Withheld is called at the end of a listing. A folder's URI ends in a slash.
	// reported is false if clients are not to be told.
	Withheld() (uris []string, reported bool)
}

// Tooler is a Provider that also offers tools.
type Tooler interface {
	Tools() []server.ServerTool
}

// Notifier is how a provider reports changes. Its methods never block on a client.
type Notifier interface {
	// Updated reports that resources were written, created or deleted.
	Updated(uris ...string)
	// ListChanged reports that resources came or went.
	ListChanged()
	// EntriesChanged reports that only listed details, such as sizes, are out of date.
	EntriesChanged()
	// Warn tells the operator about a problem that no request will report.
	Warn(error)
}

// Watch describes how one subscription is served.
type Watch struct {
	// Topic is the URI that the provider reports, when the subscribed one is an alias.
	Topic string
	// Tree extends the subscription to every URI beneath the topic.
	Tree bool
	// Polling says that changes are found by looking from time to time.
	Polling bool
}

// UnknownSize is the Size of an entry that would have to be read to be measured.
const UnknownSize = -1

// Entry is one line of a listing.
type Entry struct {
	URI, Name, Description, MIMEType string
	Size                             int64
	Modified                         time.Time
	Schema                           jsontext.Value
}

// Content is a resource as read. All but Data and MIMEType are optional.
type Content struct {
	// Data must never be modified afterwards: it is handed on without a copy.
	Data     []byte
	MIMEType string
	// Binary sends Data as a blob even if it looks like text.
	Binary bool

	Schema           jsontext.Value
	Version          int64
	Tags             []string
	Created, Updated time.Time
	// Polling is as in Watch.
	Polling bool
	// Extra holds the provider's own _meta keys.
	Extra map[string]any
}

// Template is a family of resources.
type Template struct {
	URITemplate, Name, Description, MIMEType string
	// Complete, if set, suggests values of one variable.
	Complete func(ctx context.Context, request Completion) ([]string, error)
}

// Completion asks for the values of Variable that start with Typed.
type Completion struct {
	Variable, Typed string
	// Known holds the template's other variables, as far as they are chosen.
	Known map[string]string
}

// Among returns the values that start with what was typed, in any letter case.
func (c Completion) Among(values []string) (matching []string) {
	typed := strings.ToLower(c.Typed)
	for _, value := range values {
		if strings.HasPrefix(strings.ToLower(value), typed) {
			matching = append(matching, value)
		}
	}
	return matching
}

// EscapePath percent-encodes the segments of a path and keeps its slashes.
func EscapePath(path string) string {
	return strings.ReplaceAll(url.PathEscape(path), "%2F", "/")
}
