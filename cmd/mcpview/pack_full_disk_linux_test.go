package main

import (
	"math"
	"os/exec"
	"strings"
	"testing"
)

func TestPackWatchWritesOnceTheDiskHasRoomAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("docs/a.txt", "first")
	s := w.open("pack", "docs", "--watch", "-o", "out.md").wait("packed 1 item")
	limitFiles(s.Process(), 0)
	w.write("docs/a.txt", "second")
	s.wait("out.md is kept as it was: writing out.md: file too large")
	w.holds("out.md", "first")
	limitFiles(s.Process(), math.MaxUint64)
	w.holds("out.md", "second")
}

func TestAFullDiskLeavesAllPartsAsTheyWere(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	args := []string{"pack", "a.txt", "b.txt", "--split", "1000", "-o", "out.md"}
	w.write("a.txt", strings.Repeat("a ", 700))
	w.write("b.txt", strings.Repeat("information ", 700))
	w.run(args...).exits(0).says("out-2.md")
	before := w.fileText("out-1.md")

	w.write("a.txt", strings.Repeat("b ", 700))
	// The shell counts in blocks of 512 or 1,024 bytes. Either way, only the first part fits.
	limited := exec.Command("sh", append([]string{"-c", `ulimit -f 6; exec "$@"`, "sh", program}, args...)...)
	limited.Dir, limited.Env = w.dir, w.env
	if said, err := limited.CombinedOutput(); err == nil || !strings.Contains(string(said), "file too large") {
		t.Fatalf("%v: %s", err, said)
	}
	w.wantFileText("out-1.md", before)
}
