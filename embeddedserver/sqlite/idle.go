package sqlite

import (
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/embeddedserver/internal/dbfile"
)

// idleTime is how long a connection waits for another request.
const idleTime = time.Second

// idleConnections saves parsing the schema again for each of many reads. They hold memory, but no file.
type idleConnections struct {
	mu    sync.Mutex
	conns []*connection
	timer *time.Timer
}

// take returns a connection that reads this snapshot, or nil.
func (i *idleConnections) take(state *dbfile.Snapshot) *connection {
	for c := i.takeLast(); c != nil; c = i.takeLast() {
		if c.moveTo(state) {
			return c
		}
		c.Close()
	}
	return nil
}

func (i *idleConnections) takeLast() (c *connection) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if last := len(i.conns) - 1; last >= 0 {
		c, i.conns = i.conns[last], i.conns[:last]
	}
	return c
}

// keep is given a connection whose reads have all been checked.
func (i *idleConnections) keep(c *connection) {
	// Only the parsed schema is kept. Rows come from the file again.
	if c.outOfMemory || c.ReleaseMemory() != nil {
		c.Close()
		return
	}
	c.file.Snapshot, c.tablesAreChecked = nil, c.byName != nil
	i.mu.Lock()
	defer i.mu.Unlock()
	i.conns = append(i.conns, c)
	if i.timer == nil {
		i.timer = time.AfterFunc(idleTime, func() {
			defer crash.Guard()
			i.close()
		})
	}
	i.timer.Reset(idleTime)
}

func (i *idleConnections) close() {
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, c := range i.conns {
		c.Close()
	}
	i.conns = nil
}
