package main

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

const (
	// progressDelay keeps a quick run from flashing a bar.
	progressDelay    = 250 * time.Millisecond
	progressInterval = 80 * time.Millisecond
	progressCells    = 20
)

// progressBar is a line on standard error that says how far a long run is, if that is a terminal.
type progressBar struct {
	latest atomic.Pointer[resource.Progress]

	mu    sync.Mutex
	timer *time.Timer // nil when there is to be no more drawing
	verb  string
	drawn bool
}

// start begins the bar, which the caller must stop.
func (p *progressBar) start(verb string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.verb = verb
	p.report(resource.Progress{})
	if term.IsTerminal(os.Stderr.Fd()) && os.Getenv("TERM") != "dumb" {
		p.timer = time.AfterFunc(progressDelay, p.draw)
	}
}

// report sets what is drawn next. It takes no lock, since aside holds it while the user answers a question.
// A total of 0 is unknown.
func (p *progressBar) report(progress resource.Progress) { p.latest.Store(&progress) }

func (p *progressBar) count(done, total int) {
	p.report(resource.Progress{Done: float64(done), Total: float64(total)})
}

func (p *progressBar) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	now, line := p.latest.Load(), p.verb+"…"
	if now.Total > 0 {
		share := min(max(now.Done/now.Total, 0), 1)
		bar := paint.Bar(share, progressCells, themes.Style{}, themes.Style{})
		line = fmt.Sprintf("%s %s %.7g/%.7g %3.0f%%", p.verb, bar, now.Done, now.Total, share*100)
	} else if now.Done > 0 {
		line += fmt.Sprintf(" %.7g", now.Done)
	}
	width, _, _ := term.GetSize(os.Stderr.Fd())
	line = ansi.Truncate(line+" "+content.Safe(now.Message), width-1, "…")
	fmt.Fprint(os.Stderr, "\r", line, ansi.EraseLineRight)
	p.drawn = true
	p.timer.Reset(progressInterval)
}

// aside clears the bar, and keeps it away while use writes to the terminal.
func (p *progressBar) aside(use func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		fmt.Fprint(os.Stderr, "\r", ansi.EraseLineRight)
		p.drawn = false
	}
	use()
}

// stop clears the bar for good.
func (p *progressBar) stop() {
	p.aside(func() {
		if p.timer != nil {
			p.timer.Stop()
			p.timer = nil
		}
	})
}
