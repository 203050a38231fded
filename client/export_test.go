package client

import "time"

// ConnectHurried is Connect with the polling and health intervals cut short.
func ConnectHurried(target Target, options Options) *Conn {
	return connect(target, options, timing{poll: 20 * time.Millisecond, slowestPoll: 100 * time.Millisecond, silence: 100 * time.Millisecond, pulse: time.Second, check: 10 * time.Second})
}

// ConnectDoubting is Connect with the checks of a subscription, and the polling, cut short.
func ConnectDoubting(target Target, options Options) *Conn {
	hurried := defaultTiming
	hurried.poll, hurried.slowestPoll, hurried.check = 20*time.Millisecond, 100*time.Millisecond, 100*time.Millisecond
	return connect(target, options, hurried)
}
