package live

import "container/list"

// entryOverhead stands for the bookkeeping of an entry, so that empty readings count too.
const entryOverhead = 512

// recent keeps values up to a limit in bytes. The least recently used goes first. Its owner does the locking.
type recent[T any] struct {
	limit   int64
	entries map[string]*list.Element
	order   list.List
	bytes   int64
}

type recentEntry[T any] struct {
	key   string
	cost  int64
	value T
}

func (r *recent[T]) get(key string) (value T, found bool) {
	element := r.entries[key]
	if element == nil {
		return value, false
	}
	r.order.MoveToBack(element)
	return element.Value.(*recentEntry[T]).value, true
}

// put replaces a key's value. It reports whether the new one was small enough to keep.
func (r *recent[T]) put(key string, value T, size int) bool {
	r.remove(key)
	cost := int64(size + entryOverhead)
	if cost > r.limit {
		return false
	}
	for r.bytes+cost > r.limit {
		r.remove(r.order.Front().Value.(*recentEntry[T]).key)
	}
	if r.entries == nil {
		r.entries = map[string]*list.Element{}
	}
	r.entries[key] = r.order.PushBack(&recentEntry[T]{key, cost, value})
	r.bytes += cost
	return true
}

func (r *recent[T]) remove(key string) {
	if element := r.entries[key]; element != nil {
		r.bytes -= r.order.Remove(element).(*recentEntry[T]).cost
		delete(r.entries, key)
	}
}

func (r *recent[T]) clear() {
	r.entries, r.bytes = nil, 0
	r.order.Init()
}
