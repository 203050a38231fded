package content

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
)

// Diff returns the unified diff between two versions of a part, or "" if they
// are the same. JSON is compared in its laid-out form. The result is not yet safe to print.
func Diff(ctx context.Context, name string, old, new resource.Part) (string, error) {
	if old.Data == new.Data {
		return "", nil
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %[1]s\n+++ %[1]s\n", Safe(name))
	before, after, ok := Comparable(ctx, old, new)
	if !ok {
		fmt.Fprintf(&out, "The bytes differ: %s before, %s now\n", Size(len(old.Data)), Size(len(new.Data)))
	}
	for hunk := range Hunks(ctx, before, after) {
		out.WriteString(hunk.Header() + "\n" + hunk.Body)
	}
	return out.String(), ctx.Err()
}

// Comparable returns two versions as the texts that are best compared. It
// fails for binary content, and when only the encoding differs.
func Comparable(ctx context.Context, old, new resource.Part) (before, after string, ok bool) {
	before, wasText := Decode(old)
	after, isText := Decode(new)
	if !wasText || !isText || before == after {
		return "", "", false
	}
	if StartsAsJSON(before) || StartsAsJSON(after) {
		var laidBefore string
		var errBefore error
		var beside sync.WaitGroup
		beside.Go(func() {
			defer crash.Guard()
			laidBefore, errBefore = layOutJSON(ctx, before)
		})
		laidAfter, errAfter := layOutJSON(ctx, after)
		beside.Wait()
		if errBefore == nil && errAfter == nil && laidBefore != laidAfter {
			return laidBefore, laidAfter, true
		}
	}
	return before, after, true
}

// Hunk is a group of changes with the lines around them.
type Hunk struct {
	// OldStart and NewStart are the numbers of lines before the hunk.
	OldStart, OldLines, NewStart, NewLines int
	// Body is whole lines, each starting with a space, '-', '+' or '\'.
	Body string
}

// Header is the hunk's "@@" line.
func (h Hunk) Header() string {
	// Lines count from 1, but a side without lines names the line before it.
	oldFirst, newFirst := h.OldStart+min(h.OldLines, 1), h.NewStart+min(h.NewLines, 1)
	return fmt.Sprintf("@@ -%d,%d +%d,%d @@", oldFirst, h.OldLines, newFirst, h.NewLines)
}

const (
	contextLines = 3
	diffWindow   = 128 << 10
	stride       = 512 // bytes compared at once
)

// Hunks yields the differences between two texts, and stops early if ctx ends.
// It compares a window at a time, so that memory goes with the largest change
// and not with the texts.
func Hunks(ctx context.Context, old, new string) iter.Seq[Hunk] {
	return func(yield func(Hunk) bool) {
		old, new := old, new
		oldLine, newLine := 0, 0
		for window := diffWindow; old != new && ctx.Err() == nil; {
			same := sharedStart(old, new)
			skipped := strings.Count(old[:same], "\n")
			old, new, oldLine, newLine = old[same:], new[same:], oldLine+skipped, newLine+skipped

			hunks := completeHunks(ctx, old, new, window)
			if len(hunks) == 0 {
				window *= 16
				continue
			}
			for _, hunk := range hunks {
				hunk.OldStart += oldLine
				hunk.NewStart += newLine
				if !yield(hunk) {
					return
				}
			}
			last := hunks[len(hunks)-1]
			oldDone, newDone := last.OldStart+last.OldLines, last.NewStart+last.NewLines
			old, new = AfterLines(old, oldDone), AfterLines(new, newDone)
			oldLine, newLine = oldLine+oldDone, newLine+newDone
			window = diffWindow
		}
	}
}

// CommonPrefix is the number of leading bytes that two texts share.
func CommonPrefix(a, b string) int {
	limit, same := min(len(a), len(b)), 0
	// Long steps come first, since texts that share their memory are found equal without being read.
	for _, step := range [...]int{stride * stride, stride} {
		for same+step <= limit && a[same:same+step] == b[same:same+step] {
			same += step
		}
	}
	for same < limit && a[same] == b[same] {
		same++
	}
	return same
}

// CommonSuffix is the number of trailing bytes that two texts share.
func CommonSuffix(a, b string) int {
	size := len(a)
	for min(len(a), len(b)) >= stride && a[len(a)-stride:] == b[len(b)-stride:] {
		a, b = a[:len(a)-stride], b[:len(b)-stride]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return size - len(a)
}

// sharedStart is the length of the equal leading lines that no hunk needs as context.
func sharedStart(old, new string) int {
	end := CommonPrefix(old, new)
	for range contextLines + 1 {
		end = strings.LastIndexByte(old[:end], '\n')
		if end < 0 {
			return 0
		}
	}
	return end + 1
}

// AfterLines returns text without its first lines.
func AfterLines(text string, lines int) string {
	for range lines {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

// wholeLines returns the shortest start of text that has at least size bytes and ends a line.
func wholeLines(text string, size int) string {
	if size < len(text) {
		if end := strings.IndexByte(text[size:], '\n'); end >= 0 {
			return text[:size+end+1]
		}
	}
	return text
}

// completeHunks compares the starts of two texts. Where they are cut, it returns only the hunks before a long run of
// equal lines, since a short one may be chance.
func completeHunks(ctx context.Context, old, new string, window int) []Hunk {
	const longRun = 100
	a, b := wholeLines(old, window), wholeLines(new, window)
	d := compareLines(ctx, a, b)
	if len(a) < len(old) || len(b) < len(new) {
		return d.hunks(d.lastRun(longRun))
	}
	return d.hunks(d.old.len(), d.new.len())
}
