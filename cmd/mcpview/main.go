// Command mcpview is a terminal browser for MCP resources.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

// The exit codes. After a signal it is exitSignal plus the signal's number, as in a shell.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	exitSignal = 128
)

// shutdownGrace is how long a command may take to return after a signal.
const shutdownGrace = 3 * time.Second

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	a := newApp()
	defer a.close()
	ctx := a.untilSignal()

	root := newRootCommand(a)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)

	var stopped interruption
	switch {
	case err == nil && !a.failed.Load():
		return exitDone
	case errors.As(context.Cause(ctx), &stopped):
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

// interruption is the cause of a context that a signal ended.
type interruption syscall.Signal

func (i interruption) Error() string { return syscall.Signal(i).String() }
func (i interruption) Unwrap() error { return context.Canceled }
func (i interruption) exitCode() int { return exitSignal + int(i) }

// untilSignal returns the context of the command. If the command does not
// return when it ends, the servers are stopped and the program exits anyway.
func (a *app) untilSignal() context.Context {
	// Caught, a closed pipe is an error from Write and the servers are stopped. Ignored, they would inherit that.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // As under nohup.
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		stopped := interruption((<-signals).(syscall.Signal))
		cancel(stopped)
		deadline := time.After(shutdownGrace)
		for waiting := true; waiting; {
			select {
			case next := <-signals:
				// A closing terminal hangs up twice, but a second ctrl+c means now.
				waiting = next != os.Interrupt
			case <-deadline:
				waiting = false
			}
		}
		a.close()
		os.Exit(stopped.exitCode())
	}()
	return ctx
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

// usageError is an error that makes the exit code 2.
func usageError(format string, args ...any) error {
	return wrongUsage{fmt.Errorf(format, args...)}
}

func isUsage(err error) bool { return errors.As(err, new(wrongUsage)) }
