// Package wirelog records what passes between mcpview and its servers, for the log screen and for --log.
// Every entry goes through a Writer, which masks its secrets and cuts its text.
package wirelog

import (
	"context"
	"io"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/signal"
)

// Kind says what an Entry records.
type Kind string

// The kinds of Entry.
const (
	Request      Kind = "request"
	Reply        Kind = "reply"
	Notification Kind = "notification"
	Stderr       Kind = "stderr"
	Message      Kind = "message"
	Deviation    Kind = "deviation"
	Connection   Kind = "connection"
)

// Direction says which way a message went. It is empty for an entry that is no message, such as a timeout.
type Direction string

// The directions, as mcpview sees them.
const (
	Sent     Direction = "sent"
	Received Direction = "received"
)

// Entry is one thing that happened on a connection.
type Entry struct {
	// Number counts the entries of a Log, from 1.
	Number    int
	Time      time.Time
	Server    string
	Kind      Kind
	Direction Direction
	// ID is that of a request or a reply, as JSON.
	ID lenient.Value
	// Method is a message's method, a log message's level or a deviation's code.
	Method string
	// URI is that of the resource which a reply is about. It tells the Writer how to mask Text, and is not kept.
	URI string
	// Text is cut to MaxText bytes.
	Text string
	// Members gives the members of the whole JSON-RPC message. The Writer calls it if the Log keeps messages.
	Members func() lenient.Object
	// Lacks names what Members leaves out, if anything.
	Lacks    string
	Duration time.Duration
	Size     int
	Failed   bool

	message *message
}

// Limits of a Log.
const (
	MaxEntries = 5000
	MaxText    = 2000
	// MaxMessage is how much of one message is kept for the screen, and written to the file.
	MaxMessage = 1_000_000
	// maxKept bounds the whole messages together.
	maxKept = 16_000_000
)

// followInterval is the shortest time between two copies of the entries.
const followInterval = 50 * time.Millisecond

// Log keeps the newest entries of any number of connections.
type Log struct {
	mu      sync.Mutex
	file    io.Writer
	entries []Entry
	oldest  int
	count   int
	changed signal.Broadcast

	hasFile       bool
	keepsMessages atomic.Bool
	// isBrief is set by NewBrief.
	isBrief bool
	// messages are those that are still kept, the oldest first, and kept is their size.
	messages []*message
	kept     int
}

// New makes a Log that also writes every entry to file, if not nil, as JSON Lines.
func New(file io.Writer) *Log { return &Log{file: file, hasFile: file != nil} }

// NewBrief is New, but its requests and replies have no Text unless there is a file or KeepMessages is called.
// Masking that text can take as long as the request, and no command shows it.
func NewBrief(file io.Writer) *Log {
	l := New(file)
	l.isBrief = file == nil
	return l
}

// Follow yields the entries, oldest first, now and after each change.
func (l *Log) Follow(ctx context.Context) iter.Seq[[]Entry] {
	return func(yield func([]Entry) bool) {
		for {
			l.mu.Lock()
			entries, changed := slices.Concat(l.entries[l.oldest:], l.entries[:l.oldest]), l.changed.Next()
			l.mu.Unlock()
			if !yield(entries) || !signal.Sleep(ctx, followInterval) {
				return
			}
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}
}

// add keeps an entry, and writes its line to the file.
func (l *Log) add(entry Entry, line []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.keep(entry)
	if l.file == nil {
		return
	}
	if _, err := l.file.Write(line); err != nil {
		l.file = nil
		text := "the log file is no longer written: " + err.Error()
		l.keep(Entry{Time: entry.Time, Kind: Connection, Text: text, Failed: true})
	}
}

func (l *Log) keep(entry Entry) {
	l.count++
	entry.Number = l.count
	l.keepMessage(entry.message)
	if len(l.entries) < MaxEntries {
		l.entries = append(l.entries, entry)
	} else {
		l.entries[l.oldest] = entry
		l.oldest = (l.oldest + 1) % MaxEntries
	}
	l.changed.Notify()
}

// line is the entry as the file has it. isCut is set if text is only the start.
func (e Entry) line(text string, isCut bool) []byte {
	line := lenient.Encode(struct {
		Time       time.Time      `json:"time"`
		Server     string         `json:"server"`
		Kind       Kind           `json:"kind"`
		Direction  Direction      `json:"direction,omitzero"`
		ID         jsontext.Value `json:"id,omitzero"`
		Method     string         `json:"method,omitzero"`
		Text       string         `json:"text,omitzero"`
		Cut        bool           `json:"cut,omitzero"`
		DurationMs float64        `json:"durationMs,omitzero"`
		Size       int            `json:"size,omitzero"`
		Failed     bool           `json:"failed,omitzero"`
	}{
		e.Time, e.Server, e.Kind, e.Direction, e.ID.JSON(), e.Method, text, isCut,
		float64(e.Duration.Microseconds()) / 1000, e.Size, e.Failed,
	})
	return append([]byte(line), '\n')
}
