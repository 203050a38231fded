//go:build unix

package suspend

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/sys/unix"

	"github.com/mcpview/mcpview/tui/notice"
)

// Suspender stops the browser for ctrl+z and for SIGTSTP, with the terminal restored.
// Bubble Tea's own way sends SIGTSTP, which no longer stops a Go program that has once caught it.
type Suspender struct{ signals chan os.Signal }

// Listen handles SIGTSTP until stop is called.
func (s *Suspender) Listen(program *tea.Program, editorIsOpen func() bool) (stop func()) {
	s.signals = make(chan os.Signal, 1)
	signal.Notify(s.signals, syscall.SIGTSTP)
	go func() {
		for range s.signals {
			if !editorIsOpen() {
				program.Send(s.Suspend()())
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

func (s *Suspender) Suspend() tea.Cmd {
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
func (s *Suspender) Run() error {
	signal.Ignore(syscall.SIGTSTP)
	defer signal.Notify(s.signals, syscall.SIGTSTP)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	stopSelf()
	return nil
}

func (*Suspender) SetStdin(io.Reader)  {}
func (*Suspender) SetStdout(io.Writer) {}
func (*Suspender) SetStderr(io.Writer) {}

// stopSelf returns when the process has been resumed.
func stopSelf() {
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	if syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
		<-resumed
	}
}
