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
	// This object is garbage at once, so the clean-up runs after the first collection.
	runtime.AddCleanup(new(*byte), func(struct{}) { debug.SetGCPercent(int(afterStart.Load())) }, struct{}{})
}

// ForBrowsing keeps memory close to what is live, and keys ahead of background work.
func ForBrowsing() {
	afterStart.Store(whileBrowsing)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(atStart / 2)
	}
	// When all of Go's processors are busy, a key waits up to 10 ms for one. With spare ones, the operating
	// system schedules it at once.
	const least = 8
	if os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) < least {
		runtime.GOMAXPROCS(least)
	}
}
