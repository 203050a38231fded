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

// changedLines checks that the hunks turn old into new, and counts the lines that they remove and add.
func changedLines(t testing.TB, old, new string) (changed int) {
	oldLines, done := slices.Collect(strings.Lines(old)), 0
	var rebuilt []string
	for hunk := range Hunks(t.Context(), old, new) {
		rebuilt = append(rebuilt, oldLines[done:hunk.OldStart]...)
		for line := range strings.Lines(hunk.Body) {
			if line[0] != '-' {
				rebuilt = append(rebuilt, line[1:])
			}
			if line[0] != ' ' {
				changed++
			}
		}
		done = hunk.OldStart + hunk.OldLines
	}
	if strings.Join(append(rebuilt, oldLines[done:]...), "") != new {
		t.Fatalf("the hunks do not turn %.80q into %.80q", old, new)
	}
	return changed
}

func randomLines(random *rand.Rand, count, kinds int) (lines []string) {
	for range count {
		lines = append(lines, fmt.Sprintln(random.IntN(kinds)))
	}
	return lines
}

func TestDiffsAreAsSmallAsCanBe(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		old, new := randomLines(random, random.IntN(40), 4), randomLines(random, random.IntN(40), 5)
		shared := make([]int, len(new)+1) // the lengths of the longest common subsequences
		for _, line := range old {
			above := slices.Clone(shared)
			for i := range new {
				shared[i+1] = max(shared[i], above[i+1])
				if line == new[i] {
					shared[i+1] = above[i] + 1
				}
			}
		}
		got := changedLines(t, strings.Join(old, ""), strings.Join(new, ""))
		if want := len(old) + len(new) - 2*shared[len(new)]; got != want {
			t.Fatalf("%q to %q: %d lines changed, want %d", old, new, got, want)
		}
	}
}

func TestChangesAmongSimilarObjectsStaySmall(t *testing.T) {
	const object = "{\n  \"state\": \"ok\",\n  \"count\": 0\n},\n"
	changed := strings.Replace(object, "ok", "failed", 1)
	if got := changedLines(t, strings.Repeat(object, 20_000), changed+strings.Repeat(object, 19_998)+
		changed); got != 4 {
		t.Errorf("%d lines changed", got)
	}
}

func TestUnrelatedTextsGetAValidDiff(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	old, new := randomLines(random, 15_000, 50), randomLines(random, 12_000, 50)
	if got := changedLines(t, strings.Join(old, ""), strings.Join(new, "")); got >= len(old)+len(new) {
		t.Errorf("%d lines changed", got)
	}
}

func BenchmarkDiffOfEveryLine(b *testing.B) {
	var old, new strings.Builder
	for i := 0; old.Len() < 9_000_000; i++ {
		fmt.Fprintf(&old, "line %d of the old text\n", i)
		fmt.Fprintf(&new, "line %d of the new text\n", i)
	}
	for b.Loop() {
		_, _ = Diff(b.Context(), "a", resource.Part{Data: old.String()}, resource.Part{Data: new.String()})
	}
}
