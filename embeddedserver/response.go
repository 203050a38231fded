package embeddedserver

import (
	"bytes"
	"crypto/rand"
	"errors"
	"net/http"
	"sync"
	"time"
)

// responseKey holds, in a request's context, the *response on which the reply will be sent.
type responseKey struct{}

// response is the http.ResponseWriter that mcp-go is given.
//
// mcp-go encodes a whole reply in memory, several times over, and keeps it until the client has read it. So a large
// read gives mcp-go a short random placeholder for its data, and Write puts the data in its place, piece by piece.
type response struct {
	http.ResponseWriter
	payloads *payloads
	listens  openListens // of an HTTP+SSE session
	started  sync.Once

	mu        sync.Mutex
	waiting   map[string]waitingPayload // by placeholder
	lastWrite time.Time                 // when the last one ended
	closed    bool
}

type waitingPayload struct {
	*payload
	isText bool
	since  time.Time
}

// placeholderFor returns the text that Write will replace with the data, which has the given hash.
func (w *response) placeholderFor(hash string, data []byte, isText bool) (string, error) {
	p, err := w.payloads.hold(hash, data)
	if err != nil {
		return "", err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		w.payloads.release(p)
		return "", errors.New("the client has left")
	}
	if w.waiting == nil {
		w.waiting = map[string]waitingPayload{}
	}
	placeholder := rand.Text()
	w.waiting[placeholder] = waitingPayload{p, isText, time.Now()}
	return placeholder, nil
}

// Write sends one message: mcp-go writes each in one piece.
func (w *response) Write(message []byte) (int, error) {
	w.started.Do(w.finishHeader)
	if w.listens.isUnwanted(bytes.TrimPrefix(message, []byte(eventStart))) {
		return len(message), nil
	}
	defer w.noteWrite()
	before, found, after := w.takePayload(message)
	if found.payload == nil {
		return w.ResponseWriter.Write(message)
	}
	defer w.payloads.release(found.payload)
	if _, err := w.ResponseWriter.Write(before); err != nil {
		return 0, err
	}
	if err := found.writeEncoded(w.ResponseWriter, found.isText); err != nil {
		return 0, err
	}
	_, err := w.ResponseWriter.Write(after)
	return len(message), err
}

// takePayload splits a message at its placeholder, if it has one.
func (w *response) takePayload(message []byte) (before []byte, found waitingPayload, after []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	wasIdle := time.Since(w.lastWrite) > time.Second
	for placeholder, waiting := range w.waiting {
		if before, after, ok := bytes.Cut(message, []byte(placeholder)); ok {
			delete(w.waiting, placeholder)
			return before, waiting, after
		}
		// A stream that was idle had nothing queued, so an older reply was dropped because its request was cancelled.
		if wasIdle && w.lastWrite.Sub(waiting.since) > heartbeat {
			delete(w.waiting, placeholder)
			w.payloads.release(waiting.payload)
		}
	}
	return nil, found, nil
}

func (w *response) noteWrite() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lastWrite = time.Now()
}

// close releases the data that was never sent.
func (w *response) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, waiting := range w.waiting {
		w.payloads.release(waiting.payload)
	}
	w.waiting, w.closed = nil, true
}

func (w *response) WriteHeader(status int) {
	w.started.Do(w.finishHeader)
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) finishHeader() {
	w.Header().Del("Access-Control-Allow-Origin") // mcp-go's SSE handler gives this permission to every web page
	if w.Header().Get("Content-Type") == "text/event-stream" {
		w.Header().Set("X-Accel-Buffering", "no") // or a proxy such as nginx holds events back
	}
}

// Flush counts as writing, because it too may wait for the client.
func (w *response) Flush() {
	w.started.Do(w.finishHeader)
	defer w.noteWrite()
	_ = http.NewResponseController(w.ResponseWriter).Flush()
}
