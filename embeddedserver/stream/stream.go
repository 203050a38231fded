// Package stream serves output that is still being written, and the process's own
// metrics, under mcp://stream/. A writer never waits for a client: a stream that
// is full drops its start and says so.
package stream

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/embeddedserver"
)

// DefaultCapacity is how much of its end a stream keeps.
const DefaultCapacity = 8 << 20

// Stream is a resource that grows. Beyond its capacity it drops its start.
type Stream struct {
	name, description string
	capacity          int
	created           time.Time
	// endedOrFull is closed when the stream ends or first drops something. Either answers a read of the whole.
	endedOrFull chan struct{}

	mu sync.Mutex
	// data is only appended to and cut at the front, so reads share it without a copy.
	data     []byte
	dropped  int64
	writes   int64
	updated  time.Time
	mimeType string
	ended    bool
	err      error
	notifier embeddedserver.Notifier
}

// NewStream returns an empty stream at mcp://stream/NAME. A capacity of zero is DefaultCapacity.
func NewStream(name, description string, capacity int) *Stream {
	now := time.Now()
	return &Stream{
		name: name, description: description, capacity: cmp.Or(capacity, DefaultCapacity),
		created: now, updated: now, mimeType: "text/plain", endedOrFull: make(chan struct{}),
	}
}

// URI is the stream's address.
func (s *Stream) URI() string { return root + "/" + resource.EscapePath(s.name) }

// Write appends. It never waits for a client and never fails.
func (s *Stream) Write(more []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.data = append(s.data, more...)
	if excess := len(s.data) - s.capacity; excess > 0 {
		if s.dropped == 0 && !s.ended {
			close(s.endedOrFull)
		}
		cut := nextBoundary(s.data, excess)
		s.data, s.dropped = s.data[cut:], s.dropped+int64(cut)
	}
	s.changed()
	return len(more), nil
}

// nextBoundary moves a cut forward to the start of a line if one is near, or else of a character.
func nextBoundary(data []byte, at int) int {
	const near = 4 << 10
	if end := bytes.IndexByte(data[at-1:min(at+near, len(data)-1)], '\n'); end >= 0 {
		return at + end
	}
	for limit := min(at+utf8.UTFMax-1, len(data)); at < limit && !utf8.RuneStart(data[at]); {
		at++
	}
	return at
}

// Fill copies from what open returns until that ends, and then ends the stream. It blocks, so start it with go.
func (s *Stream) Fill(open func() (io.ReadCloser, error)) {
	defer crash.Guard()
	source, err := open()
	if err == nil {
		_, err = io.Copy(s, source)
		source.Close()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended, s.err = true, err
	if s.dropped == 0 && len(s.data) > 0 {
		s.mimeType = content.Sniff(string(s.data[:min(len(s.data), 8<<10)]))
	}
	if s.dropped == 0 {
		close(s.endedOrFull)
	}
	s.changed()
}

func (s *Stream) changed() {
	s.writes++
	s.updated = time.Now()
	if s.notifier != nil {
		s.notifier.Updated(s.URI())
		s.notifier.EntriesChanged()
	}
}

// visible holds back a character that is only half written, which would turn the text into a blob.
func (s *Stream) visible() []byte {
	end := len(s.data)
	for start := end - 1; !s.ended && start >= max(0, end-utf8.UTFMax+1); start-- {
		if utf8.RuneStart(s.data[start]) {
			if !utf8.FullRune(s.data[start:]) {
				end = start
			}
			break
		}
	}
	return s.data[:end:end]
}

func (s *Stream) entry() resource.Resource {
	s.mu.Lock()
	defer s.mu.Unlock()
	description := s.description
	if s.dropped > 0 {
		description += fmt.Sprintf(" (the first %s are dropped)", content.Size(s.dropped))
	}
	if s.err != nil {
		description += fmt.Sprintf(" (cut short: %v)", s.err)
	} else if s.ended {
		description += " (ended)"
	}
	return resource.Resource{
		URI: s.URI(), Name: s.name, Description: description, MIMEType: s.mimeType, Size: int64(len(s.visible())),
		Annotations: resource.Annotations{ModifiedNanos: s.updated.UnixNano()},
	}
}

func (s *Stream) read() embeddedserver.Content {
	s.mu.Lock()
	defer s.mu.Unlock()
	return embeddedserver.Content{Data: s.visible(), MIMEType: s.mimeType, Meta: resource.Meta{
		Version: s.writes, Dropped: s.dropped,
		Created: resource.NewTimestamp(s.created), Updated: resource.NewTimestamp(s.updated),
	}}
}

// awaitWhole waits for the end. It fails as soon as the stream passes its capacity, since it may never end.
func (s *Stream) awaitWhole(ctx context.Context) error {
	select {
	case <-s.endedOrFull:
	case <-ctx.Done():
		return ctx.Err()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dropped > 0 {
		return fmt.Errorf("%w: %s has more than %s bytes", resource.ErrFileTooLarge,
			s.name, content.Number(s.capacity))
	}
	return s.err
}
