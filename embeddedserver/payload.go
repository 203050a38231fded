package embeddedserver

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/embeddedserver/internal/turns"
)

const (
	// largePayload is the size from which the data of an HTTP reply is encoded while it is sent.
	largePayload = 256 << 10
	// maxPayloadMemory is how much such data stays in memory. Beyond it, data waits in temporary files.
	maxPayloadMemory = 128 << 20
	// concurrentReads limits the memory of reads in progress, whose size is not known beforehand.
	concurrentReads = 2
	// slowRead is the time after which a read stops counting, so that a slow one does not hold up the others.
	slowRead = 250 * time.Millisecond
)

// payloads holds the data of the large replies that HTTP clients have yet to receive, one copy of each.
type payloads struct {
	reads turns.Turns

	mu       sync.Mutex
	byHash   map[string]*payload
	inMemory int
}

// payload is the data of one resource, in memory or in a file.
type payload struct {
	hash  string
	size  int
	users int // guarded by payloads.mu

	stored sync.Once
	data   io.ReaderAt
	file   *os.File // nil if the data is in memory
	err    error
}

func newPayloads() *payloads {
	return &payloads{reads: turns.New(concurrentReads), byHash: map[string]*payload{}}
}

// startRead waits for its turn to read a resource. The caller calls done afterwards.
func (ps *payloads) startRead(ctx context.Context) (done func(), err error) {
	return ps.reads.Take(ctx, slowRead)
}

// hold keeps data, which has the given hash, until release is called.
func (ps *payloads) hold(hash string, data []byte) (*payload, error) {
	ps.mu.Lock()
	p := ps.byHash[hash]
	if p == nil {
		p = &payload{hash: hash, size: len(data)}
		ps.byHash[hash] = p
		if ps.inMemory == 0 || ps.inMemory+p.size <= maxPayloadMemory {
			ps.inMemory += p.size
			p.stored.Do(func() { p.data = bytes.NewReader(data) })
		}
	}
	p.users++
	ps.mu.Unlock()
	p.stored.Do(func() { p.err = p.storeInFile(data) })
	if p.err != nil {
		ps.release(p)
		return nil, fmt.Errorf("too many large replies are waiting, and a temporary file failed: %w", p.err)
	}
	return p, nil
}

func (p *payload) storeInFile(data []byte) error {
	file, err := os.CreateTemp("", "mcpview-reply-")
	if err != nil {
		return err
	}
	_ = os.Remove(file.Name()) // where an open file can be removed, not even a crash leaves it behind
	p.file, p.data = file, file
	_, err = file.Write(data)
	return err
}

func (ps *payloads) release(p *payload) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	p.users--
	if p.users > 0 {
		return
	}
	delete(ps.byHash, p.hash)
	if p.file != nil {
		p.file.Close()
		_ = os.Remove(p.file.Name())
	} else if p.err == nil {
		ps.inMemory -= p.size
	}
}

// writeEncoded writes the data as the inside of a JSON string: escaped if it is text, and in base64 if not.
func (p *payload) writeEncoded(w io.Writer, isText bool) error {
	const chunkSize = 3 << 15 // a multiple of 3, so that base64 pads only the last chunk
	buffer := make([]byte, chunkSize+1)
	var encoded []byte
	for offset := 0; offset < p.size; {
		n, err := p.data.ReadAt(buffer, int64(offset))
		if err != nil && (!errors.Is(err, io.EOF) || n == 0) {
			return err
		}
		end := min(n, chunkSize)
		if isText {
			for end < n && !utf8.RuneStart(buffer[end]) {
				end--
			}
			encoded, _ = jsontext.AppendQuote(encoded[:0], buffer[:end]) // text is valid UTF-8
			_, err = w.Write(encoded[1 : len(encoded)-1])
		} else {
			encoded = base64.StdEncoding.AppendEncode(encoded[:0], buffer[:end])
			_, err = w.Write(encoded)
		}
		if err != nil {
			return err
		}
		offset += end
	}
	return nil
}
