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

// layer is a page on the screen, the position in it, and the job that renders the next page.
type layer struct {
	viewport
	rendering
	job *job
	// pendingPosition is set while another view, part or document is loading. It is the position to open that at.
	pendingPosition *position
	// slow is set once a job has taken long enough to show its progress.
	slow bool
}

func (l *layer) ready() bool { return l.page != nil && l.pendingPosition == nil }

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
	// outdated is set if a newer version arrived during the job. delivered is set once the whole page has arrived.
	outdated, delivered bool
}

const (
	// progressDelay is how long the old content stays before progress is shown, and how often that is redrawn.
	progressDelay = 120 * time.Millisecond
	// toTheEnd is a distance or an offset that is past the end of any page.
	toTheEnd = 1 << 30
)

// awaitResult hands a job's next result to its layer. If none comes within progressDelay, progress is shown.
func (m *Model) awaitResult(l *layer) tea.Cmd {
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
		case <-time.After(progressDelay):
			return feed.Then(j.ctx, func() tea.Cmd {
				l.slow = !j.delivered
				return m.awaitResult(l)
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
	slow := l.slow && l.pendingPosition != nil
	l.stop()
	l.slow = slow
	r := &request{doc: m.doc, choice: m.choice, reading: m.doc.Reading, pictures: m.pictures}
	r.row = cmp.Or(l.pendingPosition, &l.position).lowestTop()
	r.width, r.height = m.roomForPage()
	if l != &m.newest {
		r.reading, r.diff = cmp.Or(m.past.version, r.reading), m.past.diff
	} else {
		r.laterPages = m.paging.readings()
	}
	m.compareWith(r, l)
	r.headFirst = l.pendingPosition != nil && r.row == 0 && m.follow != followingEnd && m.filter == ""
	if l.page != nil && l.key == m.doc.Key && l.part == m.part {
		r.onScreen = new(l.unfiltered())
		if m.viewStep > 0 {
			r.row = l.wholeRow(l.top.row)
		}
	}
	if m.follow == followingEnd {
		r.row = toTheEnd
	}

	ctx, cancel := context.WithCancel(context.Background())
	j := &job{ctx: ctx, cancel: cancel, results: make(chan rendering, 3)}
	l.job = j
	wait := m.awaitResult(l)
	return func() tea.Msg {
		go func() {
			defer crash.Guard()
			defer close(j.results)
			r.render(ctx, &j.progress, r.filtered(ctx, func(result rendering) { j.results <- result }))
		}()
		return wait()
	}
}

// loadNewVersion loads a new version. A page that is under way is finished first, or
// content that changes faster than it renders would never be seen.
func (m *Model) loadNewVersion(l *layer) tea.Cmd {
	if l.job != nil && (!l.job.delivered || l.willExtendTo(m.doc.Reading)) {
		l.job.outdated = true
		return nil
	}
	return m.load(l)
}

// reloadIfResized renders a page again if it was made for another size.
func (m *Model) reloadIfResized(l *layer) tea.Cmd {
	width, height := m.roomForPage()
	if l.ready() && l.page.DependsOnSize && (l.width != width || l.page.Image != nil && l.height != height) {
		return m.loadNewVersion(l)
	}
	return nil
}

// receive shows a result, decides what the layer does next, and runs the keys that were waiting for the page.
func (m *Model) receive(l *layer, result rendering) tea.Cmd {
	m.showRendering(l, result)
	m.returnToPlace()
	l.job.delivered = !l.partial
	var next tea.Cmd
	if l.job.delivered && l.job.outdated && !l.willExtendTo(m.doc.Reading) {
		next = m.load(l)
	} else {
		next = m.reloadIfResized(l)
	}
	if next == nil {
		next = m.awaitResult(l)
	}
	m.layOut()
	cmds, deferred := []tea.Cmd{next}, m.deferred
	m.deferred = nil
	for _, do := range deferred {
		cmds = append(cmds, do())
	}
	return tea.Batch(append(cmds, m.afterChange())...)
}

// showRendering puts a rendering on the screen.
func (m *Model) showRendering(l *layer, result rendering) {
	if m.filter == "" {
		result = result.unfiltered() // the filter may have been cleared during the job
	}
	if result.page != l.page {
		place := l.position
		switch {
		case result.sourceLine > 0:
			place = position{top: screenRow{row: result.sourceLine - 1}, cursor: screenRow{row: result.sourceLine - 1}}
		case l.pendingPosition != nil:
			place = *l.pendingPosition
		case result.reading == l.reading && result.width != l.width && !l.partial && l.page.Len() > 0:
			place = place.scaled(result.page.Len(), l.page.Len())
		}
		l.open(result.page, place)
		m.link = nil
	}
	if l == &m.newest && (m.viewStep > 0 || m.filter != "") {
		m.view, m.viewStep = result.view, 0
	}
	if l == &m.newest && (len(result.page.Pictures) > 0 || result.part == 0 && result.reading != m.pictures.of) {
		m.pictures = pictures{of: result.reading, parts: result.page.Pictures}
	}
	l.rendering, l.pendingPosition, l.slow = result, nil, l.slow && result.partial
}
