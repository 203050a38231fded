package embeddedserver

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// eventStart is how mcp-go begins a message on a stream.
const eventStart = "event: message\ndata: "

// withBatches passes each message of a batch to next as a request of its own.
func (s *Server) withBatches(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		messages, isBatch := splitBatch(peekBody(r))
		version := r.Header.Get(mcp.HeaderProtocolVersion)
		switch {
		case !isBatch:
			next.ServeHTTP(w, r)
		case version > lastBatchProtocol:
			refuseBatch(w, invalidRequest(mcp.RequestId{}, "revision "+version+" has no batches"))
		case len(messages) == 0:
			refuseBatch(w, emptyBatchRefusal())
		default:
			s.serveBatch(w, r, messages, next)
		}
	})
}

// peekBody returns a POST's body and leaves it to be read again. It returns nil for one that mcp-go will refuse.
func peekBody(r *http.Request) []byte {
	if r.Method != http.MethodPost {
		return nil
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxRequest+1))
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(body), r.Body), r.Body}
	if err != nil || len(body) > maxRequest {
		return nil
	}
	return body
}

func refuseBatch(w http.ResponseWriter, refusal []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_, _ = w.Write(refusal)
}

// serveBatch sends each reply before it starts on the next message, so a batch takes no more memory than one request.
func (s *Server) serveBatch(w http.ResponseWriter, r *http.Request, messages []json.RawMessage, next http.Handler) {
	replies := 0
	for _, message := range messages {
		reply := refusalInBatch(message)
		if reply == nil {
			part := s.servePart(r, message, next)
			reply = part.message()
			if part.status >= http.StatusBadRequest {
				if replies == 0 { // such as an unknown session, which the client must learn from the status
					http.Error(w, string(reply), part.status)
					return
				}
				reply = refusalOf(message, string(reply))
			}
		}
		if len(reply) == 0 {
			continue
		}
		separator := ","
		if replies == 0 {
			separator = "["
			w.Header().Set("Content-Type", "application/json")
		}
		replies++
		if _, err := w.Write(append([]byte(separator), reply...)); err != nil {
			return
		}
	}
	if replies == 0 {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	_, _ = io.WriteString(w, "]\n")
}

// servePart serves one message of a batch. An array of replies has no place for notifications, so they wait.
func (s *Server) servePart(batch *http.Request, message []byte, next http.Handler) *batchPart {
	request := batch.Clone(batch.Context())
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(message)), int64(len(message))
	part := &batchPart{header: http.Header{}}
	filter := &notificationFilter{ResponseWriter: part}
	next.ServeHTTP(filter, request)
	for _, uri := range filter.withheld {
		s.hub.requeue(batch.Header.Get(server.HeaderKeySessionID), uri)
	}
	return part
}

// batchPart is the http.ResponseWriter for one message of a batch.
type batchPart struct {
	header http.Header
	status int
	last   []byte // mcp-go writes each message in one piece, and the reply last
}

func (p *batchPart) Header() http.Header    { return p.header }
func (p *batchPart) WriteHeader(status int) { p.status = status }

func (p *batchPart) Write(message []byte) (int, error) {
	p.last = append(p.last[:0], message...)
	return len(message), nil
}

func (p *batchPart) message() []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(p.last, []byte(eventStart)))
}
