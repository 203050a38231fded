package desktop

import (
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"
)

// signalDelay is how long a signal that ended the editor may take to be seen here.
const signalDelay = 250 * time.Millisecond

// Editor tells when the user's editor has the terminal. The keys that send
// signals are then meant for it, though they reach mcpview too. The zero value is ready.
type Editor struct {
	open     atomic.Bool
	closedAt atomic.Pointer[time.Time]
}

// IsOpen reports whether the editor is running.
func (e *Editor) IsOpen() bool { return e.open.Load() }

// Owns reports whether a signal that has just arrived was meant for the editor.
func (e *Editor) Owns(signal os.Signal) bool {
	if signal != os.Interrupt && signal != syscall.SIGQUIT {
		return false
	}
	if e.open.Load() {
		return true
	}
	closedAt := e.closedAt.Load()
	return closedAt != nil && time.Since(*closedAt) < signalDelay
}

// editorRun is a tea.ExecCommand that keeps an Editor up to date.
type editorRun struct {
	editor  *Editor
	command *exec.Cmd
}

func (r editorRun) Run() error {
	// SIGTERM lets the editor restore the terminal, which the default SIGKILL would not.
	r.command.Cancel = func() error { return r.command.Process.Signal(syscall.SIGTERM) }
	r.editor.open.Store(true)
	err := r.command.Run()
	r.editor.closedAt.Store(new(time.Now()))
	r.editor.open.Store(false)
	return err
}

func (r editorRun) SetStdin(in io.Reader)   { r.command.Stdin = in }
func (r editorRun) SetStdout(out io.Writer) { r.command.Stdout = out }
func (r editorRun) SetStderr(out io.Writer) { r.command.Stderr = out }
