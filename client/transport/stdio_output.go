package transport

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/support/signal"
)

// An error repeats a server's last quotedLines. The line that names the error is looked for among keptLines.
const quotedLines, keptLines = 10, 300

// recentOutput keeps the last lines of a process that are not messages.
type recentOutput struct {
	mu    sync.Mutex
	lines []outputLine
}

type outputLine struct {
	at   time.Time
	text string
}

func (o *recentOutput) add(text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.lines = append(o.lines[max(0, len(o.lines)+1-keptLines):], outputLine{time.Now(), text})
}

func (o *recentOutput) since(start time.Time) (lines []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, line := range o.lines {
		if !line.at.Before(start) {
			lines = append(lines, line.text)
		}
	}
	return lines
}

// longestDrain bounds the wait for lines that keep coming, which may be those of a descendant that got away.
const longestDrain = 10 * time.Second

// awaitEnd waits until done is closed, for as long as lines keep coming. A full pipe can take seconds to mask and log,
// and its last lines are the ones that say why a server ended.
func (o *recentOutput) awaitEnd(ctx context.Context, done <-chan struct{}, deadline time.Time) {
	giveUp := time.Now().Add(longestDrain)
	for !signal.Wait(ctx, done, time.Until(deadline)) && ctx.Err() == nil && time.Now().Before(giveUp) {
		if len(o.since(time.Now().Add(-drainLimit))) == 0 {
			return
		}
		deadline = time.Now().Add(drainLimit)
	}
}

// namesError matches how Node, Python, Java, Go and Rust begin a crash report. Stack frames are indented.
var namesError = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(\S.{0,200})?(error|exception|panic|panicked at|fatal)[: \[]`)
})

// linesToQuote returns the last lines. If none of them names an error, the last line that does comes first. So does
// the place of the error, which Node and Python put above it in three lines: the file, the code and a pointer.
func linesToQuote(lines []string) []string {
	const placeLines = 3
	start := max(0, len(lines)-quotedLines)
	for i, line := range slices.Backward(lines) {
		if !namesError().MatchString(line) {
			continue
		}
		first := i
		if i >= placeLines && strings.Contains(lines[i-1], "^") && strings.Trim(lines[i-1], " \t^~") == "" {
			first = i - placeLines
		}
		if i+1 < start {
			return slices.Concat(lines[first:i+1], []string{"…"}, lines[start:])
		}
		return lines[min(first, start):]
	}
	return lines[start:]
}

// DescribeOutput ends a sentence about a process that does not work with its Observation.Output.
func DescribeOutput(output string) string {
	if output == "" {
		return " and printed nothing; check that the command starts an MCP server on stdio"
	}
	return "; it last printed:" + output
}
