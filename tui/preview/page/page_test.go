package page

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/client/content"
)

func FuzzText(f *testing.F) {
	for _, seed := range []string{
		"", "\n", "a\r\n\nb", strings.Repeat("1234567\n", indexStride/4), strings.Repeat("x", 3*indexStride) + "\ny",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		text, row, offset := NewText(source), 0, 0
		for line := range strings.Lines(source) {
			if text.Offset(row) != offset || text.RowAt(offset+len(line)-1) != row ||
				text.Line(row) != withoutLineEnd(line) {
				t.Fatalf("row %d at %d is %q", row, text.Offset(row), text.Line(row))
			}
			row, offset = row+1, offset+len(line)
		}
		if text.Len() != row {
			t.Errorf("%d rows, want %d", text.Len(), row)
		}
	})
}

func FuzzGlyphs(f *testing.F) {
	f.Add("a\u200d日é\u0301👩\u200d💻\U000e0041\x1b\xff")
	f.Fuzz(func(t *testing.T, line string) {
		line = strings.ReplaceAll(line, "\t", "")
		var drawn strings.Builder
		for at := 0; at < len(line); {
			glyph := GlyphAt(line, at, 0)
			if glyph.Bytes < maxCluster/2 && glyph.Cells != ansi.StringWidth(glyph.Text) {
				t.Fatalf("%+v is %d wide", glyph, ansi.StringWidth(glyph.Text))
			}
			drawn.WriteString(glyph.Text)
			at += glyph.Bytes
		}
		if drawn.String() != content.Safe(line) {
			t.Errorf("%q is drawn as %q", line, drawn.String())
		}
	})
}

func TestBuilderKeepsEveryBytesLook(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var built Builder
	var want []Look
	for range 2000 {
		size, look := random.IntN(1<<random.IntN(11)), Look(random.IntN(3))
		built.Add(strings.Repeat("x", size), look)
		want = append(want, slices.Repeat([]Look{look}, size)...)
	}
	for from := 0; from < len(want); from += 777 {
		canvas := NewCanvas(from, min(from+900, len(want)))
		built.Paint(canvas)
		if !slices.Equal(canvas.Looks, want[from:canvas.To()]) {
			t.Fatalf("wrong looks from %d", from)
		}
	}
}
