package preview

import (
	"cmp"
	"context"
	"maps"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/tui/feed"
)

// layer is a page on the screen, the place in it, and the job that makes its successor.
type layer struct {
	viewport
	rendering
	job *job
	// destination is set while the page is not the one asked for: it is where to be in that one.
	destination *position
	// slow is set once a job has taken long enough to show its progress.
	slow bool
}

func (l *layer) ready() bool { return l.page != nil && l.destination == nil }

// drawingCopy lets View look up wrapped rows without changing the model, since a look-up adds to the cache.
func (l *layer) drawingCopy() *layer {
	copied := *l
	copied.breaks = maps.Clone(l.breaks)
	return &copied
}

func (l *layer) stop() {
	if l.job != nil {
		l.job.cancel()
	}
	l.job, l.slow = nil, false
}

// job renders one request in the background.
type job struct {
	ctx      context.Context
	cancel   context.CancelFunc
	progress atomic.Int32
	results  chan rendering
	// outdated is set when a newer version arrived meanwhile, and delivered once the whole page has.
	outdated, delivered bool
}

const (
	// patience is how long the old content stays before progress is shown, and how often that is redrawn.
	patience = 120 * time.Millisecond
	// colourSlice is how long highlighting runs before it looks again at where the user is.
	colourSlice = 100 * time.Millisecond
	// colourAhead is how many screens below are coloured too, so that scrolling meets no plain text.
	colourAhead = 3
	toTheEnd    = 1 << 30
)

// wait brings a job's next result to its layer, or else has its progress shown.
func (m *Model) wait(l *layer) tea.Cmd {
	j := l.job
	return func() tea.Msg {
		select {
		case result, more := <-j.results:
			return feed.Then(j.ctx, func() tea.Cmd {
				if !more {
					l.stop()
					return nil
				}
				return m.receive(l, result)
			})()
		case <-time.After(patience):
			return feed.Then(j.ctx, func() tea.Cmd {
				l.slow = !j.delivered
				return m.wait(l)
			})()
		}
	}
}

// roomForPage is the size that a page without line numbers has to fill.
func (m *Model) roomForPage() (width, height int) {
	return max(m.width-plainGutter-rightMargin, 1), max(m.height, 1)
}

// load replaces a layer's job with one for what is now asked for.
func (m *Model) load(l *layer) tea.Cmd {
	slow := l.slow && l.destination != nil
	l.stop()
	l.slow = slow
	r := &request{doc: m.doc, choice: m.choice, reading: m.doc.Reading, row: cmp.Or(l.destination, &l.position).lowestTop()}
	r.width, r.height = m.roomForPage()
	if l != &m.live {
		r.reading, r.diff = cmp.Or(m.past.version, r.reading), m.past.diff
	}
	r.previous = m.history.Before(m.doc.Key, r.reading)
	r.headFirst = l.destination != nil && r.row == 0 && m.follow != followingEnd
	if l.page != nil && l.key == m.doc.Key && l.part == m.part {
		r.onScreen = new(l.rendering)
		if m.viewStep > 0 {
			r.row = l.top.row
		}
	}
	if m.follow == followingEnd {
		r.row = toTheEnd
	}

	ctx, cancel := context.WithCancel(context.Background())
	j := &job{ctx: ctx, cancel: cancel, results: make(chan rendering, 3)}
	l.job = j
	wait := m.wait(l)
	return func() tea.Msg {
		go func() {
			defer crash.Guard()
			defer close(j.results)
			r.render(ctx, &j.progress, func(result rendering) { j.results <- result })
		}()
		return wait()
	}
}

// update loads a new version. A page that is under way is finished first, or
// content that changes faster than it renders would never be seen.
func (m *Model) update(l *layer) tea.Cmd {
	if l.job != nil && !l.job.delivered {
		l.job.outdated = true
		return nil
	}
	return m.load(l)
}

// refit renders a page again if it was made for another size.
func (m *Model) refit(l *layer) tea.Cmd {
	width, height := m.roomForPage()
	if l.ready() && l.page.Fitted && (l.width != width || l.page.Image != nil && l.height != height) {
		return m.update(l)
	}
	return nil
}

func (m *Model) receive(l *layer, result rendering) tea.Cmd {
	m.place(l, result)
	var next tea.Cmd
	if l.job.delivered = !l.partial; l.job.delivered && l.job.outdated {
		next = m.load(l)
	} else if next = m.refit(l); next == nil {
		next = m.wait(l)
	}
	m.arrange()
	cmds, deferred := []tea.Cmd{next}, m.deferred
	m.deferred = nil
	for _, do := range deferred {
		cmds = append(cmds, do())
	}
	return tea.Batch(append(cmds, m.settle())...)
}

// place puts a rendering on the screen.
func (m *Model) place(l *layer, result rendering) {
	if result.page != l.page {
		place := l.position
		switch {
		case result.sourceLine > 0:
			place = position{top: spot{row: result.sourceLine - 1}, cursor: spot{row: result.sourceLine - 1}}
		case l.destination != nil:
			place = *l.destination
		case result.reading == l.reading && result.width != l.width && !l.partial && l.page.Len() > 0:
			place = place.scaled(result.page.Len(), l.page.Len())
		}
		l.open(result.page, place)
		m.link = nil
	}
	if l == &m.live && m.viewStep > 0 {
		m.view, m.viewStep = result.view, 0
	}
	l.rendering, l.destination, l.slow = result, nil, l.slow && result.partial
}

// colour highlights a slice more, if the rows in sight need it.
func (m *Model) colour() tea.Cmd {
	l := m.front()
	if !l.ready() || l.page.Lazy == nil || l.page.Lazy == m.colouring {
		return nil
	}
	lazy, text := l.page.Lazy, l.page.Text()
	if lazy.Reached(text.Offset(l.top.row + 2*m.height)) {
		return nil
	}
	m.colouring = lazy
	target := text.Offset(l.top.row + (1+colourAhead)*m.height)
	return func() tea.Msg {
		ctx, cancel := context.WithTimeout(context.Background(), colourSlice)
		defer cancel()
		lazy.Advance(ctx, target)
		return feed.Msg(func() tea.Cmd {
			if lazy != m.colouring {
				return nil
			}
			m.colouring = nil
			return m.settle()
		})
	}
}
