package resource

import (
	"context"
	"errors"
)

// PublicReason words the failure of a request for other people. Only a server's own answer is quoted, and the caller
// must mask that. Any other failure may hold the server's address, its command or its standard error.
func PublicReason(err error, otherwise string) string {
	if answer, ok := errors.AsType[*RPCError](err); ok {
		return answer.Message
	}
	for _, kind := range []error{
		ErrNotFound, ErrNeedsLogin, ErrNeedsInput, ErrTimeout, ErrTooLarge, ErrIncomplete, ErrInterrupted,
		context.Canceled,
	} {
		if errors.Is(err, kind) {
			return kind.Error()
		}
	}
	return otherwise
}
