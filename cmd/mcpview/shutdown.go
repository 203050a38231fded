package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/mcpview/mcpview/client/workspace"
)

// exitNoticeDelay is how long servers may take to exit before the user is told.
const exitNoticeDelay = 500 * time.Millisecond

// close finishes the output, and then ends all connections and their commands.
// It does so once, and every caller waits for that.
func (a *app) close() {
	a.closing.Do(func() {
		a.mu.Lock()
		servers, log, stopWatching := a.workspace, a.log, a.stopWatching
		a.mu.Unlock()
		for _, stop := range stopWatching {
			stop()
		}
		// The output is closed first, so that its reader does not wait for the servers to exit.
		// Some file systems report a full disk only on closing.
		if err := a.stdout.Close(); !a.failed.Load() {
			a.warn(err)
		}
		if servers != nil {
			a.closeWorkspace(servers)
		}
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

// closeWorkspace waits for all servers to close, and says so if that takes a while.
func (a *app) closeWorkspace(servers *workspace.Workspace) {
	notice := time.AfterFunc(exitNoticeDelay, func() {
		if exiting := servers.Exiting(); len(exiting) > 0 && a.killed.Err() == nil {
			a.ending.Store(true)
			a.note(fmt.Sprintf("waiting for %s to exit; ctrl+c kills it now", workspace.Names(exiting)))
		}
	})
	defer notice.Stop()
	servers.Close()
}
