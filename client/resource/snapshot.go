package resource

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Snapshot describes a server that is replayed from a file. It is never changed.
type Snapshot struct {
	// Masked is set when the secrets in it are masked.
	Masked bool
	// Local is set when mcpview's own server made its resources from a folder, a file, a database or a pipe.
	// Files is set too for the first two, and then each URI starts with RelativeFilePrefix.
	Local, Files bool
	// Patterns and Where are the names and the conditions that its resources were chosen by.
	Patterns, Where []string

	// These are what the server said about itself.
	Name, Version, Protocol, Instructions string
	Capabilities                          jsontext.Value

	// Unread counts the resources that could not be read.
	Unread int
	// Gaps says why a listing is incomplete, by its kind of entry, such as "tool".
	Gaps map[string]string
}

// IsLimited reports whether it was meant to hold only some of the server's resources.
func (s *Snapshot) IsLimited() bool { return len(s.Patterns)+len(s.Where) > 0 }

// Label says in a few words how it differs from its server, as in "masked; only *.md; 2 unread".
func (s *Snapshot) Label() string {
	words := []string{"not masked"}
	if s.Masked {
		words[0] = "masked"
	}
	if s.IsLimited() {
		words = append(words, "only "+strings.Join(slices.Concat(s.Patterns, s.Where), " "))
	}
	if s.Unread > 0 {
		words = append(words, fmt.Sprint(s.Unread, " unread"))
	}
	if len(s.Gaps) > 0 {
		words = append(words, "incomplete")
	}
	return strings.Join(words, "; ")
}
