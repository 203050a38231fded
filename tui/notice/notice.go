// Package notice lets any pane put a short message in the footer. The pane returns a command, and the root model
// shows the Msg that it yields.
package notice

import (
	"fmt"

	tea "charm.land/bubbletea/v2"
)

// Msg is shown until the next key, or for a few seconds.
type Msg struct {
	Text   string
	Failed bool
}

// Say reports something that went as asked.
func Say(format string, args ...any) tea.Cmd {
	return func() tea.Msg { return Msg{Text: fmt.Sprintf(format, args...)} }
}

// Fail reports an error.
func Fail(err error) tea.Cmd {
	return func() tea.Msg { return Failure(err) }
}

// Failure is the message for an error.
func Failure(err error) Msg { return Msg{Text: err.Error(), Failed: true} }
