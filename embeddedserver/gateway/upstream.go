package gateway

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mask"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/embeddedserver"
)

// Upstream serves the resources and templates of whole servers. It follows their listings in the background, so a
// listing waits for none of them once they have started. routes.go says which server a URI leads to.
type Upstream struct {
	// taken are the prefixes of the server's other providers.
	taken []string
	// keepsSecrets is set if the server masks.
	keepsSecrets bool

	ctx       context.Context
	stop      context.CancelFunc
	started   time.Time
	notifier  embeddedserver.Notifier
	followers followers

	// mu guards the rest, and what the servers have listed.
	mu      sync.Mutex
	servers []*upstreamServer
	// entries and templates are as clients see them. They are replaced, never changed.
	entries   []resource.Resource
	templates []resource.Template
	// owners has the server that each listed URI leads to, if there are several.
	owners  map[string]*upstreamServer
	changed signal.Broadcast
}

type upstreamServer struct {
	conn   *client.Conn
	prefix string

	resources listing[resource.Resource]
	templates listing[resource.Template]
	// leaves has the listed URIs that are not directories.
	leaves map[string]bool
	// standIns has a URI for each that holds a secret, and originals the way back.
	standIns, originals map[string]string
}

// listing is the last one of its kind that a server gave.
type listing[T any] struct {
	items    []T
	hasEnded bool
	err      error
}

// NewUpstream serves the connections once it is given to a server. taken has the prefixes of its other providers.
func NewUpstream(taken []string, conns ...*client.Conn) *Upstream {
	u := &Upstream{taken: taken, started: time.Now()}
	u.ctx, u.stop = context.WithCancel(context.Background())
	for _, conn := range conns {
		u.servers = append(u.servers, &upstreamServer{
			conn: conn, prefix: prefixOf(conn), standIns: map[string]string{}, originals: map[string]string{},
		})
	}
	return u
}

// KeepSecrets implements embeddedserver.SecretKeeper.
func (u *Upstream) KeepSecrets() { u.keepsSecrets = true }

// Attach implements embeddedserver.Watcher.
func (u *Upstream) Attach(notifier embeddedserver.Notifier) {
	u.notifier = notifier
	for _, server := range u.servers {
		go keepListed(u, &server.resources, followResources(u.ctx, server.conn), notifier.Warn)
		go keepListed(u, &server.templates, resource.WholeListings(server.conn.FollowTemplates(u.ctx)), func(error) {})
	}
}

// Close stops following the listings.
func (u *Upstream) Close() error {
	u.stop()
	return nil
}

// followResources yields whole listings. They have the children of directories too, since few clients ask for those.
func followResources(ctx context.Context, conn *client.Conn) iter.Seq[resource.Page[resource.Resource]] {
	return func(yield func(resource.Page[resource.Resource]) bool) {
		for whole := range resource.WholeListings(conn.FollowResources(ctx)) {
			children, err := workspace.Children(ctx, conn, whole.Items)
			whole.Items, whole.Gap = append(slices.Clip(whole.Items), children...), errors.Join(whole.Gap, err)
			if !yield(whole) {
				return
			}
		}
	}
}

func keepListed[T comparable](u *Upstream, kept *listing[T], wholes iter.Seq[resource.Page[T]], warn func(error)) {
	defer crash.Guard()
	for whole := range wholes {
		if u.ctx.Err() != nil {
			continue
		}
		err := errors.Join(whole.Err, whole.Gap)
		if err != nil && kept.err == nil {
			warn(err)
		}
		u.mu.Lock()
		// A client that asked before the first listing ended has waited for it, unless that took too long.
		isNews := !slices.Equal(kept.items, whole.Items) && (kept.hasEnded || time.Since(u.started) >= listWait)
		*kept = listing[T]{whole.Items, true, err}
		u.rebuild()
		u.changed.Notify()
		u.mu.Unlock()
		if isNews {
			u.notifier.ListChanged()
		}
	}
}

