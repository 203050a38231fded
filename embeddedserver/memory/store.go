// Package memory serves values that live in the process, at mcp://memory/{namespace}/{key}.
//
// A store is bounded, evicts nothing, and keeps its old value when it refuses a new one.
package memory

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/support/natural"
	"github.com/mcpview/mcpview/embeddedserver"
)

// The bounds of a store.
const (
	defaultCapacity = 64 << 20
	maxItems        = 10_000
	maxName         = 512
)

const root = "mcp://memory"

// errFull is returned by a Set that would pass the store's bounds. Nothing is evicted.
var errFull = errors.New("the memory store is full")

// Item is one value. A slash in Key makes a folder.
type Item struct {
	Namespace, Key string
	Data           []byte
	// MIMEType, Description, Tags and Schema stay as they were when an item is set again without them.
	MIMEType, Description string
	Tags                  []string
	// Schema is a JSON Schema that Data must satisfy.
	Schema jsontext.Value
}

type stored struct {
	Item
	uri              string
	version          int64
	created, updated time.Time
}

// Store holds items and is their provider. It is safe for concurrent use.
type Store struct {
	capacity int

	mu       sync.RWMutex
	items    []*stored // by URI; an element is replaced, never modified
	used     int
	notifier embeddedserver.Notifier
}

// New returns a store of capacity bytes, or of 64 MiB for zero.
func New(capacity int) *Store { return &Store{capacity: cmp.Or(capacity, defaultCapacity)} }

// URI is the address of an item.
func URI(namespace, key string) string {
	return root + "/" + url.PathEscape(namespace) + "/" + resource.EscapePath(key)
}

// Set creates or replaces an item, and keeps a copy of it. After an error the old value stands.
func (s *Store) Set(item Item) error {
	if err := checkNames(item.Namespace, item.Key); err != nil {
		return err
	}
	now := time.Now()
	item.Data, item.Tags, item.Schema = bytes.Clone(item.Data), slices.Clone(item.Tags), bytes.Clone(item.Schema)
	next := &stored{Item: item, uri: URI(item.Namespace, item.Key), version: 1, created: now, updated: now}

	s.mu.Lock()
	defer s.mu.Unlock()
	i, exists := s.search(next.uri)
	used := s.used
	if exists {
		next.inherit(s.items[i])
		used -= s.items[i].size()
	}
	if next.MIMEType == "" {
		next.MIMEType = next.guessType()
	}
	used += next.size()
	if used > s.capacity || (!exists && len(s.items) >= maxItems) {
		return fmt.Errorf("%w: it holds up to %s bytes in %s items; delete some", errFull, content.Number(s.capacity),
			content.Number(maxItems))
	}
	if err := next.validate(); err != nil {
		return err
	}
	s.used = used
	if exists {
		s.items[i] = next
	} else {
		s.items = slices.Insert(s.items, i, next)
	}
	s.announce(!exists, next.uri)
	return nil
}

// Delete removes an item and reports whether there was one.
func (s *Store) Delete(namespace, key string) bool {
	return s.remove(func(item *stored) bool { return item.Namespace == namespace && item.Key == key }) > 0
}

// Clear removes a namespace's items and returns their number.
func (s *Store) Clear(namespace string) int {
	return s.remove(func(item *stored) bool { return item.Namespace == namespace })
}

// Namespaces returns those that hold an item, in order.
func (s *Store) Namespaces() []string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	names := make([]string, len(s.items))
	for i, item := range s.items {
		names[i] = item.Namespace
	}
	slices.SortFunc(names, natural.Compare)
	return slices.Compact(names)
}

func (s *Store) remove(matches func(*stored) bool) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	var uris []string
	s.items = slices.DeleteFunc(s.items, func(item *stored) bool {
		if !matches(item) {
			return false
		}
		s.used, uris = s.used-item.size(), append(uris, item.uri)
		return true
	})
	s.announce(true, uris...)
	return len(uris)
}

func (s *Store) search(uri string) (index int, found bool) {
	return slices.BinarySearchFunc(s.items, uri,
		func(item *stored, uri string) int { return natural.Compare(item.uri, uri) })
}

func (s *Store) announce(listChanged bool, uris ...string) {
	if s.notifier == nil || len(uris) == 0 {
		return
	}
	s.notifier.Updated(uris...)
	if listChanged {
		s.notifier.ListChanged()
	} else {
		s.notifier.EntriesChanged()
	}
}

func checkNames(namespace, key string) error {
	if len(namespace) > maxName || len(key) > maxName {
		return fmt.Errorf("a namespace or key may have at most %d bytes", maxName)
	}
	// Clients that normalise URIs could not ask for these.
	unreachable := func(segment string) bool { return segment == "" || segment == "." || segment == ".." }
	if unreachable(namespace) || strings.Contains(namespace, "/") {
		return fmt.Errorf("%q cannot be a namespace: give a name without a slash", namespace)
	}
	if slices.ContainsFunc(strings.Split(key, "/"), unreachable) {
		return fmt.Errorf("%q cannot be a key: give a name, or names joined by slashes", key)
	}
	return nil
}

func (item *stored) inherit(old *stored) {
	item.version, item.created = old.version+1, old.created
	item.MIMEType, item.Description = cmp.Or(item.MIMEType, old.MIMEType), cmp.Or(item.Description, old.Description)
	if item.Tags == nil {
		item.Tags = old.Tags
	}
	if item.Schema == nil {
		item.Schema = old.Schema
	}
}

func (item *stored) guessType() string {
	switch {
	case item.Schema != nil:
		return "application/json"
	case embeddedserver.IsText(item.Data):
		return "text/plain"
	}
	return "application/octet-stream"
}

func (item *stored) size() int {
	const perTag = 16
	size := len(item.uri) + len(item.Data) + len(item.MIMEType) + len(item.Description) + len(item.Schema)
	for _, tag := range item.Tags {
		size += perTag + len(tag)
	}
	return size
}

func (item *stored) validate() error {
	if item.Schema == nil {
		return nil
	}
	compiled, err := schema.Compile(item.Schema)
	if err != nil {
		return fmt.Errorf("%s: %w", item.uri, err)
	}
	var problems []string
	for _, violation := range compiled.Validate(string(item.Data)) {
		problems = append(problems, violation.String())
	}
	if problems != nil {
		return fmt.Errorf("%s does not satisfy its schema: %s", item.uri, strings.Join(problems, "; "))
	}
	return nil
}
