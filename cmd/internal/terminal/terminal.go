// Package terminal runs a program in a pseudo-terminal and keeps its screen in
// an emulator, for end-to-end tests and the benchmark.
package terminal

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/mcpview/mcpview/client/support/signal"
)

// Options describe the terminal. The zero value is 120x36, dark, and waits 30 seconds.
type Options struct {
	Width, Height int
	Light         bool
	// Timeout is the longest that any method waits.
	Timeout time.Duration
}

// Terminal is a running program and its screen. It is safe for concurrent use.
type Terminal struct {
	command *exec.Cmd
	pty     *os.File
	timeout time.Duration
	// exited is closed when the program has ended, and drained when all of its output is on the screen.
	exited, drained chan struct{}

	mu               sync.Mutex
	emulator         *vt.Emulator
	painted          signal.Broadcast // notified after each write to the screen
	clipboard, title string
}

// Start runs command with the terminal as its controlling one, and as each of
// its standard streams that is not set. The caller must call Close.
func Start(command *exec.Cmd, options Options) (*Terminal, error) {
	width, height := cmp.Or(options.Width, 120), cmp.Or(options.Height, 36)
	t := &Terminal{
		command: command, timeout: cmp.Or(options.Timeout, 30*time.Second), emulator: vt.NewEmulator(width, height),
		exited: make(chan struct{}), drained: make(chan struct{}),
	}
	if options.Light {
		t.emulator.SetDefaultBackgroundColor(color.White)
		t.emulator.SetDefaultForegroundColor(color.Black)
	}
	t.emulator.SetCallbacks(vt.Callbacks{Title: func(title string) { t.title = title }})
	t.emulator.RegisterOscHandler(52, func(data []byte) bool {
		if text, err := base64.StdEncoding.AppendDecode(nil, data[bytes.LastIndexByte(data, ';')+1:]); err == nil {
			t.clipboard = string(text)
		}
		return true
	})
	// Of two values for a variable the later wins, so the caller's stay.
	if command.Env == nil {
		command.Env = os.Environ()
	}
	command.Env = append([]string{"TERM=xterm-256color", "COLORTERM=truecolor"}, command.Env...)

	var err error
	t.pty, err = startInPty(command, size(width, height))
	if err != nil {
		return nil, fmt.Errorf("start %s in a terminal: %w", command.Path, err)
	}
	go t.forwardInput()
	go t.readOutput()
	go func() {
		_ = command.Wait() // ExitCode reports the outcome.
		close(t.exited)
	}()
	return t, nil
}

func size(width, height int) *pty.Winsize {
	return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
}

// forwardInput sends keys, and the emulator's answers to queries, to the program.
func (t *Terminal) forwardInput() {
	_, _ = io.Copy(t.pty, t.emulator)
	// The emulator blocks until its input is read, also when the program has gone.
	_, _ = io.Copy(io.Discard, t.emulator)
}

func (t *Terminal) readOutput() {
	defer close(t.drained)
	buffer := make([]byte, 64<<10)
	for {
		n, err := t.pty.Read(buffer)
		t.mu.Lock()
		_, _ = t.emulator.Write(buffer[:n])
		t.painted.Notify()
		t.mu.Unlock()
		if err != nil {
			return
		}
	}
}

func locked[T any](t *Terminal, at func() T) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return at()
}

// Screen is the text on the screen, without trailing spaces.
func (t *Terminal) Screen() string { return locked(t, t.emulator.String) }

// Styled is the screen with its colours and attributes, as escape sequences.
func (t *Terminal) Styled() string { return locked(t, t.emulator.Render) }

// AltScreen reports whether the alternate screen is showing.
func (t *Terminal) AltScreen() bool { return locked(t, t.emulator.IsAltScreen) }

// CursorHidden reports whether the program has hidden the cursor.
func (t *Terminal) CursorHidden() bool { return locked(t, t.emulator.CursorHidden) }

// Clipboard is the text last copied with OSC 52.
func (t *Terminal) Clipboard() string { return locked(t, func() string { return t.clipboard }) }

// Title is the window's title.
func (t *Terminal) Title() string { return locked(t, func() string { return t.title }) }

// Style is the colours and attributes of a cell, counted from 0 at the top left.
func (t *Terminal) Style(x, y int) uv.Style {
	return locked(t, func() uv.Style {
		if cell := t.emulator.CellAt(x, y); cell != nil {
			return cell.Style
		}
		return uv.Style{}
	})
}

// Find returns the cell where text first appears.
func (t *Terminal) Find(text string) (x, y int, found bool) {
	for y, line := range strings.Split(t.Screen(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			return ansi.StringWidth(before), y, true
		}
	}
	return 0, 0, false
}

// Wait returns when text is on the screen.
func (t *Terminal) Wait(text string) error {
	shows := func(screen string) bool { return strings.Contains(screen, text) }
	return t.WaitUntil(fmt.Sprintf("%q is on the screen", text), shows)
}

// WaitGone returns when text is not on the screen.
func (t *Terminal) WaitGone(text string) error {
	lacks := func(screen string) bool { return !strings.Contains(screen, text) }
	return t.WaitUntil(fmt.Sprintf("%q is gone", text), lacks)
}

// WaitUntil tries holds now and after each paint. It may call the other methods
// that look at the terminal. The error says what was awaited and shows the screen.
func (t *Terminal) WaitUntil(what string, holds func(screen string) bool) error {
	deadline := time.NewTimer(t.timeout)
	defer deadline.Stop()
	for failure := ""; ; {
		painted := locked(t, t.painted.Next)
		screen := t.Screen()
		if holds(screen) {
			return nil
		}
		if failure != "" {
			return fmt.Errorf("%s while waiting until %s:\n%s", failure, what, screen)
		}
		select {
		case <-painted:
		case <-t.drained:
			failure = "the program ended"
		case <-deadline.C:
			failure = "time ran out"
		}
	}
}

// Process is the running program, for signals.
func (t *Terminal) Process() *os.Process { return t.command.Process }

// ExitCode waits until the program has ended and its output is on the screen.
// It is -1 if a signal killed the program.
func (t *Terminal) ExitCode() (int, error) {
	deadline := time.After(t.timeout)
	for _, done := range []chan struct{}{t.exited, t.drained} {
		select {
		case <-done:
		case <-deadline:
			return 0, fmt.Errorf("the program did not end:\n%s", t.Screen())
		}
	}
	return t.command.ProcessState.ExitCode(), nil
}

// Disconnect closes the terminal under the program. A program that ignores SIGHUP is told in no other way.
func (t *Terminal) Disconnect() { _ = t.pty.Close() }

// Close ends the program as closing its window would, and kills it if that is not enough.
func (t *Terminal) Close() {
	hangUp(t.command.Process)
	select {
	case <-t.exited:
	case <-time.After(5 * time.Second):
		_ = t.command.Process.Kill()
		<-t.exited
	}
	_ = t.pty.Close()
	_ = t.emulator.Close()
}
