//go:build unix

package tui

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/sys/unix"

	"github.com/mcpview/mcpview/tui/notice"
)

// suspender stops the browser for ctrl+z and for SIGTSTP, with the terminal restored.
// Bubble Tea's own way sends SIGTSTP, which no longer stops a Go program that has once caught it.
type suspender struct{ signals chan os.Signal }

// listen handles SIGTSTP until stop is called.
func (s *suspender) listen(program *tea.Program, editorIsOpen func() bool) (stop func()) {
	s.signals = make(chan os.Signal, 1)
	signal.Notify(s.signals, syscall.SIGTSTP)
	go func() {
		for range s.signals {
			if !editorIsOpen() {
				program.Send(s.suspend()())
			} else if hasShellAbove() {
				stopSelf() // the terminal is the editor's to restore
			}
		}
	}()
	return func() {
		signal.Stop(s.signals)
		close(s.signals)
	}
}

func (s *suspender) suspend() tea.Cmd {
	if !hasShellAbove() {
		return notice.Say("There is no shell to suspend to")
	}
	return tea.Exec(s, nil)
}

// hasShellAbove reports whether anything could resume us. A shell with job
// control gives each job a process group other than that of the session's leader.
func hasShellAbove() bool {
	group, _ := unix.Getpgid(0)
	session, _ := unix.Getsid(0)
	return group != session && os.Getppid() != 1 // a container's init makes a group too
}

// Run stops the whole job, since the shell waits for all of it. With the Set methods, it makes a tea.ExecCommand.
func (s *suspender) Run() error {
	signal.Ignore(syscall.SIGTSTP)
	defer signal.Notify(s.signals, syscall.SIGTSTP)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	stopSelf()
	return nil
}

func (*suspender) SetStdin(io.Reader)  {}
func (*suspender) SetStdout(io.Writer) {}
func (*suspender) SetStderr(io.Writer) {}

// stopSelf returns when the process has been resumed.
func stopSelf() {
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	if syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
		<-resumed
	}
}
