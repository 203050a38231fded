package lenient

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/support/bulk"
)

func TestClosingQuoteAgreesWithReadingByteByByte(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{`\"`, `\"`, `\"`, `\"`, `\\`, "a", "abc", "é", `\"a\"`, `\n`, "\xa2\xdc", `"`, `\`}
	for range 20_000 {
		text, from := `\\\`, random.IntN(4)
		for range random.IntN(30) {
			text += pieces[random.IntN(len(pieces))]
		}
		want := -1
		for i := from; i < len(text) && want < 0; i++ {
			switch text[i] {
			case '\\':
				i++
			case '"':
				want = i
			}
		}
		if got := ClosingQuote(text, from); got != want {
			t.Fatalf("from %d in %q: got %d, want %d", from, text, got, want)
		}
	}
}

func TestALargeStringIsUnescapedAsItsPiecesAre(t *testing.T) {
	const piece, plain = `\"é\ud83d\ude00 \\ \ \u12 3\n`, "\"é😀 \\ \\ \\u12 3\n"
	count := bulk.Large/len(piece) + 1
	for _, shift := range []string{"", "123456", "123456789012"} {
		if Value(`"`+shift+strings.Repeat(piece, count)+`"`).String() != shift+strings.Repeat(plain, count) {
			t.Errorf("after %q it differs", shift)
		}
	}
}
