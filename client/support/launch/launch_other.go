//go:build !windows

package launch

import (
	"context"
	"os/exec"
)

// protectArguments has nothing to do where arguments are passed as a list.
func protectArguments(*exec.Cmd) error { return nil }

// Shell runs a command line with the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}
