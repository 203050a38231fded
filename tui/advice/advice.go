// Package advice says which key or flag helps with a failure.
//
// The library's errors say only what happened. Whatever shows a server's error in the browser passes it through here.
package advice

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcpview/mcpview/client/auth"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/keys"
)

// whatToTry is "" if nothing is known to help. An error may be of several kinds, so the narrower ones come first.
func whatToTry(err error, bindings keys.Map) string {
	switch {
	case errors.Is(err, resource.ErrWithheld):
		return "see --all, --include and --exclude"
	case errors.Is(err, resource.ErrFileTooLarge):
		return "raise the limit with --max-file"
	case errors.Is(err, bundle.ErrTooMuchContent):
		return "remove it, or use `mcpview pack`"
	case errors.Is(err, config.ErrNeedsApproval):
		return "pick it on the servers screen to read and approve it"
	case errors.Is(err, auth.ErrNoClient):
		return "register a client there and run `mcpview login --client-id ID`, " +
			"or give a token with -H 'Authorization: Bearer TOKEN'"
	case errors.Is(err, auth.ErrIssuerChanged):
		return "if that is right, run `mcpview logout` and log in with a client registered there"
	case errors.Is(err, auth.ErrNewerLogin):
		return "upgrade, or run `mcpview logout`"
	case errors.Is(err, resource.ErrNeedsLogin):
		return bindings.Key(keys.Login) + " logs in, or give a key with -H 'Authorization: Bearer …'"
	case errors.Is(err, resource.ErrUnknownAuthority):
		return "give its certificate with --cacert FILE"
	case errors.Is(err, resource.ErrNeedsCertificate):
		return "give one with --cert FILE and --key FILE"
	case errors.Is(err, resource.ErrTimeout):
		return "if the server is only slow, raise --timeout"
	case errors.Is(err, resource.ErrTooLarge):
		return "raise --max-message"
	case errors.Is(err, resource.ErrWrongProtocol):
		return "leave out --protocol"
	case errors.Is(err, resource.ErrWrongTransport):
		return "use --transport sse"
	case errors.Is(err, resource.ErrNotFound):
		return bindings.Key(keys.ListAgain) + " lists what the server has now"
	}
	return ""
}

// Add returns err with what to try after its text. For nil it returns nil.
func Add(err error, bindings keys.Map) error {
	text := whatToTry(err, bindings)
	switch {
	case text == "":
		return err
	case strings.Contains(err.Error(), "\n"): // The last line may be the server's own.
		return fmt.Errorf("%w\n%s", err, text)
	}
	return fmt.Errorf("%w; %s", err, text)
}

// Press is a sentence that names the key of an action, such as "Press r to try again."
func Press(bindings keys.Map, action keys.Action, purpose string) string {
	return fmt.Sprintf("Press %s to %s.", bindings.Key(action), purpose)
}
