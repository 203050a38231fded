package syntax

import (
	"bytes"
	"iter"
	"runtime"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"github.com/mcpview/mcpview/tui/preview/page"
)

func lookAt(h *Highlighter, offset int) page.Look {
	canvas := page.NewCanvas(offset, offset+1)
	h.Paint(canvas)
	return canvas.Looks[0]
}

func TestEveryLanguageCoversItsText(t *testing.T) {
	const text = "a = \"é\xff\" # 1\r\n<b>\r/* c"
	for _, name := range lexers.Names(false) {
		h := New(Named(name), text)
		h.Advance(t.Context(), len(text))
		if !h.Reached(0, len(text)) {
			t.Errorf("%s stopped short", name)
		}
	}
}

func TestCommentsAcrossWindows(t *testing.T) {
	comment := "/*\n" + strings.Repeat("var inside\n", 30) + "*/\nvar x\n"
	text := strings.Repeat(comment, 20)
	h := New(Named("go"), text)
	h.fromTop.window = 2*len(comment) + 10
	h.Advance(t.Context(), len(text))
	for end := len(comment); end <= len(text); end += len(comment) {
		if inside, after := lookAt(
			h, end-len("var inside\n*/\nvar x\n"),
		), lookAt(h, end-len("var x\n")); inside != page.Comment || after != page.Keyword {
			t.Errorf("at %d: %v, then %v", end, inside, after)
		}
	}
}

func TestOnlyLinesThatAreTooLongStayPlain(t *testing.T) {
	line := func(size int) string { return "var " + strings.Repeat("x", size-5) + "\n" }
	text := line(maxLine) + line(10*maxLine) + line(9)
	h := New(Named("go"), text)
	h.Advance(t.Context(), len(text))
	if got := [3]page.Look{
		lookAt(h, 0), lookAt(h, maxLine), lookAt(h, 11*maxLine),
	}; got != [3]page.Look{page.Keyword, page.Plain, page.Keyword} {
		t.Errorf("got %v", got)
	}
}

func TestHighlightingEndsAtMaxText(t *testing.T) {
	for size, want := range map[int]page.Look{maxText - 10: page.Keyword, maxText + 1<<20: page.Plain} {
		h := New(Named("go"), strings.Repeat("x", size)+"\nvar x\n")
		h.Advance(t.Context(), 2*maxText)
		if lookAt(h, size+1) != want {
			t.Errorf("after %d bytes: %v", size, lookAt(h, size+1))
		}
	}
}

func TestANewVersionReusesColours(t *testing.T) {
	old, edited := New(Named("go"), "var a\nx\nfunc b"), New(Named("go"), "var a\nlonger\nfunc b")
	old.Advance(t.Context(), 100)
	edited.ReuseColours(old)
	if lookAt(edited, 0) != page.Keyword || lookAt(edited, 7) != page.Plain ||
		lookAt(edited, 13) != page.Keyword {
		t.Error("the unchanged text lost its colours")
	}
}

func TestThePassFromTheTopCorrectsAGuess(t *testing.T) {
	text := "`\n" + strings.Repeat("var "+strings.Repeat("x", 100)+"\n", 300) + "var inside\n`\n"
	h, inside := New(Named("go"), text), strings.Index(text, "var inside")
	if h.NeedsGuess(0, 100) || !h.NeedsGuess(inside, len(text)) {
		t.Fatal("only what is far from the top needs a guess")
	}
	h.Guess(t.Context(), inside, len(text))
	if lookAt(h, inside) != page.Keyword || h.NeedsGuess(inside, len(text)) {
		t.Errorf("guessed %v", lookAt(h, inside))
	}
	h.Advance(t.Context(), len(text))
	if lookAt(h, inside) != page.String {
		t.Errorf("corrected to %v", lookAt(h, inside))
	}
}

func TestPastMaxTextThereIsOnlyTheGuess(t *testing.T) {
	text := strings.Repeat("\n", maxText+nearby) + "var x\n"
	h, last := New(Named("go"), text), maxText+nearby
	if !h.Reached(last, len(text)) || !h.NeedsGuess(last, len(text)) {
		t.Fatal("the pass from the top would never get there")
	}
	h.Guess(t.Context(), last, len(text))
	if lookAt(h, last) != page.Keyword {
		t.Errorf("guessed %v", lookAt(h, last))
	}
}

func TestALexerThatIsLeftMidTextEnds(t *testing.T) {
	New(Named("go"), strings.Repeat("var x = 1\n", 5000)).Advance(t.Context(), 1)
	for stacks := make([]byte, 1<<20); bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("syntax.lex(")); {
		runtime.GC()
	}
}

// failingLexer panics on a text that starts with "bad".
type failingLexer struct{ chroma.Lexer }

func (l failingLexer) Tokenise(options *chroma.TokeniseOptions, text string) (iter.Seq[chroma.Token], error) {
	if strings.HasPrefix(text, "bad") {
		panic("a match took too long")
	}
	return l.Lexer.Tokenise(options, text)
}

func TestALexerThatFailsGoesOnAtTheNextLineButNotForEver(t *testing.T) {
	for failures, want := range map[int]page.Look{maxFailures - 1: page.Keyword, maxFailures: page.Plain} {
		text := strings.Repeat("bad\n", failures) + "var x\n"
		h := New(Language{failingLexer{Named("go").lexer}}, text)
		h.Advance(t.Context(), len(text))
		if got := lookAt(h, strings.Index(text, "var")); got != want {
			t.Errorf("after %d failures: %v", failures, got)
		}
	}
}
