// Package transport carries JSON-RPC messages between one session and its server.
//
// A Transport only moves messages. It knows nothing of what they ask, keeps no timeouts, and never repeats one.
// There are four, each made by an Opener: Command, SSE, Streamable and Embedded. Each can be used, tested or wrapped
// without the rest of the client.
package transport

import (
	"context"
	"net/http"
	"time"

	"github.com/mcpview/mcpview/client/transport/frame"
)

// Kind names a transport, as flags and config files do.
type Kind string

// The kinds. Auto asks a URL's server which one it speaks.
const (
	Auto           Kind = ""
	InProcess      Kind = "embedded"
	Stdio          Kind = "stdio"
	SSE            Kind = "sse"
	StreamableHTTP Kind = "http"
)

// Transport is an open channel to a server. Its methods are safe for concurrent use.
type Transport interface {
	// Send returns once the message is on its way. Where the reply comes back on the same HTTP request, it returns
	// once that has ended. The reply itself always goes to the Receiver.
	Send(ctx context.Context, message Outgoing) error
	// Stream returns the state of the channel on which the server sends unasked, and opens it if need be.
	Stream(ctx context.Context) Stream
	// Observe says what is known of the server apart from its messages.
	Observe(since time.Time) Observation
	// Close frees what the transport holds, and waits for a process that it started. The context that it was opened
	// with must have ended.
	Close()
}

// Opener opens a Transport without waiting for the server. The transport works until ctx ends.
type Opener func(ctx context.Context, to Receiver) (Transport, error)

// Receiver takes what a Transport learns. Its methods do not block, and may be called before the Opener returns.
type Receiver interface {
	// Receive reports whether the object was a JSON-RPC message, and not a line of a log.
	Receive(Incoming) bool
	// CheckHealth says that the server may have gone.
	CheckHealth()
	// WaitForUser says that the server is held up by a question to the user, until done is called.
	WaitForUser() (done func())
	// End says that no more messages can be carried, and why.
	End(cause error)
}

// Outgoing is a message to the server.
type Outgoing struct {
	Body []byte
	// Method is empty in a reply. Protocol is the revision that Body is written in, once one is agreed or assumed.
	Method, Protocol string
	// Handshake is set until the server has answered the handshake.
	Handshake bool
	// Header has extra HTTP headers. The transport may add to it.
	Header http.Header
	// ID is that of a request, and 0 in any other message. Answered is closed once the request has its reply.
	ID       int64
	Answered <-chan struct{}
	// URIs are what MethodReadDirectly asks for.
	URIs []string
}

// Incoming is a JSON object from the server.
type Incoming struct {
	frame.Object
	// ReplyTo is the ID of the request in whose HTTP response it came, or 0.
	ReplyTo int64
	// Direct has the entries or contents of an in-process reply, as a []mcp.Resource or an mcp.ReadResourceResult.
	// Text then has only the rest of the reply.
	Direct any
	// TooLarge is set when the object passed the limit. It is received twice: first with its start in Text, and then
	// with its end in Tail.
	TooLarge bool
	Tail     string
}

// StreamState says whether the server's notifications can arrive.
type StreamState int

// The states. An Opening stream has been asked for, but there is no sign yet that it works.
const (
	Open StreamState = iota
	Opening
	Refused
)

// Stream is the channel on which the server sends unasked. The zero value is one that is open for as long as its
// transport is.
type Stream struct {
	State StreamState
	// Missing is why a Refused stream is taken not to exist. It is nil if it will be tried again.
	Missing error
	// Changed is closed when State no longer holds. Notifications may have been missed then.
	Changed <-chan struct{}
	// Reopen, if not nil, replaces a stream that may have stalled.
	Reopen func()
}

// Observation is what is known of a server apart from its messages.
type Observation struct {
	// NotListening is set while the server has evidently not taken what it was sent.
	NotListening bool
	// Output quotes what a process has printed since the time given, with a line break before each line.
	Output string
}

// inbox passes what a frame.Splitter finds in one byte stream to a Receiver.
type inbox struct {
	to      Receiver
	replyTo int64
	// noise, if set, gets the text that is not a message.
	noise func(line string)
}

func (in inbox) Object(object frame.Object) {
	if !in.to.Receive(Incoming{Object: object, ReplyTo: in.replyTo}) {
		in.Noise(object.Text)
	}
}

func (in inbox) Noise(line string) {
	if in.noise != nil {
		in.noise(line)
	}
}

func (in inbox) Oversize(head, tail string) {
	in.to.Receive(Incoming{Object: frame.Object{Text: head}, ReplyTo: in.replyTo, TooLarge: true, Tail: tail})
}
