package main

import (
	"fmt"

	"github.com/mcpview/mcpview/client/support/nearest"
)

// suggest returns "did you mean" with the name that is closest to what was typed. If none is close, it returns
// otherwise.
func suggest(typed string, names []string, otherwise string) string {
	if name := nearest.Name(typed, names); name != "" {
		return fmt.Sprintf("did you mean %q?", name)
	}
	return otherwise
}
