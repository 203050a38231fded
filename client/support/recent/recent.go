// Package recent keeps values up to a limit in bytes. The least recently used goes first.
package recent

import "container/list"

// entryOverhead stands for the bookkeeping of an entry, so that empty values count too.
const entryOverhead = 512

// Cache is ready once it has a Limit. Its owner does the locking.
type Cache[K comparable, V any] struct {
	Limit int64

	entries map[K]*list.Element
	order   list.List
	bytes   int64
}

type entry[K comparable, V any] struct {
	key   K
	cost  int64
	value V
}

// Get counts as a use of the value.
func (c *Cache[K, V]) Get(key K) (value V, found bool) {
	element := c.entries[key]
	if element == nil {
		return value, false
	}
	c.order.MoveToBack(element)
	return element.Value.(*entry[K, V]).value, true
}

// Put replaces a key's value. It reports whether the new one was small enough to keep.
func (c *Cache[K, V]) Put(key K, value V, size int) bool {
	c.Remove(key)
	cost := int64(size + entryOverhead)
	if cost > c.Limit {
		return false
	}
	for c.bytes+cost > c.Limit {
		c.Remove(c.order.Front().Value.(*entry[K, V]).key)
	}
	if c.entries == nil {
		c.entries = map[K]*list.Element{}
	}
	c.entries[key] = c.order.PushBack(&entry[K, V]{key, cost, value})
	c.bytes += cost
	return true
}

// Remove forgets a key, which need not be there.
func (c *Cache[K, V]) Remove(key K) {
	if element := c.entries[key]; element != nil {
		c.bytes -= c.order.Remove(element).(*entry[K, V]).cost
		delete(c.entries, key)
	}
}

// Clear forgets all keys.
func (c *Cache[K, V]) Clear() {
	c.entries, c.bytes = nil, 0
	c.order.Init()
}

// Usage says how much is kept.
func (c *Cache[K, V]) Usage() (entries int, bytes int64) { return len(c.entries), c.bytes }
