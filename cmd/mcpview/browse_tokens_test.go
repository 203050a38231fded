package main

import (
	"os"
	"strings"
	"testing"
)

func writeWords(w *world) {
	for name, count := range map[string]int{"a.txt": 2, "src/big.txt": 1200, "src/small.txt": 30} {
		w.write(name, strings.Repeat(" word", count))
	}
}

func TestLocalTokensAreKeptCurrent(t *testing.T) {
	w := newWorld(t)
	writeWords(w)
	s := w.open().wait("3 resources")
	s.Press("t")
	s.wait("Tokens · 1,232", "1.2k")
	w.write("a.txt", strings.Repeat(" word", 102))
	s.wait("Tokens · 1,332")
	w.write("new.txt", " word")
	w.must(os.Remove(w.path("src/big.txt")))
	s.wait("Tokens · 133 ")
}

func TestLsCountsTokens(t *testing.T) {
	w := newWorld(t)
	writeWords(w)
	w.run("ls", "--tokens").exits(0).
		prints("1200\t" + w.uri("src/big.txt") + "\n30\t" + w.uri("src/small.txt") + "\n2\t" + w.uri("a.txt") + "\n")
	w.run("ls", "--tokens", "--tree").exits(0).shows(" 1,230 ━━━━━━━━━━ ├── src", "    30 ╸───────── │   └── small.txt")
	w.run("ls", "--tokens", "--json").exits(0).shows(`"tokens":1200`)

	w.run("ls", "--tokens", "--tree", "--max-file", "1k").exits(1).shows("≥30", "✗").says("big.txt")
	w.run("ls", "--tokens", "--json", "--max-file", "1k").exits(1).shows(`"tokens":null`)
	w.run("ls", "--tokens", "--templates").exits(2)
}

func TestMarksAreOfferedByTheNextRun(t *testing.T) {
	w := newWorld(t)
	writeWords(w)
	run := func(script func(screen)) {
		s := w.open().wait("● live")
		script(s)
		s.Press("q")
		s.exits(0)
	}
	run(func(s screen) {
		s.wait("3 resources").Press("ctrl+a")
		s.wait("context: 3")
	})
	run(func(s screen) { s.wait("u restore 3 marks") }) // An offer that is not taken stands.
	w.must(os.Remove(w.path("a.txt")))
	run(func(s screen) {
		s.Press("u")
		s.wait("Brought back 2 marks; 1 no longer there", "context: 2").Press("ctrl+a")
		s.waitGone("context: 2")
	})
	run(func(s screen) {
		s.Press("u")
		s.wait("no marks from the last run")
	})
}
