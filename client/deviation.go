package client

import (
	"slices"
	"strings"
	"sync"
)

// Severity says how much a Deviation matters.
type Severity string

// An error breaks the specification; a warning will trouble some clients.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Deviation is a fault of a server that the client forgave. URI is the first
// resource that showed it, and Count how often it was seen.
type Deviation struct {
	Code                string
	Severity            Severity
	URI, Detail, Remedy string
	Count               int
}

// fault is a kind of Deviation.
type fault struct {
	code     string
	severity Severity
	remedy   string
}

var (
	stdoutNoise       = &fault{"log-on-stdout", SeverityError, "Write logs to stderr; stdout is for messages only."}
	malformedMessage  = &fault{"malformed-message", SeverityError, "Send each message as one complete JSON-RPC 2.0 object."}
	changedID         = &fault{"changed-id", SeverityError, "Return the id of a request exactly as it came."}
	wrongContentType  = &fault{"wrong-content-type", SeverityError, "Answer with application/json or text/event-stream, whichever the body is."}
	wrongEndpoint     = &fault{"wrong-endpoint", SeverityError, "Announce the message endpoint in an endpoint event, with the path that clients see."}
	missingStream     = &fault{"no-notification-stream", SeverityWarning, "Serve the GET stream, or stop declaring subscribe and listChanged."}
	unansweredRequest = &fault{"unanswered-request", SeverityError, "Answer every request; use error -32601 for a method that is not known."}
	mishandledUnknown = &fault{"mishandled-unknown-method", SeverityWarning, "Answer a method that is not known with error -32601."}
	unknownProtocol   = &fault{"unknown-protocol", SeverityWarning, "Answer initialize with a released protocol revision."}
	lostSession       = &fault{"expired-session", SeverityWarning, "Keep a session for as long as its client is using it."}
	refusedCapability = &fault{"capability-refused", SeverityError, "Implement the method, or stop declaring the capability."}
	missingTemplates  = &fault{"templates-refused", SeverityWarning, "Answer resources/templates/list, with an empty list if there are none."}
	wrongNotFound     = &fault{"wrong-not-found-code", SeverityWarning, "Answer a missing resource with error -32002, or -32602 from 2026-07-28 on."}
	emptyCursor       = &fault{"empty-cursor", SeverityWarning, "Use a cursor that is not empty; many clients stop at an empty one."}
	cursorAtEnd       = &fault{"cursor-at-end", SeverityWarning, "Leave nextCursor out of the last page."}
	invalidCursor     = &fault{"invalid-cursor", SeverityError, "Send nextCursor as a string, and leave it out of the last page."}
	cursorLoop        = &fault{"cursor-loop", SeverityError, "Give each page a cursor that leads forward, and the last page none."}
	endlessList       = &fault{"endless-list", SeverityError, "Leave nextCursor out of the last page; offer very large sets as templates."}
	invalidList       = &fault{"invalid-list", SeverityError, "Send an array, an empty one if there is nothing."}
	invalidEntry      = &fault{"invalid-entry", SeverityError, "Send each entry as an object with the field that identifies it."}
	invalidField      = &fault{"invalid-field", SeverityError, "Give the field the type that the specification has; leave an unknown one out."}
	duplicateURI      = &fault{"duplicate-uri", SeverityError, "List each URI once."}
	duplicateName     = &fault{"duplicate-name", SeverityError, "List each name once."}
	invalidTemplate   = &fault{"invalid-template", SeverityError, "Write the template as RFC 6570 has it; names hold letters, digits, _ and dots."}
	invalidHeaderName = &fault{"invalid-tool-header", SeverityError, "Use x-mcp-header once per name, on a string, integer or boolean property."}
	unusualBase64     = &fault{"non-standard-base64", SeverityError, "Encode with the standard alphabet, with padding and nothing else."}
	invalidBase64     = &fault{"invalid-base64", SeverityError, "Put base64 in blob, and text in text."}
	base64InText      = &fault{"base64-in-text", SeverityWarning, "Send binary content in blob, with its plain MIME type."}
)

const maxDeviations = 500

type deviationKey struct {
	fault  *fault
	aspect string
}

type deviations struct {
	mu    sync.Mutex
	list  []Deviation
	index map[deviationKey]int
}

// Deviations lists what the server has got wrong so far, each kind once.
func (c *Conn) Deviations() []Deviation {
	c.deviations.mu.Lock()
	defer c.deviations.mu.Unlock()
	return slices.Clone(c.deviations.list)
}

// deviate records a fault once for each aspect, such as a field or a method.
// The detail is the aspect and the words, joined only the first time.
func (c *Conn) deviate(f *fault, uri, aspect string, words ...string) {
	d := &c.deviations
	d.mu.Lock()
	defer d.mu.Unlock()
	if i, known := d.index[deviationKey{f, aspect}]; known {
		d.list[i].Count++
		return
	}
	if len(d.list) == maxDeviations {
		return
	}
	if d.index == nil {
		d.index = map[deviationKey]int{}
	}
	detail := c.excerpt(strings.TrimSpace(aspect+" "+strings.Join(words, " ")), 300)
	d.index[deviationKey{f, strings.Clone(aspect)}] = len(d.list)
	d.list = append(d.list, Deviation{f.code, f.severity, strings.Clone(uri), detail, f.remedy, 1})
	c.log(LogEntry{Kind: LogDeviation, Method: f.code, Text: strings.TrimSpace(detail + " " + uri)})
}
