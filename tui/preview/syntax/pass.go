package syntax

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v3"

	"github.com/mcpview/mcpview/tui/preview/page"
)

const (
	// maxText is how much text one pass colours, and maxLine the longest line that it does.
	maxText, maxLine = 16 << 20, 20_000
	// window is how much Chroma is handed at once, since it takes four bytes for
	// each one. Lexing starts afresh from half way, so a comment or a string of up
	// to half a window is always seen whole.
	window = 512 << 10
	// maxFailures is how often a lexer may fail before the rest of the text stays plain.
	maxFailures = 3
	chunkSize   = 16 << 10
)

// painted is the looks of a stretch of a text. One goroutine extends it while others read.
type painted struct {
	start  int
	chunks []*[chunkSize]page.Look
	size   atomic.Int64
}

func (p *painted) end() int { return p.start + int(p.size.Load()) }

// paint gives a canvas the looks that are known between two offsets.
func (p *painted) paint(canvas page.Canvas, from, to int) {
	for at, end := max(from, canvas.From, p.start), min(to, canvas.To(), p.end()); at < end; at++ {
		canvas.Looks[at-canvas.From] = p.chunks[(at-p.start)/chunkSize][(at-p.start)%chunkSize]
	}
}

func (p *painted) extend(to int, look page.Look) {
	for i := int(p.size.Load()); i < to-p.start; i++ {
		if i%chunkSize == 0 {
			p.chunks[i/chunkSize] = new([chunkSize]page.Look)
		}
		p.chunks[i/chunkSize][i%chunkSize] = look
	}
	p.size.Store(int64(to - p.start))
}

// pass lexes a text from the start of one line on, as if the text began there.
type pass struct {
	text    string // ends where the pass does
	lexer   chroma.Lexer
	window  int
	painted *painted
	stopped atomic.Bool

	mu                   sync.Mutex // held while lexing, and guards the rest
	tokens               *tokenReader
	windowEnd, restartAt int
	failures             int
}

func newPass(lexer chroma.Lexer, text string, start int) *pass {
	text = text[:min(len(text), start+maxText)]
	chunks := make([]*[chunkSize]page.Look, (len(text)-start)/chunkSize+1)
	p := &pass{text: text, lexer: lexer, window: window, painted: &painted{start: start, chunks: chunks}}
	p.stopped.Store(lexer == nil)
	return p
}

// reached reports whether there is no more to do before an offset.
func (p *pass) reached(offset int) bool {
	return p.stopped.Load() || p.painted.end() >= min(offset, len(p.text))
}

// advance lexes towards an offset until ctx ends.
func (p *pass) advance(ctx context.Context, offset int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for !p.reached(offset) && ctx.Err() == nil {
		if p.tokens == nil {
			p.openWindow(p.painted.end())
		} else {
			p.paintToken(p.painted.end())
		}
	}
	if p.reached(len(p.text)) {
		p.closeWindow()
	}
}

// openWindow starts lexing at the start of a line, or passes over one that is too long.
func (p *pass) openWindow(start int) {
	end := start
	for line := range strings.Lines(p.text[start:]) {
		if len(line) > maxLine && end == start {
			p.painted.extend(start+len(line), page.Plain)
			return
		}
		if len(line) > maxLine || end-start >= p.window {
			break
		}
		end += len(line)
	}
	p.windowEnd, p.restartAt = end, end
	if end-start >= p.window && end < len(p.text) {
		p.restartAt = start + p.window/2
	}
	p.tokens = readTokens(p.lexer, p.text[start:end])
}

func (p *pass) closeWindow() {
	if p.tokens != nil {
		p.tokens.stop()
		p.tokens = nil
	}
}

func (p *pass) paintToken(at int) {
	token, err := p.tokens.next()
	switch {
	case errors.Is(err, io.EOF):
		p.painted.extend(p.windowEnd, page.Plain)
		p.closeWindow()
		return
	case err != nil:
		// A lexer fails when one match takes too long, as it may on a busy machine. It starts again at the next line.
		line, _, _ := strings.Cut(p.text[at:p.windowEnd], "\n")
		p.painted.extend(min(at+len(line)+1, p.windowEnd), page.Plain)
		p.closeWindow()
		p.failures++
		p.stopped.Store(p.failures >= maxFailures || errors.Is(err, errLexerStuck))
		return
	}
	look, end := lookOf(token.Type), at+sourceLength(p.text[at:p.windowEnd], token.Value)
	p.painted.extend(end, look)
	// An unindented line after plain space is where a lexer is likeliest to be in its first state.
	if end == p.windowEnd || end > p.restartAt && look == page.Plain && p.text[end-1] == '\n' && p.text[end] > ' ' {
		p.closeWindow()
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
