// Command mcpview is a terminal browser for MCP resources, with commands for scripts.
//
// This package is flags and printing. Each command has a file that registers it, reads its flags, asks the
// client/workspace for the work, and prints the result. Data goes to standard output and all else to standard error.
// advice.go adds to an error which flag would help, and browse.go hands the workspace to package tui.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"syscall"

	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/embeddedserver/files"
)

// The exit codes. After a signal it is exitSignal plus the signal's number, as in a shell.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	exitSignal = 128
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	a := newApp()
	a.handleSignals()
	defer a.close() // after a panic too
	code := a.execute(args)
	a.close()
	switch {
	case a.killed.Err() != nil:
		return interruption(syscall.SIGINT).exitCode()
	case code == exitDone && a.failed.Load():
		return exitFailed
	}
	return code
}

// execute runs a command line, reports its error and returns the exit code.
func (a *app) execute(args []string) int {
	root := newRootCommand(a)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(a.ctx)
	if err == nil && a.printed.Len() > 0 {
		a.started = true
		_, err = a.stdout.WriteString(a.printed.String())
	}

	stopped, wasStopped := errors.AsType[interruption](context.Cause(a.ctx))
	// An interrupt is the usual end of watch, and so a success. A closed pipe is not.
	lostReader := a.live && stopped == interruption(syscall.SIGPIPE)
	switch {
	case err == nil && !a.failed.Load() && !lostReader:
		return exitDone
	case wasStopped:
		return stopped.exitCode()
	case err == nil:
		return exitFailed
	case isClosedOutput(err):
		return interruption(syscall.SIGPIPE).exitCode()
	}
	a.warn(err)
	if !a.started || isUsage(err) {
		fmt.Fprintf(a.stderr, "See '%s --help'.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailed
}

// isClosedOutput reports whether the reader of standard output has gone, as head does.
func isClosedOutput(err error) bool {
	const windowsPipeClosing, windowsPipeBroken = syscall.Errno(232), syscall.Errno(109)
	var write *fs.PathError
	if !errors.As(err, &write) || write.Path != os.Stdout.Name() {
		return false
	}
	return errors.Is(write, syscall.EPIPE) ||
		runtime.GOOS == "windows" && (errors.Is(write, windowsPipeClosing) || errors.Is(write, windowsPipeBroken))
}

// wrongUsage is an error in the command line itself.
type wrongUsage struct{ error }

func (e wrongUsage) Unwrap() error { return e.error }

// usageError is an error that makes the exit code 2.
func usageError(format string, args ...any) error {
	return wrongUsage{fmt.Errorf(format, args...)}
}

// isUsage reports whether the command line itself is at fault.
func isUsage(err error) bool {
	return errors.As(err, new(wrongUsage)) || errors.Is(err, files.ErrBadGlob) ||
		errors.As(err, new(*workspace.BadWordError)) || errors.As(err, new(*workspace.AmbiguousNameError))
}
