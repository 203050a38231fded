package client

import (
	"context"
	"io"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// LogKind says what a LogEntry records.
type LogKind string

// The kinds of LogEntry.
const (
	LogRequest      LogKind = "request"
	LogReply        LogKind = "reply"
	LogNotification LogKind = "notification"
	LogStderr       LogKind = "stderr"
	LogMessage      LogKind = "message"
	LogDeviation    LogKind = "deviation"
	LogConnection   LogKind = "connection"
)

// LogEntry is one thing that happened on a connection.
type LogEntry struct {
	Time   time.Time
	Server string
	Kind   LogKind
	// Method is a message's method, a log message's level or a deviation's code.
	Method string
	// Text is cut to MaxLogText bytes.
	Text     string
	Duration time.Duration
	Size     int
	Failed   bool
}

// Limits of a Log.
const (
	MaxLogEntries = 5000
	MaxLogText    = 2000
)

const snapshotInterval = 50 * time.Millisecond

// Log keeps the newest entries of any number of connections.
type Log struct {
	mu      sync.Mutex
	file    io.Writer
	entries []LogEntry
	oldest  int
	changed beacon
}

// NewLog makes a Log that also writes every entry to file, if not nil, as JSON Lines.
func NewLog(file io.Writer) *Log { return &Log{file: file} }

// Follow yields the entries, oldest first, now and after each change.
func (l *Log) Follow(ctx context.Context) iter.Seq[[]LogEntry] {
	return func(yield func([]LogEntry) bool) {
		for {
			l.mu.Lock()
			entries, changed := slices.Concat(l.entries[l.oldest:], l.entries[:l.oldest]), l.changed.wait()
			l.mu.Unlock()
			if !yield(entries) || !sleep(ctx, snapshotInterval) {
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

func (l *Log) add(entry LogEntry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.keep(entry)
	if l.file == nil {
		return
	}
	if _, err := l.file.Write(entry.line()); err != nil {
		l.file = nil
		l.keep(LogEntry{Time: entry.Time, Kind: LogConnection, Text: "the log file is no longer written: " + err.Error(), Failed: true})
	}
}

func (l *Log) keep(entry LogEntry) {
	if len(l.entries) < MaxLogEntries {
		l.entries = append(l.entries, entry)
	} else {
		l.entries[l.oldest] = entry
		l.oldest = (l.oldest + 1) % MaxLogEntries
	}
	l.changed.flash()
}

func (e LogEntry) line() []byte {
	return append(encode(struct {
		Time       time.Time `json:"time"`
		Server     string    `json:"server"`
		Kind       LogKind   `json:"kind"`
		Method     string    `json:"method,omitzero"`
		Text       string    `json:"text,omitzero"`
		DurationMs float64   `json:"durationMs,omitzero"`
		Size       int       `json:"size,omitzero"`
		Failed     bool      `json:"failed,omitzero"`
	}{e.Time, e.Server, e.Kind, e.Method, e.Text, float64(e.Duration.Microseconds()) / 1000, e.Size, e.Failed}), '\n')
}

// encode is for values that cannot fail to encode: our own types, holding only valid JSON.
func encode(value any) []byte {
	data, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	return data
}

func (c *Conn) log(entry LogEntry) {
	if c.options.Log == nil {
		return
	}
	entry.Time, entry.Server, entry.Method = time.Now(), c.secrets.Replace(c.Name()), clip(entry.Method, 100)
	entry.Text = c.excerpt(entry.Text, MaxLogText)
	c.options.Log.add(entry)
}

// excerpt masks before it cuts, so that no secret is left half shown.
func (c *Conn) excerpt(text string, limit int) string {
	return clip(c.secrets.Replace(text[:min(len(text), limit+4096)]), limit)
}
