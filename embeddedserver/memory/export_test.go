package memory

// The bounds of a store, and the error for passing them.
const (
	MaxItems = maxItems
	MaxName  = maxName
)

var ErrFull = errFull
