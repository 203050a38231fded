package live

import (
	"context"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/recent"
)

// fetched is the outcome of a read, with what shows that it is still current.
type fetched struct {
	decode.Contents
	// subscription was already announcing the resource's changes when it was read. It may be nil.
	subscription *subscription
}

// timeToLive is what is left of the server's TTL.
func (f *fetched) timeToLive() time.Duration {
	if f.Reading == nil {
		return 0
	}
	return f.TTL - time.Since(f.Reading.At)
}

func (f *fetched) isCurrent() bool {
	if f.TTL > 0 {
		return f.timeToLive() > 0
	}
	return !f.NoCache && !f.ServerPolls && f.subscription != nil && !f.subscription.ended()
}

// Cached returns a resource's contents if they are known to be current, and otherwise nil.
func (h *Hub) Cached(uri string) *resource.Reading {
	got, _ := h.cache.get(uri)
	return got.Reading
}

// Read reads a resource from the server, and caches it if it may be kept.
func (h *Hub) Read(ctx context.Context, s Session, uri string) (*resource.Reading, error) {
	got, err := h.read(ctx, s, uri)
	return got.Reading, err
}

// ClearCache forgets all readings.
func (h *Hub) ClearCache() { h.cache.clear() }

func (h *Hub) read(ctx context.Context, s Session, uri string) (got fetched, err error) {
	generation := h.cache.currentGeneration()
	got.subscription = h.subscriptions.announcing(resource.Topic{URI: uri})
	got.Contents, err = s.Read(ctx, uri)
	if err == nil && s.Context().Err() == nil && h.cache.put(uri, got, generation) {
		h.connection.CountsChanged()
	}
	return got, err
}

// cache keeps the readings that are known to be current.
type cache struct {
	mu sync.Mutex
	// readings is keyed by resource.Canonical, as notifications are.
	readings recent.Cache[string, cacheEntry]
	// generation counts the times that something was dropped, so that a read which overlapped one is not kept.
	generation uint64
}

type cacheEntry struct {
	uri string
	fetched
}

// get also forgets an entry that is no longer current.
func (c *cache) get(uri string) (fetched, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := resource.Canonical(uri)
	entry, found := c.readings.Get(key)
	if !found || entry.uri != uri || !entry.isCurrent() {
		c.readings.Remove(key)
		return fetched{}, false
	}
	return entry.fetched, true
}

func (c *cache) dropIfOutdated(uri string) { c.get(uri) }

func (c *cache) currentGeneration() uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.generation
}

// put reports whether it kept a reading, which was asked for in the given generation.
func (c *cache) put(uri string, got fetched, generation uint64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := resource.Canonical(uri)
	if generation != c.generation || got.Asked || !got.isCurrent() {
		c.readings.Remove(key)
		return false
	}
	return c.readings.Put(key, cacheEntry{uri, got}, got.Size)
}

func (c *cache) drop(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.generation++
	c.readings.Remove(key)
}

func (c *cache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.generation++
	c.readings.Clear()
}

func (c *cache) usage() (entries int, bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.readings.Usage()
}
