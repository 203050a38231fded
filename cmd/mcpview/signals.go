package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// returnLimit is how long a command may take to return after a signal. The time that its servers get comes on top.
const returnLimit = 3 * time.Second

// interruption is the cause of a context that a signal ended.
type interruption syscall.Signal

func (i interruption) Error() string { return syscall.Signal(i).String() }
func (i interruption) Unwrap() error { return context.Canceled }
func (i interruption) exitCode() int { return exitSignal + int(i) }

// handleSignals ends the command's context at the first signal.
func (a *app) handleSignals() {
	// With SIGPIPE caught, a closed pipe is only an error from Write, so the servers can still be stopped.
	// signal.Ignore would do that too, but the servers' commands would inherit it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) { // As under nohup.
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for received := range signals {
			if !a.editor.Owns(received) {
				a.interrupt(received.(syscall.Signal))
			}
		}
	}()
}

// interrupt ends the command as a signal does. If the command does not return,
// the servers are stopped and the program exits anyway.
func (a *app) interrupt(cause syscall.Signal) {
	// Only a key kills the servers at once. A second SIGHUP does not, because a closing terminal sends two.
	fromKey := cause == syscall.SIGINT || cause == syscall.SIGQUIT
	if fromKey && a.ending.Swap(true) {
		a.killServers()
	}
	if a.ctx.Err() != nil {
		return
	}
	a.cancel(interruption(cause))
	go func() {
		select {
		case <-time.After(returnLimit):
		case <-a.killed.Done():
			time.Sleep(returnLimit / 10) // for the browser to restore the terminal
		}
		a.close()
		os.Exit(interruption(cause).exitCode())
	}()
}

// endWhenClosed interrupts the command when nobody is left to read file, which
// it would otherwise learn only at its next write. A terminal can close with no SIGHUP.
func (a *app) endWhenClosed(file *os.File, cause syscall.Signal) {
	stop := watchForClose(file, func() { a.interrupt(cause) })
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stopWatching = append(a.stopWatching, stop)
}

// endWithOutput is endWhenClosed for standard output.
func (a *app) endWithOutput() {
	if a.onTerminal {
		a.endWhenClosed(a.stdout, syscall.SIGHUP)
	} else if info, err := a.stdout.Stat(); err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0 {
		a.endWhenClosed(a.stdout, syscall.SIGPIPE)
	}
}
