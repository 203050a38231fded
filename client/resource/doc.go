// Package resource is the data model that all of mcpview shares: what a server lists, what a read returns, how
// changes are reported, and the kinds of failure.
//
// It holds plain values and does no I/O. A URI is opaque, and goes back to its server byte for byte. A Reading is
// shared between goroutines, and never changed once it has been handed over.
package resource
