//go:build unix

package main

import (
	"testing"

	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

func TestSuspendingHandsTheTerminalBackAndResumingTakesItAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "the first")
	w.write("b.txt", "the second")
	command := w.command()
	command.Args = []string{
		"sh", "-mc", `"$0"; echo stopped; read line; echo "read $line."; read line; fg`, command.Path,
	}
	command.Path = "/bin/sh"
	s := w.openCommand(command, terminal.Options{}).wait("the first").press("ctrl+z").wait("stopped")
	if s.AltScreen() || s.CursorHidden() {
		t.Error("the terminal was not restored")
	}
	s.enter("a line").wait("read a line.")

	w.write("a.txt", "changed meanwhile")
	s.press("enter").wait("changed meanwhile").press("j").wait("the second")
	if !s.AltScreen() {
		t.Error("the browser is drawn over the shell's screen")
	}
	s.press("q").exits(0)
	if s.AltScreen() || s.CursorHidden() {
		t.Error("the terminal was not restored after resuming")
	}
}
