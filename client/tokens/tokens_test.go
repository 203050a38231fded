package tokens

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
)

func count(t testing.TB, text string) int {
	t.Helper()
	n, err := Count(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestCountsAgreeWithTiktoken(t *testing.T) {
	data, err := os.ReadFile("testdata/counts.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Text   string `json:"text"`
		Repeat int    `json:"repeat"`
		Tokens int    `json:"tokens"`
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases) < 100 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		if got := count(t, strings.Repeat(c.Text, max(c.Repeat, 1))); got != c.Tokens {
			t.Errorf("%.60q × %d: got %d, want %d", c.Text, c.Repeat, got, c.Tokens)
		}
	}
}

func TestEveryTokenHasItsRank(t *testing.T) {
	v, err := loadVocabulary()
	if err != nil || len(v.starts) != vocabularySize+1 || len(v.text) > vocabularyBytes {
		t.Fatalf("%d tokens in %d bytes: %v", len(v.starts)-1, len(v.text), err)
	}
	for rank := range uint32(vocabularySize) {
		if token := string(v.text[v.starts[rank]:v.starts[rank+1]]); v.rank(token) != rank ||
			len(token) > longestToken {
			t.Fatalf("%q has rank %d, want %d", token, v.rank(token), rank)
		}
	}
}

func TestWindowsOfAnySizeGiveTheSameCount(t *testing.T) {
	v, _ := loadVocabulary()
	m, random := merger{vocabulary: v}, rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{"a", "ab", "etaoin", " \t", "=-", "日本語"} {
		runes := []rune(alphabet)
		var piece strings.Builder
		for piece.Len() < 5000 {
			piece.WriteString(strings.Repeat(string(runes[random.IntN(len(runes))]), 1+random.IntN(3)*random.IntN(40)))
		}
		want := m.merge(piece.String())
		for _, window := range []int{4, 7, 50, 300, mergeWindow} {
			if got, err := m.mergeLong(t.Context(), piece.String(), window); got != want || err != nil {
				t.Errorf("%q in windows of %d: got %d, want %d: %v", alphabet, window, got, want, err)
			}
		}
	}
}

func TestALongRunNeedsOnlyAWindowOfMemory(t *testing.T) {
	v, _ := loadVocabulary()
	m := merger{vocabulary: v}
	got, err := m.mergeLong(t.Context(), strings.Repeat("a", 400_000), mergeWindow)
	if got != 50_000 || err != nil || cap(m.parts) > 2*mergeWindow {
		t.Errorf("%d tokens with room for %d parts: %v", got, cap(m.parts), err)
	}
}

func TestCountingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Count(ctx, "some text"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"It's 1234 o'clock\r\n", " \u0301A中b\xff", "  \n  x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		pieces := 0
		for rest := text; rest != ""; pieces++ {
			size := pieceLength(rest)
			if size < 1 || size > len(rest) || utf8.ValidString(text) && !utf8.ValidString(rest[:size]) {
				t.Fatalf("a piece of %d bytes from %q", size, rest)
			}
			rest = rest[size:]
		}
		if n := count(t, text); n < pieces || n > len(text) {
			t.Fatalf("%d tokens in %d pieces", n, pieces)
		}
	})
}

func BenchmarkCount(b *testing.B) {
	source, err := os.ReadFile("split.go")
	if err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct{ name, text string }{
		{"code", strings.Repeat(string(source), 300)},
		{"one long run", strings.Repeat("a", 1<<20)},
		{"Japanese", strings.Repeat("今日は良い天気ですね。散歩に行きましょう", 20_000)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.text)))
			for b.Loop() {
				count(b, c.text)
			}
		})
	}
}
