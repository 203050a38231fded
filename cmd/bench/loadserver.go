package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	listMethod      = "resources/list"
	templatesMethod = "resources/templates/list"
	readMethod      = "resources/read"

	manifestFile = "manifest.json"
	repliesFile  = "replies"

	// burstRate is the number of notifications a second in a burst.
	burstRate = 10_000
)

// manifest says where in the replies file each result is.
type manifest struct {
	Pages []span
	Read  span
	// Templates makes the pages those of templates.
	Templates bool
	// Latency is in nanoseconds.
	Latency int64
	Control string
}

type span struct{ Offset, Length int64 }

type request struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Params struct {
		Cursor string `json:"cursor"`
		URI    string `json:"uri"`
	} `json:"params"`
}

// replier is a legacy-era server that does as little as it can.
type replier struct {
	manifest
	replies    *os.File
	version    atomic.Int64
	subscribed atomic.Value // the last URI
}

func openReplier(dir string) (*replier, error) {
	r := &replier{}
	data, err := os.ReadFile(filepath.Join(dir, manifestFile))
	if err != nil {
		return nil, err
	}
	r.replies, err = os.Open(filepath.Join(dir, repliesFile))
	return r, errors.Join(err, json.Unmarshal(data, &r.manifest))
}

func versionMarker(version int64) string { return fmt.Sprintf("VERSION%07d", version) }

func smallDocument(uri string, version int64) string {
	number := strings.TrimSuffix(strings.TrimPrefix(path.Base(uri), "item"), ".json")
	return fmt.Sprintf(`{"marker": "CONTENT%s", "state": %q}`+"\n", number, versionMarker(version))
}

// answer returns the reply to a message, or nil if it needs none.
func (r *replier) answer(message []byte) io.Reader {
	var asked request
	if json.Unmarshal(message, &asked) != nil || asked.ID == nil {
		return nil
	}
	time.Sleep(time.Duration(r.Latency))
	opening := `{"jsonrpc":"2.0","id":` + string(asked.ID)
	result := r.result(asked)
	if result == nil {
		return strings.NewReader(opening + `,"error":{"code":-32601,"message":"Method not found"}}`)
	}
	return io.MultiReader(strings.NewReader(opening+`,"result":`), result, strings.NewReader("}"))
}

func (r *replier) result(asked request) io.Reader {
	switch asked.Method {
	case "initialize":
		return strings.NewReader(`{"protocolVersion":"2025-11-25",` +
			`"capabilities":{"resources":{"subscribe":true,"listChanged":true}},` +
			`"serverInfo":{"name":"load","version":"1"}}`)
	case "resources/subscribe":
		r.subscribed.Store(asked.Params.URI)
		return strings.NewReader("{}")
	case "ping", "resources/unsubscribe":
		return strings.NewReader("{}")
	case listMethod, templatesMethod:
		page, _ := strconv.Atoi(asked.Params.Cursor)
		if r.Templates == (asked.Method == templatesMethod) && page >= 0 && page < len(r.Pages) {
			return io.NewSectionReader(r.replies, r.Pages[page].Offset, r.Pages[page].Length)
		} else if asked.Method == listMethod {
			return strings.NewReader(`{"resources":[]}`)
		}
		return strings.NewReader(`{"resourceTemplates":[]}`)
	case readMethod:
		if r.Read.Length > 0 {
			return io.NewSectionReader(r.replies, r.Read.Offset, r.Read.Length)
		}
		text := smallDocument(asked.Params.URI, r.version.Load())
		result, _ := encodeRead(contents{URI: asked.Params.URI, MIMEType: "application/json", Text: text})
		return bytes.NewReader(result)
	}
	return nil
}

// stream writes whole messages in turn.
type stream struct {
	mu            sync.Mutex
	out           *bufio.Writer
	before, after string
	flushed       func()
}

func newStream(out io.Writer, before, after string, flushed func()) *stream {
	// The struct hides ReadFrom, which would copy in smaller pieces.
	buffered := bufio.NewWriterSize(struct{ io.Writer }{out}, 256<<10)
	return &stream{out: buffered, before: before, after: after, flushed: flushed}
}

func (s *stream) send(message io.Reader) {
	if message == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// A client that has gone is the end of the run, and its failure is reported there.
	_, _ = s.out.ReadFrom(io.MultiReader(strings.NewReader(s.before), message, strings.NewReader(s.after)))
	_ = s.out.Flush()
	s.flushed()
}

func runLoadServer(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: load-server DIR")
	}
	r, err := openReplier(args[0])
	if err != nil {
		return err
	}
	out := newStream(os.Stdout, "", "\n", func() {})
	if r.Control != "" {
		control, err := net.Dial("tcp", r.Control)
		if err != nil {
			return err
		}
		go r.changeOnRequest(control, out)
	}
	var answering sync.WaitGroup
	defer answering.Wait()
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		message := bytes.Clone(lines.Bytes())
		answering.Go(func() { out.send(r.answer(message)) })
	}
	return lines.Err()
}

// changeOnRequest changes the content as many times as each line says, and answers just before the last change.
func (r *replier) changeOnRequest(control net.Conn, out *stream) {
	for orders := bufio.NewScanner(control); orders.Scan(); {
		count, _ := strconv.Atoi(orders.Text())
		began := time.Now()
		for i := range count {
			time.Sleep(time.Until(began.Add(time.Duration(i) * time.Second / burstRate)))
			if i == count-1 {
				fmt.Fprintln(control, time.Now().UnixNano())
			}
			r.version.Add(1)
			const updated = `{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":%q}}`
			out.send(strings.NewReader(fmt.Sprintf(updated, r.subscribed.Load())))
		}
	}
}

// handler serves one client at a time.
func (r *replier) handler() http.Handler {
	var events atomic.Pointer[chan io.Reader]
	mux := http.NewServeMux()
	mux.HandleFunc("POST /mcp", func(w http.ResponseWriter, asked *http.Request) {
		message, _ := io.ReadAll(asked.Body)
		w.Header().Set("Content-Type", "application/json")
		if reply := r.answer(message); reply != nil {
			newStream(w, "", "", func() {}).send(reply)
		} else {
			w.WriteHeader(http.StatusAccepted)
		}
	})
	mux.HandleFunc("GET /sse", func(w http.ResponseWriter, asked *http.Request) {
		replies := make(chan io.Reader, 64)
		events.Store(&replies)
		w.Header().Set("Content-Type", "text/event-stream")
		flush := func() { _ = http.NewResponseController(w).Flush() }
		fmt.Fprint(w, "event: endpoint\ndata: /messages\n\n")
		flush()
		for out := newStream(w, "event: message\ndata: ", "\n\n", flush); ; {
			select {
			case reply := <-replies:
				out.send(reply)
			case <-asked.Context().Done():
				return
			}
		}
	})
	mux.HandleFunc("POST /messages", func(w http.ResponseWriter, asked *http.Request) {
		message, _ := io.ReadAll(asked.Body)
		w.WriteHeader(http.StatusAccepted)
		select {
		case *events.Load() <- r.answer(message):
		case <-asked.Context().Done():
		}
	})
	return mux
}
