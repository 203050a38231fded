package main

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
)

func TestWatchDiffsTheFirstChangeOfALargeFile(t *testing.T) {
	t.Parallel()
	w, filler := newWorld(t), strings.Repeat("a line that stays\n", 200_000)
	w.write("a.txt", filler+"one\n")
	watch := w.start("watch", "--diff")
	watch.line("watching")
	w.must(os.Rename(w.write("../staged", filler+"two\n"), w.path("a.txt")))
	watch.line("-one")
	watch.line("+two")
}

func TestWatchSaysWhenItHasNoEarlierVersion(t *testing.T) {
	t.Parallel()
	server := serverWith(t, "a://1")
	watch := newWorld(t).start(append([]string{"watch", "--diff"}, server.Args()...)...)
	watch.line("watching")
	server.Put("a://1", "changed")
	watch.line("updated", "a://1", "no diff")
}

func TestWatchKeepsABoundedAmountOfContent(t *testing.T) {
	const blockSize, fits = 1 << 20, maxVersionBytes >> 20
	known := newVersions(workspace.Watch{}, false)
	block := &resource.Reading{Parts: []resource.Part{{Data: strings.Repeat("x", blockSize)}}}
	for i := range 10 * fits {
		known.remember(strconv.Itoa(i), block)
		// The newest reading is kept on top of the limit.
		if got, want := known.history.Bytes(), min(i+1, fits+1)*blockSize; got != want {
			t.Fatalf("after %d readings, %d bytes are kept, want %d", i+1, got, want)
		}
	}
}
