package embeddedserver

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

// Clients list everything again after each list_changed, so it is sent no more often than these allow.
const (
	listGap = 100 * time.Millisecond
	// Sizes can wait: the changed content goes first, and a growing log costs one listing a second.
	entriesDelay = 250 * time.Millisecond
	entriesGap   = time.Second
	// For a large listing, the gap grows with the number of entries that clients fetched the last time.
	gapPerEntry   = time.Second / 20_000
	maxEntriesGap = 30 * time.Second
)

// hub records who subscribed to what, and queues each change for them. It is the providers' Notifier.
type hub struct {
	ctx  context.Context
	warn func(error)

	mu        sync.Mutex
	listeners map[*listener]map[string]*subscription // by subscribed URI
	sessions  map[string]*listener                   // legacy ones, by session ID
	topics    map[string]map[*subscription]struct{}

	listTimer         *time.Timer // set while a list_changed is due
	listDue, listSent time.Time
	// fetched counts the entries listed since the last list_changed, and fetchedBefore those before it.
	fetched, fetchedBefore atomic.Int64
}

type subscription struct {
	Watch
	listener *listener
	uri      string
	cancel   context.CancelFunc
}

func newHub(ctx context.Context, warn func(error)) *hub {
	return &hub{
		ctx: ctx, warn: warn,
		listeners: map[*listener]map[string]*subscription{},
		sessions:  map[string]*listener{},
		topics:    map[string]map[*subscription]struct{}{},
	}
}

func (h *hub) sessionListener(session server.ClientSession) *listener {
	h.mu.Lock()
	defer h.mu.Unlock()
	l := h.sessions[session.SessionID()]
	if l == nil {
		l = h.addListener(session, nil)
		h.sessions[session.SessionID()] = l
		go l.deliver()
	}
	return l
}

// streamListener returns a listener that ends with the request. The caller starts its delivery.
func (h *hub) streamListener(request context.Context, session server.ClientSession, id any) *listener {
	h.mu.Lock()
	defer h.mu.Unlock()
	l := h.addListener(session, id)
	context.AfterFunc(request, l.cancel)
	return l
}

func (h *hub) addListener(session server.ClientSession, id any) *listener {
	l := newListener(h.ctx, session, id)
	h.listeners[l] = map[string]*subscription{}
	context.AfterFunc(l.ctx, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, sub := range h.listeners[l] {
			h.remove(sub)
		}
		delete(h.listeners, l)
	})
	return l
}

func (h *hub) endSession(id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.sessions, id)
	for l := range h.listeners {
		if l.session.SessionID() == id {
			l.cancel()
		}
	}
}

// requeue takes back a notification that a legacy session never got.
func (h *hub) requeue(sessionID, uri string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if l := h.sessions[sessionID]; l != nil {
		l.queue(uri, uri)
	}
}

func (h *hub) subscribe(sub *subscription) {
	h.mu.Lock()
	defer h.mu.Unlock()
	subscribed, alive := h.listeners[sub.listener]
	if !alive {
		return
	}
	if earlier := subscribed[sub.uri]; earlier != nil {
		h.remove(earlier)
	}
	subscribed[sub.uri] = sub
	if h.topics[sub.Topic] == nil {
		h.topics[sub.Topic] = map[*subscription]struct{}{}
	}
	h.topics[sub.Topic][sub] = struct{}{}
}

func (h *hub) unsubscribe(l *listener, uri string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if sub := h.listeners[l][uri]; sub != nil {
		h.remove(sub)
	}
}

func (h *hub) remove(sub *subscription) {
	sub.cancel()
	delete(h.listeners[sub.listener], sub.uri)
	delete(h.topics[sub.Topic], sub)
	if len(h.topics[sub.Topic]) == 0 {
		delete(h.topics, sub.Topic)
	}
}

func (h *hub) Warn(err error) { h.warn(err) }

func (h *hub) Updated(uris ...string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, uri := range uris {
		for sub := range h.topics[uri] {
			sub.listener.queue(sub.uri, sub.uri)
		}
		for end := strings.LastIndexByte(uri, '/'); end > 0; end = strings.LastIndexByte(uri[:end], '/') {
			for sub := range h.topics[uri[:end]] {
				if sub.Tree {
					sub.listener.queue(uri, sub.uri)
				}
			}
		}
	}
}

func (h *hub) ListChanged() { h.announceList(0, listGap) }

func (h *hub) EntriesChanged() {
	gap := time.Duration(max(h.fetched.Load(), h.fetchedBefore.Load())) * gapPerEntry
	h.announceList(entriesDelay, min(max(gap, entriesGap), maxEntriesGap))
}

// announceList sends list_changed after delay, and at least gap after the one before.
func (h *hub) announceList(delay, gap time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	wait := max(delay, time.Until(h.listSent.Add(gap)))
	due := time.Now().Add(wait)
	if h.listTimer != nil && (!due.Before(h.listDue) || !h.listTimer.Stop()) {
		return
	}
	h.listDue = due
	h.listTimer = time.AfterFunc(wait, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.listTimer, h.listSent = nil, time.Now()
		h.fetchedBefore.Store(h.fetched.Swap(0))
		for l := range h.listeners {
			if l.wantsListChanges.Load() {
				l.queue(listChangedURI, listChangedURI)
			}
		}
	})
}
