package saves

import "time"

// No system says who wrote a file. But a server writes at the same point of every run, and a person does not.
const (
	// sameTime is how far two runs may differ, and still be writing at the same point.
	sameTime = 300 * time.Millisecond
	// launchTime bounds the first start, in which a file that is not source is taken for the server's at once.
	launchTime = 5 * time.Second
	// A file is the server's once it has changed at the same point of this many runs in a row. startRuns is for one
	// that is not source and changes before the server has answered, and otherRuns for the rest.
	startRuns, otherRuns = 3, 5
	// forgetRuns is how many runs may leave a file alone before it is no longer the server's.
	forgetRuns = 2
)

// Activity is what the servers are doing.
type Activity struct {
	// Run counts the restarts.
	Run int
	// Starting lasts until the servers have answered or failed. Calling is set while a tool runs.
	Starting, Calling bool
}

// writers tells the changes that the servers make from the user's.
type writers struct {
	Activity
	launched, started, callEnded time.Time
	habits                       map[string]*habit
}

// habit is when a file changes.
type habit struct {
	// run is the last in which it changed, and delay how long after the servers had started it first did.
	run   int
	delay time.Duration
	// streak counts the runs in a row with that delay.
	streak    int
	isServers bool
}

func (w *writers) setActivity(next Activity) {
	if !next.Starting && (w.Starting || next.Run != w.Run) {
		w.started = time.Now()
	}
	if w.Calling && !next.Calling {
		w.callEnded = time.Now()
	}
	w.Activity = next
}

// wasStarting reports whether the servers were starting when a file was written. A quick one has answered by the
// time that the change is reported.
func (w *writers) wasStarting(written time.Time) bool {
	return w.Starting || time.Since(w.started) < sameTime && written.Before(w.started)
}

// isServers takes note of a change to a file, and reports whether a server seems to have made it.
func (w *writers) isServers(path string, source, starting bool) bool {
	if !source {
		path = familyOf(path)
	}
	var delay time.Duration
	if !starting {
		delay = time.Since(w.started)
	}
	h := w.habits[path]
	if h == nil || w.Run-h.run > forgetRuns+1 {
		h = &habit{run: w.Run, delay: delay, streak: 1}
		w.habits[path] = h
	}
	isSameTime := (delay - h.delay).Abs() < sameTime
	if h.run != w.Run {
		if h.run != w.Run-1 || !isSameTime {
			h.streak = 0
		}
		h.run, h.delay, h.streak, isSameTime = w.Run, delay, h.streak+1, true
	}
	if source {
		return isSameTime && h.streak >= otherRuns // only to end a loop: at any other time it is a save
	}
	isLaunching := w.Run == 0 && time.Since(w.launched) < launchTime
	h.isServers = h.isServers || h.streak >= otherRuns || starting && (isLaunching || h.streak >= startRuns)
	return h.isServers || w.Calling || time.Since(w.callEnded) < sameTime
}
