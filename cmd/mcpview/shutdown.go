package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcpview/mcpview/client"
)

// quietWait is how long servers may take to exit before the user is told.
const quietWait = 500 * time.Millisecond

// close finishes the output, and then ends all connections and their commands.
// It does so once, and every caller waits for that.
func (a *app) close() {
	a.closing.Do(func() {
		a.mu.Lock()
		conns, log, stopWatching := a.conns, a.logSink, a.stopWatching
		a.mu.Unlock()
		for _, stop := range stopWatching {
			stop()
		}
		// Whoever reads the output need not wait for the servers. Some file systems report a full disk only now.
		if err := a.stdout.Close(); !a.failed.Load() {
			a.warn(err)
		}
		a.closeConnections(conns)
		if log != nil {
			_ = log.Close() // it reports its own failure
		}
		a.awaitQuestion() // it must restore the terminal
		a.mu.Lock()
		defer a.mu.Unlock()
		a.warn(a.lateWarning)
	})
}

// warnAtExit is warn for when the browser has the screen.
func (a *app) warnAtExit(err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lateWarning = errors.Join(a.lateWarning, err)
}

func (a *app) closeConnections(conns []*client.Conn) {
	closed := make(chan *client.Conn)
	for _, conn := range conns {
		go func() {
			_ = conn.Close()
			closed <- conn
		}()
	}
	slow := time.After(quietWait)
	for open := slices.Clone(conns); len(open) > 0; {
		select {
		case done := <-closed:
			open = slices.DeleteFunc(open, func(conn *client.Conn) bool { return conn == done })
		case <-slow:
			go a.noteWait(slices.Clone(open)) // standard error may be stalled
		}
	}
}

func (a *app) noteWait(open []*client.Conn) {
	commands := slices.DeleteFunc(open, func(conn *client.Conn) bool { return len(conn.Target().Command) == 0 })
	if len(commands) > 0 && a.killed.Err() == nil {
		a.ending.Store(true)
		a.note(fmt.Sprintf("waiting for %s to exit; ctrl+c kills it now", serverNames(commands)))
	}
}
