package client

import (
	"iter"
	"net/url"
	"strings"
	"sync"
)

// maxPendingURIs bounds what a watcher remembers between two looks.
const maxPendingURIs = 100_000

// watcher is told of the changes to one topic. They are merged until it looks.
type watcher struct {
	topic topic
	// wantsURIs makes it remember which resources were named.
	wantsURIs bool
	wake      bell
	// urge is rung by the user, who is not made to wait for the rate limit.
	urge bell

	news  news
	named map[string]bool
}

// news is what happened since a watcher last looked.
type news struct {
	notifications int
	uris          []string
	// forced is the user's wish for a fresh copy.
	forced bool
	// suspected means that a change is likely, though none was announced.
	suspected bool
}

// everything is the topic of a watcher that hears of every resource.
var everything = topic{list: "*"}

type watchers struct {
	mu    sync.Mutex
	byKey map[topic]map[*watcher]bool
}

// watchKey is the same for the spellings of a URI that servers exchange for one another.
func watchKey(uri string) string {
	if plain, err := url.PathUnescape(uri); err == nil {
		uri = plain
	}
	if scheme, rest, found := strings.Cut(uri, "://"); found {
		host, _, _ := strings.Cut(rest, "/")
		end := len(scheme) + len("://") + len(host)
		uri = strings.ToLower(uri[:end]) + uri[end:]
	}
	return strings.TrimRight(uri, "/")
}

// lineage yields the key of a URI, and those of all that it is a child of.
func lineage(uri string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for key := watchKey(uri); yield(key); {
			end := strings.LastIndexAny(key, "/?#")
			if end < 0 {
				return
			}
			key = strings.TrimRight(key[:end], "/")
		}
	}
}

func (t topic) key() topic { return topic{t.list, watchKey(t.uri)} }

func (ws *watchers) add(t topic, wantsURIs bool) *watcher {
	w := &watcher{topic: t, wantsURIs: wantsURIs, wake: newBell(), urge: newBell()}
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byKey == nil {
		ws.byKey = map[topic]map[*watcher]bool{}
	}
	if ws.byKey[t.key()] == nil {
		ws.byKey[t.key()] = map[*watcher]bool{}
	}
	ws.byKey[t.key()][w] = true
	return w
}

func (ws *watchers) remove(w *watcher) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	key := w.topic.key()
	if delete(ws.byKey[key], w); len(ws.byKey[key]) == 0 {
		delete(ws.byKey, key)
	}
}

func (ws *watchers) none() bool {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return len(ws.byKey) == 0
}

// take returns a watcher's news, and starts afresh.
func (ws *watchers) take(w *watcher) news {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	taken := w.news
	w.news, w.named = news{}, nil
	w.wake.silence()
	w.urge.silence()
	return taken
}

func (ws *watchers) announce(key topic, uri string) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for w := range ws.byKey[key] {
		w.news.notifications++
		if w.wantsURIs && !w.named[uri] && len(w.named) < maxPendingURIs {
			if w.named == nil {
				w.named = map[string]bool{}
			}
			w.named[uri], w.news.uris = true, append(w.news.uris, uri)
		}
		w.wake.ring()
	}
}

func (ws *watchers) each(visit func(*watcher)) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, group := range ws.byKey {
		for w := range group {
			visit(w)
		}
	}
}

func (ws *watchers) force(match func(topic) bool) {
	ws.each(func(w *watcher) {
		if match(w.topic) {
			w.news.forced = true
			w.wake.ring()
			w.urge.ring()
		}
	})
}

// suspect makes the followers of some resources look for themselves.
func (ws *watchers) suspect(match func(*watcher) bool) {
	ws.each(func(w *watcher) {
		if w.topic.list == "" && match(w) {
			w.news.suspected = true
			w.wake.ring()
		}
	})
}

func (c *Conn) resourceChanged(uri string) {
	for key := range lineage(uri) {
		c.cache.drop(key)
		c.watchers.announce(topic{uri: key}, uri)
	}
	c.watchers.announce(everything, uri)
}

func (c *Conn) listChanged(list topic) {
	if list == resourcesTopic {
		c.cache.clear() // any of them may be gone
	}
	c.watchers.announce(list, "")
}
