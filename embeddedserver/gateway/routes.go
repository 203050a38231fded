package gateway

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/embeddedserver"
)

// A resource keeps its URI where that leads to it alone. Otherwise its URI names its server: mcp://server/NAME/URI.
// That form is always accepted, so it means the same in every run, whichever servers are up.

// route is where a client's URI leads. The zero value is nowhere.
type route struct {
	server *upstreamServer
	uri    string
}

// rebuild works out what clients see from what the servers have listed. It is called with the lock held.
func (u *Upstream) rebuild() {
	shared := u.assignOwners()
	u.entries, u.templates = nil, nil
	for _, server := range u.servers {
		hide := server.conn.HideCredentials
		server.leaves = make(map[string]bool, len(server.resources.items))
		for _, entry := range server.resources.items {
			server.leaves[entry.URI] = !entry.IsDirectory()
			entry.URI = u.uriFor(server, entry.URI, shared[entry.URI])
			entry.Name, entry.Title = hide(entry.Name), hide(entry.Title)
			entry.Description, entry.MIMEType = hide(entry.Description), hide(entry.MIMEType)
			entry.Raw = embeddedserver.OnlyMeta(server.hideInJSON(entry.Meta()))
			u.entries = append(u.entries, entry)
		}
		for _, t := range server.templates.items {
			if u.withoutSecrets(server, t.URITemplate) != t.URITemplate {
				continue // A client could not fill it in.
			}
			u.templates = append(u.templates, resource.Template{
				URITemplate: u.uriFor(server, t.URITemplate, u.isSharedTemplate(server, t)),
				Name:        hide(t.Name), Title: hide(t.Title), Description: hide(t.Description),
				MIMEType: hide(t.MIMEType),
			})
		}
	}
}

// assignOwners returns the URIs that several servers list. A URI keeps its owner for as long as any server lists it,
// so one that a client has been given never turns into another server's.
func (u *Upstream) assignOwners() (shared map[string]bool) {
	if len(u.servers) == 1 {
		return nil
	}
	before := u.owners
	u.owners, shared = map[string]*upstreamServer{}, map[string]bool{}
	for _, server := range u.servers {
		for i := range server.resources.items {
			uri := server.resources.items[i].URI
			switch {
			case u.owners[uri] != nil:
				shared[uri] = true
			case before[uri] != nil:
				u.owners[uri] = before[uri]
			default:
				u.owners[uri] = server
			}
		}
	}
	return shared
}

// fixedStart is the part of a template before its first variable.
func fixedStart(t resource.Template) string {
	start, _, _ := strings.Cut(t.URITemplate, "{")
	return start
}

// isSharedTemplate reports whether a template of another server, or another provider, might make the same URIs.
func (u *Upstream) isSharedTemplate(server *upstreamServer, t resource.Template) bool {
	start := fixedStart(t)
	overlaps := func(other string) bool { return strings.HasPrefix(start, other) || strings.HasPrefix(other, start) }
	for _, other := range u.servers {
		for _, theirs := range other.templates.items {
			if other != server && overlaps(fixedStart(theirs)) {
				return true
			}
		}
	}
	return slices.ContainsFunc(u.taken, overlaps)
}

func (u *Upstream) withoutSecrets(server *upstreamServer, uri string) string {
	uri = server.conn.HideCredentials(uri)
	if u.keepsSecrets {
		return secrets.Masked(uri)
	}
	return uri
}

// uriFor gives the URI under which clients know a server's. It is called with the lock held.
func (u *Upstream) uriFor(server *upstreamServer, uri string, isShared bool) string {
	if masked := u.withoutSecrets(server, uri); masked != uri {
		if server.standIns[uri] == "" {
			public := standIn(server.conn, masked, func(public string) bool { return server.originals[public] != "" })
			server.standIns[uri], server.originals[public] = public, uri
		}
		return server.standIns[uri]
	}
	isTaken := slices.ContainsFunc(u.taken, func(prefix string) bool { return strings.HasPrefix(uri, prefix) })
	if isShared || isTaken || u.route(uri) != (route{server, uri}) {
		return server.prefix + uri
	}
	return uri
}

// publicURI is uriFor for a URI that came in a reply.
func (u *Upstream) publicURI(server *upstreamServer, uri string) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.uriFor(server, uri, false)
}

// childURI spells a URI beneath a followed one as the client spelt that one.
func (u *Upstream) childURI(followed string, to route, uri string) (string, bool) {
	rest, isBeneath := strings.CutPrefix(uri, to.uri)
	return followed + rest, isBeneath && strings.HasPrefix(rest, "/") && u.withoutSecrets(to.server, uri) == uri
}

// route is called with the lock held.
func (u *Upstream) route(uri string) route {
	for _, server := range u.servers {
		if original, isStandIn := server.originals[uri]; isStandIn {
			return route{server, original}
		}
		if rest, isNamed := strings.CutPrefix(uri, server.prefix); isNamed {
			return route{server, rest}
		}
	}
	if len(u.servers) == 1 {
		return route{u.servers[0], uri}
	}
	if owner := u.owners[uri]; owner != nil {
		return route{owner, uri}
	}
	var best route
	longest := -1
	for _, server := range u.servers {
		for _, t := range server.templates.items {
			if start := fixedStart(t); len(start) > longest && strings.HasPrefix(uri, start) {
				best, longest = route{server, uri}, len(start)
			}
		}
	}
	return best
}

// awaitRoute waits for the first listings only as far as they could change where a URI leads.
func (u *Upstream) awaitRoute(ctx context.Context, uri string) (to route) {
	isStandIn := strings.HasPrefix(uri, serverPrefix) &&
		(strings.Contains(uri, "masked") || strings.Contains(uri, "hidden"))
	u.await(ctx, readWait, func() bool {
		to = u.route(uri)
		if to.server == nil {
			return u.hasResources() && u.hasTemplates()
		}
		return !isStandIn || to.server.resources.hasEnded
	})
	// What fits a template may yet turn out to be listed by another server.
	u.await(ctx, listWait, func() bool {
		to = u.route(uri)
		return len(u.servers) == 1 || to.uri != uri || u.owners[uri] != nil || u.hasResources()
	})
	return to
}

// awaitAnyRoute waits until some server has a URI, or ctx ends.
func (u *Upstream) awaitAnyRoute(ctx context.Context, uri string) route {
	for {
		u.mu.Lock()
		to, changed := u.route(uri), u.changed.Next()
		u.mu.Unlock()
		if to.server != nil || !awaitChange(ctx, changed, time.Time{}) {
			return to
		}
	}
}
