package client

import (
	"container/list"
	"sync"
	"time"
)

// entryOverhead stands for the bookkeeping of an entry, so that empty ones count too.
const entryOverhead = 512

// cache keeps the readings that are known to be current, least recently used first out.
type cache struct {
	limit int64

	mu sync.Mutex
	// entries is keyed by watchKey, as notifications are.
	entries map[string]*list.Element
	order   list.List
	bytes   int64
	// epoch counts invalidations, so that a read that overlapped one is not kept.
	epoch uint64
}

type cacheEntry struct {
	uri, key string
	fetched
}

// current reports whether the reading is within its time to live, or has had
// a subscription to vouch for it since before it was read.
func (f *fetched) current() bool {
	if f.expires.After(f.reading.At) {
		return time.Now().Before(f.expires)
	}
	return !f.volatile && !f.polled && f.feed != nil && f.feed.ctx.Err() == nil
}

func (c *cache) get(uri string) (fetched, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.entries[watchKey(uri)]
	if element == nil {
		return fetched{}, false
	}
	entry := element.Value.(*cacheEntry)
	if entry.uri != uri || !entry.current() {
		c.remove(entry.key)
		return fetched{}, false
	}
	c.order.MoveToBack(element)
	return entry.fetched, true
}

func (c *cache) now() uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.epoch
}

// put keeps a reading that was asked for at epoch, if it may be kept.
func (c *cache) put(uri string, got fetched, epoch uint64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := watchKey(uri)
	c.remove(key)
	got.cost += entryOverhead
	if epoch != c.epoch || got.asked || got.cost > c.limit || !got.current() {
		return false
	}
	for c.bytes+got.cost > c.limit {
		c.remove(c.order.Front().Value.(*cacheEntry).key)
	}
	if c.entries == nil {
		c.entries = map[string]*list.Element{}
	}
	c.entries[key] = c.order.PushBack(&cacheEntry{uri, key, got})
	c.bytes += got.cost
	return true
}

func (c *cache) drop(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.epoch++
	c.remove(key)
}

// prune forgets a reading that is no longer current.
func (c *cache) prune(uri string) { c.get(uri) }

func (c *cache) remove(key string) {
	if element := c.entries[key]; element != nil {
		c.bytes -= c.order.Remove(element).(*cacheEntry).cost
		delete(c.entries, key)
	}
}

func (c *cache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.epoch++
	c.entries, c.bytes = nil, 0
	c.order.Init()
}

func (c *cache) usage() (entries int, bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.entries), c.bytes
}
