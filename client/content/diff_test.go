package content

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

func TestDiff(t *testing.T) {
	const header = "--- a\n+++ a\n"
	for _, c := range []struct{ old, new, want string }{
		{"same", "same", ""},
		{"", "one\n", header + "@@ -0,0 +1,1 @@\n+one\n"},
		{"1\n2\n3\n4\n5\n6\n", "1\n2\n3\n4\n5\nsix\n", header + "@@ -3,4 +3,4 @@\n 3\n 4\n 5\n-6\n+six\n"},
		{`{"a":1,"b":2}`, `{"a":1,"b":3}`, header +
			"@@ -1,4 +1,4 @@\n {\n   \"a\": 1,\n-  \"b\": 2\n+  \"b\": 3\n }\n"},
		{"[1]\n", "[ 1 ]\n", header + "@@ -1,1 +1,1 @@\n-[1]\n+[ 1 ]\n"},
		{"\x00", "\x00\x01", header + "The bytes differ: 1 B before, 2 B now\n"},
	} {
		got, err := Diff(
			t.Context(), "a", resource.Part{Data: c.old, Blob: true}, resource.Part{Data: c.new, Blob: true},
		)
		if got != c.want || err != nil {
			t.Errorf("%q to %q: got %q, %v", c.old, c.new, got, err)
		}
	}
}

func TestDiffIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Diff(ctx, "a", resource.Part{Data: "1"}, resource.Part{Data: "2"}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestHunksRebuildTheNewTextAcrossWindows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 12 {
		var old []string
		for i := range 20_000 {
			old = append(old, fmt.Sprintf("@@ line %d of the text\n", i))
		}
		edited, touched := slices.Clone(old), 0
		for edit := range 1 + round*8 {
			at, removed, added := random.IntN(len(edited)-9), random.IntN(9), random.IntN(9)
			edited = slices.Replace(edited, at, at+
				removed, slices.Repeat([]string{fmt.Sprintf("edit %d\n", edit)}, added)...)
			touched += removed + added
		}
		var rebuilt []string
		done, reported := 0, 0
		for hunk := range Hunks(t.Context(), strings.Join(old, ""), strings.Join(edited, "")) {
			rebuilt = append(rebuilt, old[done:hunk.OldStart]...)
			if len(rebuilt) != hunk.NewStart {
				t.Fatalf("round %d: %s comes after %d lines", round, hunk.Header(), len(rebuilt))
			}
			for line := range strings.Lines(hunk.Body) {
				if line[0] != '-' {
					rebuilt = append(rebuilt, line[1:])
				}
				if line[0] != ' ' {
					reported++
				}
			}
			done = hunk.OldStart + hunk.OldLines
		}
		if !slices.Equal(append(rebuilt, old[done:]...), edited) || reported > touched {
			t.Fatalf("round %d: wrong text, or %d lines reported for %d touched", round, reported, touched)
		}
	}
}
