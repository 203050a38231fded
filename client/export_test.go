package client

import "time"

// ConnectHurried is Connect with the polling and health intervals cut short.
func ConnectHurried(target Target, options Options) *Conn {
	return connect(target, options, timing{poll: 20 * time.Millisecond, slowestPoll: 100 * time.Millisecond, silence: 100 * time.Millisecond, pulse: time.Second})
}
