// Package tuning fits the Go runtime to mcpview's work. It is a package so that
// its init runs before those of most libraries. GOGC and GOMAXPROCS overrule it.
package tuning

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

// How far the heap may grow between collections, in percent.
const (
	// atStart puts the first collection near 48 MB, which most commands never reach.
	atStart = 1200
	usual   = 100
	// whileBrowsing is low because most of that heap is listings and documents, which stay.
	whileBrowsing = 15
)

var afterStart atomic.Int32

func init() {
	afterStart.Store(usual)
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(atStart)
	runtime.AddCleanup(new(*byte), func(struct{}) { debug.SetGCPercent(int(afterStart.Load())) }, struct{}{})
}

// ForBrowsing keeps memory close to what is live, and keys ahead of background work.
func ForBrowsing() {
	afterStart.Store(whileBrowsing)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(atStart / 2)
	}
	// With every processor taken, a key waits up to 10 ms for Go's scheduler. The system's lets it in at once.
	const least = 8
	if os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) < least {
		runtime.GOMAXPROCS(least)
	}
}
