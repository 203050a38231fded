package live

import (
	"container/list"
	"context"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/resource"
)

// entryOverhead stands for the bookkeeping of an entry, so that empty readings count too.
const entryOverhead = 512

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

// cache keeps the readings that are known to be current. The least recently used goes first.
type cache struct {
	limit int64

	mu sync.Mutex
	// entries is keyed by resource.Canonical, as notifications are.
	entries map[string]*list.Element
	order   list.List
	bytes   int64
	// generation counts the times that something was dropped, so that a read which overlapped one is not kept.
	generation uint64
}

type cacheEntry struct {
	uri, key string
	cost     int64
	fetched
}

// get also forgets an entry that is no longer current.
func (c *cache) get(uri string) (fetched, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.entries[resource.Canonical(uri)]
	if element == nil {
		return fetched{}, false
	}
	entry := element.Value.(*cacheEntry)
	if entry.uri != uri || !entry.isCurrent() {
		c.remove(entry.key)
		return fetched{}, false
	}
	c.order.MoveToBack(element)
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
	key, cost := resource.Canonical(uri), int64(got.Size+entryOverhead)
	c.remove(key)
	if generation != c.generation || got.Asked || cost > c.limit || !got.isCurrent() {
		return false
	}
	for c.bytes+cost > c.limit {
		c.remove(c.order.Front().Value.(*cacheEntry).key)
	}
	if c.entries == nil {
		c.entries = map[string]*list.Element{}
	}
	c.entries[key] = c.order.PushBack(&cacheEntry{uri, key, cost, got})
	c.bytes += cost
	return true
}

func (c *cache) drop(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.generation++
	c.remove(key)
}

func (c *cache) remove(key string) {
	if element := c.entries[key]; element != nil {
		c.bytes -= c.order.Remove(element).(*cacheEntry).cost
		delete(c.entries, key)
	}
}

func (c *cache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.generation++
	c.entries, c.bytes = nil, 0
	c.order.Init()
}

func (c *cache) usage() (entries int, bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.entries), c.bytes
}
