// Package launch prepares a command so that its arguments arrive as text on every system.
package launch

import (
	"context"
	"os/exec"
)

// Command is exec.CommandContext for a command that runs in dir. It fails if
// the program is not found, or if an argument cannot be passed to it.
func Command(ctx context.Context, words []string, dir string) (*exec.Cmd, error) {
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir = dir
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	return cmd, protectArguments(cmd)
}
