//go:build !windows

package launch

import "os/exec"

// protectArguments has nothing to do where arguments are passed as a list.
func protectArguments(*exec.Cmd) error { return nil }
