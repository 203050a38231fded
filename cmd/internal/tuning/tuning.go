// Package tuning fits the Go runtime to mcpview's work. It is a package so that
// its init runs before those of most libraries. GOGC and GOMAXPROCS overrule it.
package tuning

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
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

// leastGrowth is how many bytes a small heap may grow by while browsing. With less, a few frames fill the room, the
// collector hardly rests, and keys wait for it.
const leastGrowth = 8 << 20

var isBrowsing atomic.Bool

func init() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(atStart)
	adjustAfterCollection(atStart)
}

// adjustAfterCollection changes the percentage from the current one when the next collection has ended.
func adjustAfterCollection(current int) {
	// This object is garbage at once, so the clean-up runs after the next collection.
	runtime.AddCleanup(new(*byte), func(current int) {
		if !isBrowsing.Load() {
			debug.SetGCPercent(usual)
			return
		}
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		next := percentWhileBrowsing(live[0].Value.Uint64())
		if next != current {
			debug.SetGCPercent(next)
		}
		adjustAfterCollection(next)
	}, current)
}

// percentWhileBrowsing goes up in steps, since each change stops the program for a moment.
func percentWhileBrowsing(liveBytes uint64) int {
	percent := whileBrowsing
	for percent < usual && liveBytes*uint64(percent)/100 < leastGrowth {
		percent *= 2
	}
	return percent
}

// ForBrowsing keeps memory close to what is live, and keys ahead of background work.
func ForBrowsing() {
	isBrowsing.Store(true)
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
