// Package embeddedserver is an MCP resource server. Providers supply the
// resources; the server routes to them by URI prefix, pages their listings and
// tells each client about the changes that it subscribed to.
package embeddedserver

import (
	"context"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/bulk"
)

// Provider is a source of resources. Its methods are called concurrently. It may
// also be a Templater, a Completer, a Watcher, a Withholder, a Tooler, a Forwarder, a SecretKeeper, a QuickReader or
// an io.Closer.
type Provider interface {
	// Prefixes are the beginnings of the URIs that it answers for. The longest match wins, and "" takes the rest.
	Prefixes() []string
	// List returns the page at cursor ("" for the first) and the next cursor (""
	// after the last). A cursor must make sense to another process with the same data.
	List(ctx context.Context, cursor string) (entries []resource.Resource, next string, err error)
	// Read returns one resource. An error comes from NotFound, or wraps a kind that resource.RefusalFor knows.
	Read(ctx context.Context, uri string) (Content, error)
}

// Templater is a Provider with resources that are reached by URI templates.
type Templater interface {
	Templates() []resource.Template
}

// Forwarder is a Provider that asks other servers. Its reads do not wait for their turn, since a slow server
// would hold up all others.
type Forwarder interface {
	// ForwardedTemplates is asked at each request, since they change.
	ForwardedTemplates(ctx context.Context) []resource.Template
}

// Completer is a Templater or a Forwarder that suggests values for the variables of its templates.
type Completer interface {
	Complete(ctx context.Context, request resource.Completion) ([]string, error)
}

// Watcher is a Provider whose resources change.
type Watcher interface {
	// Attach is called once, before any request.
	Attach(Notifier)
	// Watch makes sure that every change of uri after its return is reported, until
	// ctx ends. The resource need not exist yet.
	Watch(ctx context.Context, uri string) Watch
	// Roots are URIs whose subscriptions together cover all that it lists, or nil if there are none such.
	Roots() []string
}

// Withholder is a Provider that leaves credentials out of its listing.
type Withholder interface {
	// Withheld is called at the end of a listing. A folder's URI ends in a slash.
	// reported is false if clients are not to be told.
	Withheld() (uris []string, reported bool)
}

// SecretKeeper is a Provider that could give a secret away by more than content, which is all that the server masks:
// in a URI, in a completion, or by confirming a guess.
type SecretKeeper interface {
	// KeepSecrets is called before Attach and any request, if the server has Options.Mask.
	KeepSecrets()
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
	// Ready, if not nil, is closed once changes are noticed. The subscription is confirmed then, or after WatchWait.
	Ready <-chan struct{}
}

// WatchWait is how long a subscription waits for a Watch to be ready. A Watcher that takes longer reports a change,
// since it may have missed one.
const WatchWait = 500 * time.Millisecond

// Content is a resource as read. It differs from a resource.Part in that nothing has been copied or encoded yet.
type Content struct {
	// Data must never be modified afterwards: it is handed on without a copy.
	Data     []byte
	MIMEType string
	// Binary sends Data as a blob even if it looks like text.
	Binary bool
	// Summary is optional. It saves going through Data again.
	Summary *Summary
	// Meta is optional. The server adds the hash.
	Meta resource.Meta
	// OtherMeta is an object with more members for _meta.
	OtherMeta jsontext.Value
	// URI is that of this part, if it is not the one that was asked for.
	URI string
	// FirstLine is the number that the first line of Data has in its source, or 0 if that is not known.
	FirstLine int
	// MetadataOf is the URI of a file, if Data is that file's resource.FileInfo.
	MetadataOf string
	// More has the parts that follow this one.
	More []Content
}

// IsText reports whether the content is sent as text.
func (c *Content) IsText() bool { return !c.Binary && IsText(c.Data) }

func (c *Content) asPart() resource.Part {
	return resource.Part{URI: c.URI, MIMEType: c.MIMEType, Data: bulk.String(c.Data), Blob: !c.IsText()}
}

// StartingWith returns the values that start with what was typed, in any letter case.
func StartingWith(typed string, values []string) (matching []string) {
	typed = strings.ToLower(typed)
	for _, value := range values {
		if strings.HasPrefix(strings.ToLower(value), typed) {
			matching = append(matching, value)
		}
	}
	return matching
}
