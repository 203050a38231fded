package gateway

import (
	"context"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/embeddedserver"
)

// followers follows each URI once, however many clients subscribe to it.
type followers struct {
	mu    sync.Mutex
	byURI map[string]*follower
}

// follower is one URI that is followed. Its methods belong to the goroutine that follows.
type follower struct {
	uri      string
	notifier embeddedserver.Notifier
	began    time.Time
	ready    chan struct{}

	users int // guarded by followers.mu
	stop  context.CancelFunc
}

// watch runs follow for as long as anyone watches the URI.
func (fs *followers) watch(
	ctx context.Context, uri string, notifier embeddedserver.Notifier, follow func(context.Context, *follower),
) embeddedserver.Watch {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.byURI[uri]
	if f == nil {
		shared, stop := context.WithCancel(context.Background())
		f = &follower{uri: uri, notifier: notifier, began: time.Now(), ready: make(chan struct{}), stop: stop}
		if fs.byURI == nil {
			fs.byURI = map[string]*follower{}
		}
		fs.byURI[uri] = f
		go func() {
			defer crash.Guard()
			follow(shared, f)
		}()
	}
	f.users++
	context.AfterFunc(ctx, func() { fs.release(f) })
	return embeddedserver.Watch{Ready: f.ready}
}

func (fs *followers) release(f *follower) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f.users--
	if f.users == 0 {
		f.stop()
		delete(fs.byURI, f.uri)
	}
}

// report says that the resource has a new state. The first is no change, unless the subscriber has stopped waiting.
func (f *follower) report() {
	isFirst := !signal.IsClosed(f.ready)
	if isFirst {
		close(f.ready)
	}
	if !isFirst || time.Since(f.began) >= embeddedserver.WatchWait {
		f.notifier.Updated(f.uri)
	}
}
