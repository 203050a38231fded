package transport

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcpview/mcpview/client/resource"
)

// errUnanswered is why a command ended after the user refused its question.
var errUnanswered = fmt.Errorf("%w on the terminal, and got none", resource.ErrNeedsInput)

// terminalUser is the child.User of one process.
type terminalUser struct {
	terminal resource.Terminal
	server   string
	to       Receiver
	// stderr is where a shell's read -p puts its prompt.
	stderr *streamEnd
	// refused is set from a refused question until the command goes on anyway.
	refused atomic.Bool
}

// escapes matches the sequences for colours, the cursor and the title, which say nothing in a question.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(\a|\x1b\\)|\x1b[ -/]*[0-~]|[\a\r]`)
})

func withoutEscapes(text string) string { return escapes().ReplaceAllString(text, "") }

func (u *terminalUser) Tell(text string) { u.terminal.Tell(u.server, text) }

func (u *terminalUser) Ask(ctx context.Context, text string, secret bool) (string, error) {
	defer u.to.WaitForUser()()
	text = cmp.Or(text, lastLine(strings.TrimSpace(u.stderr.String())), "It is waiting for input:")
	answer, err := u.terminal.Ask(ctx, resource.TerminalQuestion{Server: u.server, Text: text, Secret: secret})
	u.refused.Store(err != nil && ctx.Err() == nil)
	return answer, err
}

// streamEnd keeps the end of what one goroutine writes to it, for others to read.
type streamEnd struct{ end atomic.Pointer[string] }

func (s *streamEnd) Write(chunk []byte) (int, error) {
	const kept = 4096
	text := s.String() + string(chunk)
	s.end.Store(new(text[max(0, len(text)-kept):]))
	return len(chunk), nil
}

func (s *streamEnd) String() string {
	if end := s.end.Load(); end != nil {
		return *end
	}
	return ""
}

// lastLine is what follows the last line break.
func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }
