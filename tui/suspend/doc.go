// Package suspend stops the browser for the shell's job control, and gives the terminal back while it is stopped.
// The zero Suspender is ready. Call Listen once, before the program runs.
package suspend
