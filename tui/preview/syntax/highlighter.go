package syntax

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

const (
	// maxText is how much of a document is coloured, and maxLine the longest line that is.
	maxText, maxLine = 16 << 20, 20_000
	// window is how much Chroma is handed at once, since it takes four bytes for
	// each one. Lexing starts afresh from half way, so a comment or a string of up
	// to half a window is always seen whole.
	window = 512 << 10
	// A token that takes longer than slowTokenTime is slow. A lexer is stopped after maxSlowTokens.
	slowTokenTime, maxSlowTokens = 200 * time.Millisecond, 3
	// A lexer is also stopped after this many empty tokens in a row, since some yield them without end.
	maxEmptyTokens = 1000
	chunkSize      = 16 << 10
)

// painted is the looks of a text's first bytes. One goroutine extends it while others read.
type painted struct {
	chunks []*[chunkSize]page.Look
	done   atomic.Int64
}

func (p *painted) at(offset int) (page.Look, bool) {
	if int64(offset) >= p.done.Load() {
		return page.Plain, false
	}
	return p.chunks[offset/chunkSize][offset%chunkSize], true
}

func (p *painted) extend(to int, look page.Look) {
	for at := int(p.done.Load()); at < to; at++ {
		if at%chunkSize == 0 {
			p.chunks[at/chunkSize] = new([chunkSize]page.Look)
		}
		p.chunks[at/chunkSize][at%chunkSize] = look
	}
	p.done.Store(int64(to))
}

// Highlighter colours a text from its start, which is the only way to know
// whether a line is inside a comment or a string. It is a page.Lazy.
type Highlighter struct {
	text    string
	lexer   chroma.Lexer
	window  int
	painted *painted
	stopped atomic.Bool

	// previous has an earlier version's looks. They are used before the offset sameStart, and from sameEnd on,
	// where that version's offsets are greater by shiftOfEnd.
	previous           *painted
	sameStart, sameEnd int
	shiftOfEnd         int

	mu                      sync.Mutex // held while lexing, and guards the rest
	tokens                  chroma.Iterator
	windowEnd, restartAt    int
	slowTokens, emptyTokens int
}

// New returns a highlighter that has done no work yet.
func New(language Language, text string) *Highlighter {
	text = text[:min(len(text), maxText)]
	chunks := make([]*[chunkSize]page.Look, len(text)/chunkSize+1)
	h := &Highlighter{text: text, lexer: language.lexer, window: window, painted: &painted{chunks: chunks}}
	h.stopped.Store(!language.Known())
	return h
}

// ReuseColours shows an earlier version's colours on the unchanged text until that is lexed again, so that an edited
// document does not flash plain. It must be called before h is shared.
func (h *Highlighter) ReuseColours(old *Highlighter) {
	h.previous, h.sameStart = old.painted, content.CommonPrefix(old.text, h.text)
	h.sameEnd = len(h.text) - content.CommonSuffix(old.text[h.sameStart:], h.text[h.sameStart:])
	h.shiftOfEnd = len(old.text) - len(h.text)
}

// Paint gives a canvas the looks that are known so far.
func (h *Highlighter) Paint(canvas page.Canvas) {
	for at := canvas.From; at < min(canvas.To(), len(h.text)); at++ {
		look, known := h.painted.at(at)
		switch {
		case known || h.previous == nil:
		case at < h.sameStart:
			look, _ = h.previous.at(at)
		case at >= h.sameEnd:
			look, _ = h.previous.at(at + h.shiftOfEnd)
		}
		canvas.Looks[at-canvas.From] = look
	}
}

// Reached implements page.Lazy.
func (h *Highlighter) Reached(offset int) bool {
	return h.stopped.Load() || int(h.painted.done.Load()) >= min(offset, len(h.text))
}

// Advance implements page.Lazy.
func (h *Highlighter) Advance(ctx context.Context, offset int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	defer func() {
		if recover() != nil {
			h.stopped.Store(true) // a lexer's bug costs only the colours
		}
		if h.Reached(len(h.text)) {
			h.tokens = nil
		}
	}()
	for !h.Reached(offset) && ctx.Err() == nil {
		at := int(h.painted.done.Load())
		if h.tokens == nil {
			h.openWindow(at)
			continue
		}
		began := time.Now()
		h.paintToken(h.tokens(), at)
		if time.Since(began) > slowTokenTime {
			h.slowTokens++
		}
		h.emptyTokens++
		if int(h.painted.done.Load()) > at {
			h.emptyTokens = 0
		}
		h.stopped.Store(h.slowTokens >= maxSlowTokens || h.emptyTokens >= maxEmptyTokens)
	}
}

// openWindow starts lexing at the start of a line, or passes over one that is too long.
func (h *Highlighter) openWindow(start int) {
	end := start
	for line := range strings.Lines(h.text[start:]) {
		if len(line) > maxLine && end == start {
			h.painted.extend(start+len(line), page.Plain)
			return
		}
		if len(line) > maxLine || end-start >= h.window {
			break
		}
		end += len(line)
	}
	h.windowEnd, h.restartAt = end, end
	if end-start >= h.window && end < len(h.text) {
		h.restartAt = start + h.window/2
	}
	var err error
	h.tokens, err = h.lexer.Tokenise(nil, h.text[start:end])
	h.stopped.Store(err != nil)
}

func (h *Highlighter) paintToken(token chroma.Token, at int) {
	if token == chroma.EOF {
		h.painted.extend(h.windowEnd, page.Plain)
		h.tokens = nil
		return
	}
	look, end := lookOf(token.Type), at+sourceLength(h.text[at:h.windowEnd], token.Value)
	h.painted.extend(end, look)
	// An unindented line after plain space is where a lexer is likeliest to be in its first state.
	if end == h.windowEnd || end > h.restartAt && look == page.Plain && h.text[end-1] == '\n' && h.text[end] > ' ' {
		h.tokens = nil
	}
}

// sourceLength is how many bytes of source a token covers. Chroma turns CRLF
// into LF, and invalid bytes into U+FFFD.
func sourceLength(source, token string) int {
	if strings.HasPrefix(source, token) {
		return len(token)
	}
	length := 0
	for range token {
		if strings.HasPrefix(source[length:], "\r\n") {
			length++
		}
		_, size := utf8.DecodeRuneInString(source[length:])
		length += size
	}
	return length
}

// Body returns text as a body that is coloured lazily, if its language is known.
func Body(language Language, text string) (*page.Text, page.Lazy) {
	body := page.NewText(text)
	if !language.Known() {
		return body, nil
	}
	highlighter := New(language, text)
	body.Painter = highlighter.Paint
	return body, highlighter
}
