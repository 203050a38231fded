package memory

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
)

const pageSize = 1000

// Prefixes implements embeddedserver.Provider.
func (s *Store) Prefixes() []string { return []string{root} }

// Roots implements embeddedserver.Watcher.
func (s *Store) Roots() []string { return []string{root} }

// List implements embeddedserver.Provider. A cursor is the last URI listed.
func (s *Store) List(_ context.Context, cursor string) (entries []resource.Resource, next string, _ error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	start, found := s.search(cursor)
	if found {
		start++
	}
	end := min(start+pageSize, len(s.items))
	for _, item := range s.items[start:end] {
		entry := resource.Resource{
			URI: item.uri, Name: path.Base(item.Key), Description: item.Description, MIMEType: item.MIMEType,
			Size: int64(len(item.Data)), Annotations: resource.Annotations{ModifiedNanos: item.updated.UnixNano()},
		}
		if item.Schema != nil {
			entry = entry.WithMeta(resource.Meta{Schema: item.Schema})
		}
		entries = append(entries, entry)
	}
	if end < len(s.items) {
		next = s.items[end-1].uri
	}
	return entries, next, nil
}

// Read implements embeddedserver.Provider.
func (s *Store) Read(_ context.Context, uri string) (embeddedserver.Content, error) {
	uri, err := canonical(uri)
	if err != nil {
		return embeddedserver.Content{}, err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	i, found := s.search(uri)
	if !found {
		return embeddedserver.Content{}, embeddedserver.NotFound("nothing is stored there")
	}
	item := s.items[i]
	return embeddedserver.Content{Data: item.Data, MIMEType: item.MIMEType, Meta: resource.Meta{
		Schema: item.Schema, Version: item.version, Tags: item.Tags,
		Created: resource.NewTimestamp(item.created), Updated: resource.NewTimestamp(item.updated),
	}}, nil
}

// canonical spells a URI as listings do: for example, a template encodes the slashes in a key.
func canonical(uri string) (string, error) {
	plain, err := url.PathUnescape(strings.TrimPrefix(uri, root))
	if err != nil {
		return uri, fmt.Errorf("%w: expected %s/NAMESPACE/KEY, percent-encoded", resource.ErrInvalidURI, root)
	}
	return root + resource.EscapePath(plain), nil
}

// Attach implements embeddedserver.Watcher.
func (s *Store) Attach(notifier embeddedserver.Notifier) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notifier = notifier
}

// Watch implements embeddedserver.Watcher. A namespace's URI covers its items.
func (s *Store) Watch(_ context.Context, uri string) embeddedserver.Watch {
	topic, _ := canonical(uri)
	return embeddedserver.Watch{Topic: topic, Tree: true}
}

// Templates implements embeddedserver.Templater.
func (s *Store) Templates() []resource.Template {
	return []resource.Template{{
		URITemplate: root + "/{namespace}/{key}", Name: "Stored value",
		Description: "A value in memory, by its namespace and key.",
	}}
}

// Complete implements embeddedserver.Completer.
func (s *Store) Complete(_ context.Context, request resource.Completion) ([]string, error) {
	if request.Argument == "namespace" {
		return embeddedserver.StartingWith(request.Value, s.Namespaces()), nil
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	var keys []string
	for _, item := range s.items {
		if namespace := request.Context["namespace"]; namespace == "" || namespace == item.Namespace {
			keys = append(keys, item.Key)
		}
	}
	return embeddedserver.StartingWith(request.Value, keys), nil
}
