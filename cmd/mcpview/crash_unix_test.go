//go:build unix

package main

import (
	"os"
	"os/signal"
	"syscall"
	"testing"

	"github.com/mcpview/mcpview/client/support/crash"
)

// The program under test gets a goroutine that panics on SIGUSR1.
func init() {
	if os.Getenv(asProgram) == "" {
		return
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1)
	go func() {
		defer crash.Guard()
		<-signals
		panic("a fault in the background")
	}()
}

func TestAPanicInTheBackgroundRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "some text")
	s := w.open().wait("some text")
	w.must(s.Process().Signal(syscall.SIGUSR1))
	s.exits(2).wait("panic: a fault in the background")
	if s.AltScreen() || s.CursorHidden() {
		t.Error("the terminal was not restored")
	}
}
