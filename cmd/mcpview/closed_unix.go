//go:build unix

package main

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// watchForClose calls closed when the other end of a pipe, socket or terminal has gone.
// The watch holds file open until stop is called.
func watchForClose(file *os.File, closed func()) (stop func()) {
	stopped, stopper, err := os.Pipe()
	if err != nil {
		return func() {} // the next write still tells
	}
	// macOS reports a hang-up only when it is asked for.
	watched := []unix.PollFd{
		{Fd: int32(file.Fd()), Events: unix.POLLHUP},
		{Fd: int32(stopped.Fd()), Events: unix.POLLIN},
	}
	go func() {
		defer stopped.Close()
		for {
			_, _ = unix.Poll(watched, -1)
			switch {
			case watched[1].Revents != 0, watched[0].Revents&unix.POLLNVAL != 0:
				return
			case watched[0].Revents&(unix.POLLHUP|unix.POLLERR) != 0:
				closed()
				return
			}
			time.Sleep(50 * time.Millisecond) // woken by a signal, or on macOS by input
		}
	}()
	return func() { _ = stopper.Close() }
}
