//go:build !unix

package terminal

import (
	"os"
	"os/exec"

	"github.com/creack/pty"
)

// Supported reports whether this system has pseudo-terminals.
const Supported = false

func startInPty(*exec.Cmd, *pty.Winsize) (*os.File, error) { return nil, pty.ErrUnsupported }

func hangUp(process *os.Process) { _ = process.Kill() }
