package syntax

import (
	"context"
	"strings"
	"sync/atomic"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

const (
	// nearby is how far a pass goes on to reach the screen, before a new one is started there instead.
	nearby = 16 << 10
	// guessWindow is smaller than window, since a guess is seldom taken far.
	guessWindow = 64 << 10
	// A guess starts between these distances above the screen, so that scrolling up meets no plain text.
	minLeadIn, maxLeadIn = 2 << 10, 6 << 10
)

// Highlighter colours a text from its start, which is the only way to know whether a line is inside a comment or a
// string. Until that pass gets to the screen, it shows a guess: a pass that starts just above. It is a page.Lazy.
type Highlighter struct {
	text    string
	fromTop *pass
	guess   atomic.Pointer[pass]

	// previous and previousGuess have an earlier version's looks. They are used before the offset sameStart, and
	// from sameEnd on, where that version's offsets are greater by shiftOfEnd.
	previous, previousGuess *painted
	sameStart, sameEnd      int
	shiftOfEnd              int
}

// New returns a highlighter that has done no work yet.
func New(language Language, text string) *Highlighter {
	return &Highlighter{text: text, fromTop: newPass(language.lexer, text, 0)}
}

// ReuseColours shows an earlier version's colours on the unchanged text until that is lexed again, so that an edited
// document does not flash plain. It must be called before h is shared.
func (h *Highlighter) ReuseColours(old *Highlighter) {
	if guess := old.guess.Load(); guess != nil {
		h.previousGuess = guess.painted
	}
	h.previous, h.sameStart = old.fromTop.painted, content.CommonPrefix(old.text, h.text)
	h.sameEnd = len(h.text) - content.CommonSuffix(old.text[h.sameStart:], h.text[h.sameStart:])
	h.shiftOfEnd = len(old.text) - len(h.text)
}

// Paint gives a canvas the looks that are known so far. Each source paints over those that are less sure.
func (h *Highlighter) Paint(canvas page.Canvas) {
	h.paintUnchanged(canvas, h.previousGuess)
	if guess := h.guess.Load(); guess != nil {
		guess.painted.paint(canvas, 0, len(h.text))
	}
	h.paintUnchanged(canvas, h.previous)
	h.fromTop.painted.paint(canvas, 0, len(h.text))
}

func (h *Highlighter) paintUnchanged(canvas page.Canvas, earlier *painted) {
	if earlier != nil {
		earlier.paint(canvas, 0, h.sameStart)
		earlier.paint(canvas.Shift(h.shiftOfEnd), h.sameEnd+h.shiftOfEnd, len(h.text)+h.shiftOfEnd)
	}
}

// Reached implements page.Lazy.
func (h *Highlighter) Reached(from, to int) bool { return from >= maxText || h.fromTop.reached(to) }

// Advance implements page.Lazy.
func (h *Highlighter) Advance(ctx context.Context, offset int) { h.fromTop.advance(ctx, offset) }

// NeedsGuess implements page.Lazy.
func (h *Highlighter) NeedsGuess(from, to int) bool {
	if h.fromTop.stopped.Load() || to <= maxText && from <= h.fromTop.painted.end()+nearby {
		return false
	}
	guess := h.guessNear(from)
	return guess == nil || !guess.reached(to)
}

// Guess implements page.Lazy.
func (h *Highlighter) Guess(ctx context.Context, from, to int) {
	guess := h.guessNear(from)
	if guess == nil {
		guess = newPass(h.fromTop.lexer, h.text, likelyStart(h.text, from))
		guess.window = guessWindow
	}
	guess.advance(ctx, to)
	h.guess.Store(guess) // Only now, so that the one before stays on the screen meanwhile.
}

// guessNear returns the guess if it has an offset, or soon will.
func (h *Highlighter) guessNear(offset int) *pass {
	guess := h.guess.Load()
	if guess == nil || offset < guess.painted.start || offset > guess.painted.end()+nearby {
		return nil
	}
	return guess
}

// likelyStart looks above the line that starts at an offset for the one that is likeliest to be outside any comment
// or string. That is an unindented line, or one after an empty line, and best of all both.
func likelyStart(text string, offset int) int {
	best, bestScore := offset, -1
	for at := offset - minLeadIn; at > max(offset-maxLeadIn, 0); at-- {
		if text[at-1] != '\n' {
			continue
		}
		score := 0
		if text[at] > ' ' {
			score += 2
		}
		if strings.HasSuffix(text[:at], "\n\n") || strings.HasSuffix(text[:at], "\n\r\n") {
			score++
		}
		if score > bestScore {
			best, bestScore = at, score
		}
	}
	return best
}

// Colour has a text coloured lazily. It returns nil if the language is not known.
func Colour(language Language, text *page.Text) page.Lazy {
	if !language.Known() {
		return nil
	}
	highlighter := New(language, text.String())
	text.Painter = highlighter.Paint
	return highlighter
}
