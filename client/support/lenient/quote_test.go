package lenient

import (
	"math/rand/v2"
	"testing"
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
