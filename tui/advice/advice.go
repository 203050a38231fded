// Package advice says which key or flag helps with a failure.
//
// The library's errors say only what happened. Whatever shows a server's error in the browser passes it through here.
package advice

import (
	"errors"
	"fmt"

	shared "github.com/mcpview/mcpview/client/advice"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/tui/keys"
)

// whatToTry is "" if nothing is known to help.
func whatToTry(err error, bindings keys.Map) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, bundle.ErrTooMuchContent):
		return "remove it, or use `mcpview pack`"
	case errors.Is(err, config.ErrNeedsApproval):
		return "pick it on the servers screen to read and approve it"
	}
	return shared.For(err, shared.Words{
		LogIn: bindings.Key(keys.Login) + " logs in",
		List:  bindings.Key(keys.ListAgain) + " lists what the server has now",
	})
}

// Add returns err with what to try after its text. For nil it returns nil.
func Add(err error, bindings keys.Map) error { return shared.Append(err, whatToTry(err, bindings)) }

// Press is a sentence that names the key of an action, such as "Press r to try again."
func Press(bindings keys.Map, action keys.Action, purpose string) string {
	return fmt.Sprintf("Press %s to %s.", bindings.Key(action), purpose)
}
