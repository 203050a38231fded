package transport

import (
	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/wirelog"
)

// Options are what every transport needs of its connection. All fields must be set.
type Options struct {
	// MaxMessage is the size of the largest message that is kept.
	MaxMessage int64
	Log        *wirelog.Writer
	Deviations *deviation.List
}
