package content_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcpview/mcpview/client/content"
)

func TestWordEditsKeepPhrasesTogether(t *testing.T) {
	got := content.WordEdits(t.Context(), "Searches all the tide tables, 東京", "Searches a few tide tables, 東北")
	want := []content.Edit{
		{Same: "Searches "}, {Old: "all the", New: "a few"}, {Same: " tide tables, 東"}, {Old: "京", New: "北"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWordEditsLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"tide", "a", " ", " ", "\n", "\r\n", ",", "\u200b", "\xff", "é", "海"}
	text := func() (text string) {
		for range random.IntN(20) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 500 {
		old, new := text(), text()
		var gotOld, gotNew string
		for _, edit := range content.WordEdits(t.Context(), old, new) {
			gotOld, gotNew = gotOld+edit.Same+edit.Old, gotNew+edit.Same+edit.New
		}
		if gotOld != old || gotNew != new {
			t.Fatalf("%q and %q came back as %q and %q", old, new, gotOld, gotNew)
		}
	}
}
