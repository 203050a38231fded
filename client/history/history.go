// Package history keeps past versions of resources in bounded memory, for the preview and for watch --diff.
//
// A version is a *resource.Reading, which is never changed, so a version can be told by its pointer. When a limit
// is passed, the oldest versions of the key that was added to longest ago go first.
package history

import (
	"container/list"
	"slices"
	"time"
	"unsafe"

	"github.com/mcpview/mcpview/client/resource"
)

// Limits bound a History. Each must be above 0.
type Limits struct {
	// Bytes bounds all versions together, apart from those that Pin protects.
	Bytes int
	// Versions bounds the versions of one key, and Keys the number of keys.
	Versions, Keys int
}

// pinnedVersions is enough for a diff.
const pinnedVersions = 2

// saveTime is how long a file may be empty while it is saved in place.
const saveTime = time.Second

// History holds versions by a key of the caller's choice. It is not safe for concurrent use.
type History struct {
	limits Limits
	recent list.List // of *entry, the least recent first
	byKey  map[string]*list.Element
	bytes  int
	pinned string
}

// entry has at least one version. The oldest is first.
type entry struct {
	key      string
	versions []*resource.Reading
	bytes    int
}

// New returns an empty History.
func New(limits Limits) *History {
	return &History{limits: limits, byKey: map[string]*list.Element{}}
}

// Pin keeps the newest two versions of a key however large they are, until another key is pinned.
func (h *History) Pin(key string) { h.pinned = key }

// Bytes is the size of all that is kept.
func (h *History) Bytes() int { return h.bytes }

// Versions returns a key's versions, oldest first. The slice must not be changed, and is valid until the next Add.
func (h *History) Versions(key string) []*resource.Reading {
	if element := h.byKey[key]; element != nil {
		return element.Value.(*entry).versions
	}
	return nil
}

// Newest returns a key's newest version, or nil.
func (h *History) Newest(key string) *resource.Reading {
	if versions := h.Versions(key); len(versions) > 0 {
		return versions[len(versions)-1]
	}
	return nil
}

// Before returns the version that came before another, or nil.
func (h *History) Before(key string, version *resource.Reading) *resource.Reading {
	versions := h.Versions(key)
	if i := slices.Index(versions, version); i > 0 {
		return versions[i-1]
	}
	return nil
}

// Add makes a reading a key's newest version, unless the newest has the same content. An empty version that
// is replaced at once is dropped, since it was only a file in the middle of being saved.
func (h *History) Add(key string, reading *resource.Reading) {
	if h.byKey[key] == nil {
		h.byKey[key] = h.recent.PushBack(&entry{key: key})
	}
	h.recent.MoveToBack(h.byKey[key])
	e := h.byKey[key].Value.(*entry)
	if isHalfSaved(h.Newest(key), reading) {
		e.versions = e.versions[:len(e.versions)-1]
	}
	if !h.Newest(key).SameContent(reading) {
		e.versions = append(e.versions, reading)
	}
	h.recount(e)
	if len(e.versions) > h.limits.Versions {
		h.dropOldest(e)
	}
	h.trim()
}

func isHalfSaved(version, next *resource.Reading) bool {
	return version != nil && sizeOf(version) == 0 && sizeOf(next) > 0 && next.At.Sub(version.At) < saveTime
}

// Remove forgets a key.
func (h *History) Remove(key string) {
	for h.byKey[key] != nil {
		h.dropOldest(h.byKey[key].Value.(*entry))
	}
}

func sizeOf(version *resource.Reading) int { return version.Size() + len(version.Structured) }

// recount follows each change to an entry's versions.
func (h *History) recount(e *entry) {
	h.bytes, e.bytes = h.bytes-e.bytes, 0
	for i, version := range e.versions {
		if i+1 == len(e.versions) || !isHeldBy(version, e.versions[i+1]) {
			e.bytes += sizeOf(version)
		}
	}
	h.bytes += e.bytes
}

// isHeldBy reports whether a version is only the start of the next one's memory, as those of a growing log are.
func isHeldBy(version, next *resource.Reading) bool {
	if len(version.Parts) != 1 || len(next.Parts) != 1 {
		return false
	}
	start, whole := version.Parts[0].Data, next.Parts[0].Data
	return len(start) < len(whole) && unsafe.StringData(start) == unsafe.StringData(whole)
}

func (h *History) dropOldest(e *entry) {
	e.versions = slices.Delete(e.versions, 0, 1)
	h.recount(e)
	if len(e.versions) == 0 {
		h.recent.Remove(h.byKey[e.key])
		delete(h.byKey, e.key)
	}
}

// trim drops versions until the limits on bytes and keys hold.
func (h *History) trim() {
	maxBytes, pinned := h.limits.Bytes, h.Versions(h.pinned)
	for _, version := range pinned[max(len(pinned)-pinnedVersions, 0):] {
		maxBytes += sizeOf(version)
	}
	element := h.recent.Front()
	for element != nil && (h.bytes > maxBytes || h.recent.Len() > h.limits.Keys) {
		e := element.Value.(*entry)
		if e.key == h.pinned && (len(e.versions) <= pinnedVersions || h.bytes <= maxBytes) {
			element = element.Next()
			continue
		}
		if len(e.versions) == 1 {
			element = element.Next() // the entry is about to leave the list
		}
		h.dropOldest(e)
	}
}
