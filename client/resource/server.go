package resource

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"
)

// ModernProtocol is the first revision of the stateless era. Those before it, the legacy era, have a handshake.
const ModernProtocol = "2026-07-28"

// Protocols lists the revisions that mcpview speaks, oldest first.
var Protocols = []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", ModernProtocol}

// LogLevels are the levels of a server's log messages, from the least severe.
var LogLevels = []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}

// Offers is what a server's capabilities declare.
type Offers struct {
	Resources, Subscribe, Tools, Prompts, Completions, Directories, Skills bool
}

// Progress is a tool's report on its work. Total is 0 if it is not known.
type Progress struct {
	Done, Total float64
	Message     string
}

// Completion asks for values of one argument of a template or of a prompt.
type Completion struct {
	// Template is a URI template, and Prompt a prompt's name; one is set.
	Template, Prompt string
	Argument, Value  string
	// Context has the arguments already chosen.
	Context map[string]string
}

// InputRequest is a server's question to the user: a form to fill in, or a URL to visit.
type InputRequest struct {
	Server, Message, URL string
	Schema               jsontext.Value
}

// InputResponse is the user's answer.
type InputResponse struct {
	// Action is "accept", "decline" or "cancel".
	Action  string
	Content jsontext.Value
}

// Severity says how much a Deviation matters.
type Severity string

// An error breaks the specification; a warning will trouble some clients; information is no fault of the author.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityInfo    Severity = "info"
)

// Deviation is a fault of a server that the client forgave. URI is the first resource that showed it, and Count is
// how often it was seen.
type Deviation struct {
	Code                string
	Severity            Severity
	URI, Detail, Remedy string
	Count               int
}

// Terminal is how a command that uses its terminal, as ssh and sudo do, reaches the user. Nothing that passes
// through it is logged. The text is the command's own.
type Terminal interface {
	// Tell shows text that needs no answer.
	Tell(server, text string)
	// Ask waits for a line. An error is a refusal. ctx ends when the command no longer asks.
	Ask(ctx context.Context, question TerminalQuestion) (answer string, err error)
}

// TerminalQuestion is what a command asks on its terminal.
type TerminalQuestion struct {
	Server, Text string
	// Secret is set when the answer must not be shown.
	Secret bool
}
