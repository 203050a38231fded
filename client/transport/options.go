package transport

import (
	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/wirelog"
)

// Options are what every transport needs of its connection. NewOptions makes them.
type Options struct {
	// MaxMessage is the size of the largest message that is kept.
	MaxMessage int64
	Log        *wirelog.Writer
	Deviations *deviation.List
}

// NewOptions returns Options with an empty list of deviations, which are also written to log.
func NewOptions(maxMessage int64, log *wirelog.Writer) Options {
	return Options{MaxMessage: maxMessage, Log: log, Deviations: deviation.NewList(log)}
}
