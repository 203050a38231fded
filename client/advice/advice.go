// Package advice has what both front ends say to try after a failure. Errors themselves say only what happened.
package advice

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcpview/mcpview/client/auth"
	"github.com/mcpview/mcpview/client/resource"
)

// Words are the pieces of advice that name a key in the browser, and a command elsewhere.
type Words struct {
	// LogIn says how to log in, and List how to see what a server has.
	LogIn, List string
}

// For says what to try after an error, or "". An error may be of several kinds, so the narrower ones come first: a
// withheld file is also not found.
func For(err error, words Words) string {
	switch {
	case errors.Is(err, resource.ErrUnknownAuthority):
		return "give its certificate with --cacert FILE"
	case errors.Is(err, resource.ErrNeedsCertificate):
		return "give one with --cert FILE and --key FILE"
	case errors.Is(err, resource.ErrWithheld):
		return "see --all, --include and --exclude"
	case errors.Is(err, resource.ErrFileTooLarge):
		return "raise the limit with --max-file"
	case errors.Is(err, auth.ErrNoClient):
		return "register a client there and run `mcpview login --client-id ID`, " +
			"or give a token with -H 'Authorization: Bearer TOKEN'"
	case errors.Is(err, auth.ErrIssuerChanged):
		return "if that is right, run `mcpview logout` and log in with a client registered there"
	case errors.Is(err, auth.ErrNewerLogin):
		return "upgrade, or run `mcpview logout`"
	case errors.Is(err, resource.ErrNeedsLogin):
		return words.LogIn + ", or give a key with -H 'Authorization: Bearer …'"
	case errors.Is(err, resource.ErrTimeout):
		return "if the server is only slow, raise --timeout"
	case errors.Is(err, resource.ErrTooLarge):
		return "raise --max-message"
	case errors.Is(err, resource.ErrWrongProtocol):
		return "leave out --protocol"
	case errors.Is(err, resource.ErrWrongTransport):
		return "use --transport sse"
	case errors.Is(err, resource.ErrNotFound):
		return words.List
	}
	return ""
}

// Append returns err with advice after its text. Without advice it returns err, which may then be nil.
func Append(err error, advice string) error {
	switch {
	case advice == "":
		return err
	case strings.Contains(err.Error(), "\n"): // The last line may be the server's own.
		return fmt.Errorf("%w\n%s", err, advice)
	}
	return fmt.Errorf("%w; %s", err, advice)
}
