// Package crash lets the browser give the terminal back before a panic ends
// the program. Go has no hook for that, and Bubble Tea guards only its own goroutines.
package crash

import "sync/atomic"

var cleanUp atomic.Pointer[func()]

// Before sets what runs before a guarded panic goes on.
func Before(do func()) { cleanUp.Store(&do) }

// Guard is deferred first in each goroutine that does more than wait or signal.
func Guard() {
	cause := recover()
	if cause == nil {
		return
	}
	if do := cleanUp.Swap(nil); do != nil {
		(*do)()
	}
	panic(cause)
}
