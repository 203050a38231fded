package launch

import (
	"context"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// protectArguments runs a batch file through cmd.exe itself. Windows would do so too, but with the wrong quoting.
func protectArguments(cmd *exec.Cmd) error {
	path := cmd.Path
	if !filepath.IsAbs(path) {
		path = filepath.Join(cmd.Dir, path)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	// This adds the extension to a path such as node_modules\.bin\server.
	if found, err := exec.LookPath(path); err == nil {
		path = found
	}
	if !isBatchFile(path) {
		return nil
	}
	line, err := batchCommandLine(path, cmd.Args[1:])
	if err != nil {
		return err
	}
	system, err := windows.GetSystemDirectory()
	cmd.Path, cmd.SysProcAttr = filepath.Join(system, "cmd.exe"), &syscall.SysProcAttr{CmdLine: line}
	return err
}

// Shell runs a command line with the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	system, _ := windows.GetSystemDirectory() // Without it, the command fails to start.
	cmd := exec.CommandContext(ctx, filepath.Join(system, "cmd.exe"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return cmd
}