// await waits until isEnough holds, which is called with the lock held. It waits for a slow server only so long
// after the start, and then only if there is something else to serve.
func (u *Upstream) await(ctx context.Context, limit time.Duration, isEnough func() bool) {
	for {
		u.mu.Lock()
		isDone, changed, deadline := isEnough(), u.changed.Next(), u.started.Add(limit)
		if len(u.taken) == 0 && !slices.ContainsFunc(u.servers, (*upstreamServer).isListed) {
			deadline = time.Time{}
		}
		u.mu.Unlock()
		if isDone || !awaitChange(ctx, changed, deadline) {
			return
		}
	}
}

func (s *upstreamServer) isListed() bool { return s.resources.hasEnded && s.resources.err == nil }

func (u *Upstream) hasResources() bool {
	return !slices.ContainsFunc(u.servers, func(s *upstreamServer) bool { return !s.resources.hasEnded })
}

func (u *Upstream) hasTemplates() bool {
	return !slices.ContainsFunc(u.servers, func(s *upstreamServer) bool { return !s.templates.hasEnded })
}

// Prefixes implements embeddedserver.Provider.
func (u *Upstream) Prefixes() []string { return []string{""} }

// List implements embeddedserver.Provider.
func (u *Upstream) List(ctx context.Context, cursor string) ([]resource.Resource, string, error) {
	u.await(ctx, listWait, u.hasResources)
	u.mu.Lock()
	defer u.mu.Unlock()
	entries, next, err := pageOf(u.entries, cursor)
	if err != nil || next != "" {
		return entries, next, err
	}
	var problems []error
	for _, server := range u.servers {
		if !server.resources.hasEnded {
			problems = append(problems, stillStarting(server.conn))
		} else if server.resources.err != nil {
			problems = append(problems, listingProblem(server.conn, server.resources.err))
		}
	}
	return entries, "", errors.Join(problems...)
}

// ForwardedTemplates implements embeddedserver.Forwarder.
func (u *Upstream) ForwardedTemplates(ctx context.Context) []resource.Template {
	u.await(ctx, listWait, u.hasTemplates)
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.templates
}

// Complete implements embeddedserver.Completer.
func (u *Upstream) Complete(ctx context.Context, request resource.Completion) ([]string, error) {
	to := u.awaitRoute(ctx, request.Template)
	// The id of a row in another mcpview's database may be a token, and nothing here says whether it is.
	mayBeSecret := secrets.IsSecretColumn(request.Argument) ||
		request.Argument == "id" && strings.Contains(to.uri, resource.DatabasePrefix)
	if to.server == nil || u.keepsSecrets && mayBeSecret {
		return nil, nil
	}
	conn := to.server.conn
	request.Template = to.uri
	values, err := conn.Complete(ctx, request)
	if err != nil {
		return nil, forward(conn, err)
	}
	return slices.DeleteFunc(values, func(value string) bool { return conn.HideCredentials(value) != value }), nil
}

// Read implements embeddedserver.Provider.
func (u *Upstream) Read(ctx context.Context, uri string) (embeddedserver.Content, error) {
	to := u.awaitRoute(ctx, uri)
	if to.server == nil {
		return embeddedserver.Content{}, embeddedserver.NotFound(
			"no server lists it or has a template for it; %sNAME/URI asks one by name", serverPrefix)
	}
	if u.keepsSecrets && mayFilterBySecret(to.uri) {
		return embeddedserver.Content{}, fmt.Errorf("%w: a masked column cannot choose rows", resource.ErrWithheld)
	}
	reading, err := to.server.conn.Read(ctx, to.uri)
	if err != nil {
		return embeddedserver.Content{}, forward(to.server.conn, err)
	}
	if len(reading.Parts) == 0 {
		return embeddedserver.Content{}, nil
	}
	parts := make([]embeddedserver.Content, len(reading.Parts))
	for i, part := range reading.Parts {
		parts[i] = u.contentOf(to, part)
	}
	parts[0].More = parts[1:]
	return parts[0], nil
}

