package stream

import (
	"context"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/embeddedserver"
)

const root = "mcp://stream"

// Provider serves streams and the process's metrics.
type Provider struct {
	// Whole is for commands that read once: a stream is served only after it has ended,
	// and the metrics are not listed. Set it before serving.
	Whole bool

	streams  []*Stream
	started  time.Time
	notifier embeddedserver.Notifier

	mu          sync.Mutex
	subscribers int // of the metrics
	stopTicking context.CancelFunc
}

// New lists the streams in the order given, and then the metrics.
func New(streams ...*Stream) *Provider { return &Provider{streams: streams, started: time.Now()} }

// Prefixes implements embeddedserver.Provider.
func (p *Provider) Prefixes() []string { return []string{root} }

// Roots implements embeddedserver.Watcher.
func (p *Provider) Roots() []string { return []string{root} }

// List implements embeddedserver.Provider.
func (p *Provider) List(ctx context.Context, _ string) (entries []resource.Resource, next string, _ error) {
	for _, s := range p.streams {
		if p.Whole {
			_ = s.awaitWhole(ctx) // the read reports it
		}
		entries = append(entries, s.entry())
	}
	if !p.Whole {
		entries = append(entries, metricsEntry)
	}
	return entries, "", nil
}

// Read implements embeddedserver.Provider.
func (p *Provider) Read(ctx context.Context, uri string) (embeddedserver.Content, error) {
	if uri == metricsURI {
		return readMetrics(p.started)
	}
	for _, s := range p.streams {
		if s.URI() != uri {
			continue
		}
		if p.Whole {
			if err := s.awaitWhole(ctx); err != nil {
				return embeddedserver.Content{}, err
			}
		}
		return s.read(), nil
	}
	return embeddedserver.Content{}, embeddedserver.NotFound("there is no such stream")
}

// Attach implements embeddedserver.Watcher.
func (p *Provider) Attach(notifier embeddedserver.Notifier) {
	p.notifier = notifier
	for _, s := range p.streams {
		s.mu.Lock()
		s.notifier = notifier
		s.mu.Unlock()
	}
}

// Watch announces the metrics once a second, but only while someone subscribes to them by name.
func (p *Provider) Watch(ctx context.Context, uri string) embeddedserver.Watch {
	if uri == metricsURI {
		p.countSubscriber(+1)
		context.AfterFunc(ctx, func() { p.countSubscriber(-1) })
	}
	return embeddedserver.Watch{Tree: true}
}

func (p *Provider) countSubscriber(change int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.subscribers == 0 {
		var ticking context.Context
		ticking, p.stopTicking = context.WithCancel(context.Background())
		go p.tick(ticking)
	}
	p.subscribers += change
	if p.subscribers == 0 {
		p.stopTicking()
	}
}

func (p *Provider) tick(ctx context.Context) {
	defer crash.Guard()
	for seconds := time.Tick(time.Second); ; {
		select {
		case <-seconds:
			p.notifier.Updated(metricsURI)
		case <-ctx.Done():
			return
		}
	}
}
