package preview

import (
	"container/list"
	"slices"

	"github.com/mcpview/mcpview/client/resource"
)

const (
	// maxHistoryBytes bounds all versions together, apart from the newest two of the document on the screen.
	maxHistoryBytes = 16_000_000
	maxVersions     = 100
	maxDocuments    = 200
)

// record is what is kept of a document: its versions, oldest first, and where the user was in it.
type record struct {
	key      string
	versions []*resource.Reading
	choice   choice
	position position
}

func (r *record) newest() *resource.Reading { return r.versions[len(r.versions)-1] }

// before returns the version that came before another, or nil.
func (r *record) before(version *resource.Reading) *resource.Reading {
	if i := slices.Index(r.versions, version); i > 0 {
		return r.versions[i-1]
	}
	return nil
}

// history holds the records of recent documents.
type history struct {
	recent list.List // of *record, the least recent first
	byKey  map[string]*list.Element
	bytes  int
}

func (h *history) find(key string) *record {
	if element := h.byKey[key]; element != nil {
		return element.Value.(*record)
	}
	return nil
}

func sizeOf(version *resource.Reading) int { return version.Size() + len(version.Structured) }

// add notes a reading as a document's newest version, unless it is the same as that.
func (h *history) add(key string, reading *resource.Reading, shownKey string) *record {
	if h.byKey == nil {
		h.byKey = map[string]*list.Element{}
	}
	if h.byKey[key] == nil {
		h.byKey[key] = h.recent.PushBack(&record{key: key})
	}
	h.recent.MoveToBack(h.byKey[key])
	r := h.find(key)
	if len(r.versions) == 0 || !sameContent(r.newest(), reading) {
		r.versions = append(r.versions, reading)
		h.bytes += sizeOf(reading)
	}
	if len(r.versions) > maxVersions {
		h.dropOldest(r)
	}
	h.trim(shownKey)
	return r
}

func (h *history) dropOldest(r *record) {
	h.bytes -= sizeOf(r.versions[0])
	r.versions = slices.Delete(r.versions, 0, 1)
}

func (h *history) trim(shownKey string) {
	const kept = 2
	limit := maxHistoryBytes
	if shown := h.find(shownKey); shown != nil {
		for _, version := range shown.versions[max(len(shown.versions)-kept, 0):] {
			limit += sizeOf(version)
		}
	}
	for element := h.recent.Front(); element != nil && (h.bytes > limit || h.recent.Len() > maxDocuments); {
		r, next := element.Value.(*record), element.Next()
		forget := h.recent.Len() > maxDocuments && r.key != shownKey
		for len(r.versions) > 0 && (forget || h.bytes > limit && (r.key != shownKey || len(r.versions) > kept)) {
			h.dropOldest(r)
		}
		if forget {
			delete(h.byKey, h.recent.Remove(element).(*record).key)
		}
		element = next
	}
}
