// Package crash lets the browser give the terminal back before a panic ends
// the program. Go has no hook for that, and Bubble Tea guards only its own goroutines.
package crash

import "sync/atomic"

var cleanUp atomic.Pointer[func()]

// Before sets the clean-up that Guard runs before it lets a panic continue.
func Before(do func()) { cleanUp.Store(&do) }

// Guard runs the clean-up if its goroutine is panicking. Defer it first in each goroutine that does real work.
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