// mayFilterBySecret is for the database of another mcpview, which may not mask. Its columns are not known here, so
// any name counts that may be a secret's.
func mayFilterBySecret(uri string) bool {
	table, query, _ := strings.Cut(uri, "?")
	return strings.Contains(table, resource.DatabasePrefix) &&
		slices.ContainsFunc(strings.Split(query, "&"), func(filter string) bool {
			name, _, _ := strings.Cut(resource.Canonical(filter), "=")
			return secrets.IsSecretName(name) || secrets.MayBeValueOfPair(name)
		})
}

func (u *Upstream) contentOf(from route, part resource.Part) embeddedserver.Content {
	conn := from.server.conn
	found := embeddedserver.Content{MIMEType: conn.HideCredentials(part.MIMEType), Binary: part.Blob}
	if len(part.Meta) > 0 {
		found.Meta, found.OtherMeta = u.splitMeta(from.server, part.Meta)
	}
	if part.URI != "" && part.URI != from.uri {
		found.URI = u.publicURI(from.server, part.URI)
	}
	setData(&found, conn, part.Data)
	if found.Meta.Masked != nil && found.OtherMeta != nil {
		found.OtherMeta = mask.Meta(found.OtherMeta)
	}
	return found
}

// splitMeta parts the members that the server must be able to correct from the others.
func (u *Upstream) splitMeta(server *upstreamServer, raw jsontext.Value) (resource.Meta, jsontext.Value) {
	raw = server.hideInJSON(raw)
	all := resource.ParseMeta(raw)
	meta := resource.Meta{File: all.File, Masked: all.Masked, Links: all.Links}
	if all.Next != "" {
		meta.Next = u.publicURI(server, all.Next)
	}
	for i := range meta.Links {
		meta.Links[i].URITemplate = u.publicURI(server, meta.Links[i].URITemplate)
	}
	return meta, raw
}

// hideInJSON returns nil if hiding a credential has broken the JSON.
func (s *upstreamServer) hideInJSON(raw jsontext.Value) jsontext.Value {
	if hidden := jsontext.Value(s.conn.HideCredentials(string(raw))); hidden.IsValid() {
		return hidden
	}
	return nil
}

// Roots implements embeddedserver.Watcher.
func (u *Upstream) Roots() []string { return nil }

// Watch implements embeddedserver.Watcher.
func (u *Upstream) Watch(ctx context.Context, uri string) embeddedserver.Watch {
	watch := u.followers.watch(ctx, uri, u.notifier, u.follow)
	watch.Tree = true // A server may announce what lies beneath a subscribed URI.
	return watch
}

func (u *Upstream) follow(ctx context.Context, f *follower) {
	to := u.awaitRoute(ctx, f.uri)
	if to.server == nil {
		f.report()
		to = u.awaitAnyRoute(ctx, f.uri)
	}
	if to.server == nil {
		return
	}
	u.mu.Lock()
	isLeaf := to.server.leaves[to.uri]
	u.mu.Unlock()
	if isLeaf {
		followLeaf(ctx, f, to)
	} else {
		u.followTree(ctx, f, to)
	}
}

// followLeaf is cheap enough for a client that subscribes to all that is listed.
func followLeaf(ctx context.Context, f *follower, to route) {
	var last *resource.Update
	for update := range to.server.conn.Follow(ctx, to.uri, resource.FollowOptions{Background: true}) {
		if last == nil || update.Reading != last.Reading || (update.Err == nil) != (last.Err == nil) {
			f.report()
		}
		last = &update
	}
}

// followTree also passes on what the server announces beneath a URI.
func (u *Upstream) followTree(ctx context.Context, f *follower, to route) {
	for event := range to.server.conn.Watch(ctx, to.uri) {
		switch {
		case event.Kind == resource.EventDisconnected || event.Kind == resource.EventConnected:
		case event.URI == to.uri || event.URI == "":
			f.report()
		default:
			if child, ok := u.childURI(f.uri, to, event.URI); ok {
				u.notifier.Updated(child)
			} else {
				f.report()
			}
		}
	}
}
