package client

import (
	"context"
	"iter"

	"github.com/mcpview/mcpview/client/internal/live"
	"github.com/mcpview/mcpview/client/resource"
)

// Follow subscribes to a resource, reads it, and reads it again after each change.
func (c *Conn) Follow(ctx context.Context, uri string, options resource.FollowOptions) iter.Seq[resource.Update] {
	return c.hub.Follow(ctx, uri, options)
}

// HasSeen reports whether a resource.Visit would have something to show at once.
func (c *Conn) HasSeen(uri string) bool { return c.hub.Seen(uri) != nil }

// Refresh drops the cached copy of a resource, and makes its followers read it again.
func (c *Conn) Refresh(uri string) {
	c.hub.Refresh(uri)
	c.dialIfDown()
}

// FollowResources lists the resources now, and again after every change.
func (c *Conn) FollowResources(ctx context.Context) iter.Seq[resource.Page[resource.Resource]] {
	return c.hub.FollowResources(ctx, resourceList.followed(c.listResources))
}

// FollowTemplates is FollowResources for resource templates.
func (c *Conn) FollowTemplates(ctx context.Context) iter.Seq[resource.Page[resource.Template]] {
	return live.FollowList(ctx, c.hub, templateList.followed(templateList.fetcher(c, "")))
}

// FollowTools is FollowResources for tools.
func (c *Conn) FollowTools(ctx context.Context) iter.Seq[resource.Page[resource.Tool]] {
	return live.FollowList(ctx, c.hub, toolList.followed(toolList.fetcher(c, "")))
}

// FollowPrompts is FollowResources for prompts.
func (c *Conn) FollowPrompts(ctx context.Context) iter.Seq[resource.Page[resource.Prompt]] {
	return live.FollowList(ctx, c.hub, promptList.followed(promptList.fetcher(c, "")))
}

// Relist makes every followed listing start again.
func (c *Conn) Relist() {
	c.appPages.forget()
	c.hub.Relist()
	c.dialIfDown()
}

// Watch yields the changes to some resources or, with none, to the whole server. Its first event is EventWatching,
// once no change can be missed, unless the server cannot be reached or listed.
func (c *Conn) Watch(ctx context.Context, uris ...string) iter.Seq[resource.Event] {
	return c.hub.Watch(ctx, resourceList.followed(c.listResources), uris)
}
