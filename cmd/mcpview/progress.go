package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/term"

	"github.com/mcpview/mcpview/client/content"
)

const (
	// progressDelay keeps a quick run from flashing a bar.
	progressDelay    = 250 * time.Millisecond
	progressInterval = 80 * time.Millisecond
)

// progressBar is a line on standard error that says how far a long run is, if that is a terminal.
type progressBar struct {
	out *os.File

	mu          sync.Mutex
	timer       *time.Timer // nil when there is to be no more drawing
	verb        string
	done, total int
	drawn       int // cells
}

// startProgress begins a bar, which the caller must stop.
func (a *app) startProgress(verb string) *progressBar {
	p := &progressBar{out: a.stderr, verb: verb}
	p.mu.Lock()
	defer p.mu.Unlock()
	if term.IsTerminal(a.stderr.Fd()) && os.Getenv("TERM") != "dumb" {
		p.timer = time.AfterFunc(progressDelay, p.draw)
	}
	return p
}

// set says how many of how many are done. A total of 0 is unknown.
func (p *progressBar) set(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total = done, total
}

func (p *progressBar) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	line := p.verb + "… " + content.Number(p.done)
	width, _, _ := term.GetSize(p.out.Fd())
	if p.total > 0 {
		count := content.Number(p.done) + "/" + content.Number(p.total)
		cells := max(min(30, width-len(p.verb)-len(count)-3), 0)
		filled := cells * p.done / p.total
		line = p.verb + " " + strings.Repeat("━", filled) + strings.Repeat("─", cells-filled) + " " + count
	}
	cells := len([]rune(line))
	fmt.Fprint(p.out, "\r", line, strings.Repeat(" ", max(p.drawn-cells, 0)))
	p.drawn = max(p.drawn, cells)
	p.timer.Reset(progressInterval)
}

// aside clears the bar while something else is printed.
func (p *progressBar) aside(printing func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn > 0 {
		fmt.Fprint(p.out, "\r", strings.Repeat(" ", p.drawn), "\r")
		p.drawn = 0
	}
	printing()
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
