package main

import (
	"os"
	"strings"
	"testing"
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
