package main

import (
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
)

func TestAgainstMarksWhatDiffersAndStaysCurrent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("old/changed.txt", "high tide\n")
	w.write("new/changed.txt", "low tide\n")
	w.write("old/gone.txt", "only before\n")
	w.write("old/same.txt", "calm\n")
	w.write("new/same.txt", "calm\n")
	s := w.open("--against", "old/", "new/").waitRow("~", "changed.txt").waitRow("-", "gone.txt")
	s.wait("low tide").press("d").wait("- high tide", "+ low tide")

	w.write("new/changed.txt", "no tide\n")
	s.wait("+ no tide", "- high tide")
	s.press("j").wait("only before").press("d").wait("- only before")
	s.press("space").wait("The server no longer has this")

	s.press("D").wait("removed resource gone.txt", "+no tide")
	w.write("new/fresh.txt", "only now\n")
	s.wait("added resource fresh.txt").press("esc").wait("same.txt")
	s.press("/").enter("diff:any").waitGone("same.txt").wait("fresh.txt")
}

func TestAgainstShowsADefinitionsDifferences(t *testing.T) {
	t.Parallel()
	old, live := mcptest.New(t, mcptest.HTTP), mcptest.New(t, mcptest.HTTP)
	old.PutTool(mcptest.Tool{Name: "search", Description: "Searches quickly"})
	live.PutTool(mcptest.Tool{Name: "search", Description: "Searches slowly"})
	s := newWorld(t).open("--against", old.Target().URL, live.Target().URL).waitRow("~", "search")
	s.press("G").wait("Searches slowly").press("d").wait("[-quickly-]{+slowly+}")
	live.PutTool(mcptest.Tool{Name: "search", Description: "Searches quickly"})
	s.wait("No differences")
}

func TestAgainstTakesOneServerThatExists(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a/file", "")
	w.write("b/file", "")
	w.run("--against", "a/", "a/", "b/").exits(2).says("--against compares one server, and 2 are given")
	w.run("--against", "./nothing", "a/").exits(1).says("--against", "nothing")
}
