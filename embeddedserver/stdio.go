package embeddedserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/support/crash"
)

// ServeStdio serves one client until its input or ctx ends.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	t := &stdioTransport{server: s, out: out}
	singles, toSingles := io.Pipe()
	defer singles.Close()
	stdio := server.NewStdioServer(s.mcp)
	stdio.SetErrorLogger(log.New(io.Discard, "", 0)) // Listen returns what matters
	// This is called once, when the session exists.
	stdio.SetContextFunc(func(session context.Context) context.Context {
		go t.readInput(session, in, toSingles)
		return session
	})
	if err := stdio.Listen(ctx, singles, t); ctx.Err() == nil {
		return err
	}
	return nil
}

// stdioTransport stands between a client and mcp-go. It serves batches, and drops replies to cancelled listens.
type stdioTransport struct {
	server  *Server
	listens openListens

	mu  sync.Mutex // keeps lines whole
	out io.Writer
}

// readInput passes every line that is not a batch on to singles.
func (t *stdioTransport) readInput(session context.Context, in io.Reader, singles *io.PipeWriter) {
	defer crash.Guard()
	var batches sync.WaitGroup
	for lines := bufio.NewReader(in); ; {
		line, err := lines.ReadBytes('\n')
		if messages, isBatch := splitBatch(line); isBatch {
			batches.Go(func() { t.serveBatch(session, messages) })
		} else if reply := t.server.Answer(session, line); reply != "" {
			_, _ = t.Write([]byte(reply + "\n"))
		} else {
			t.listens.noteRequest(line)
			if _, err := singles.Write(line); err != nil {
				return
			}
		}
		if err != nil {
			batches.Wait()
			singles.CloseWithError(err)
			return
		}
	}
}

func (t *stdioTransport) serveBatch(session context.Context, messages []json.RawMessage) {
	defer crash.Guard()
	var replies [][]byte
	for _, message := range messages {
		if refusal := refusalInBatch(message); refusal != nil {
			replies = append(replies, refusal)
		} else if replayed := t.server.Answer(session, message); replayed != "" {
			replies = append(replies, []byte(replayed))
		} else if reply := t.server.mcp.HandleMessage(session, message); reply != nil {
			encoded, err := json.Marshal(reply)
			if err != nil {
				encoded = refusalOf(message, "the reply cannot be encoded: "+err.Error())
			}
			replies = append(replies, encoded)
		}
	}
	switch {
	case len(messages) == 0:
		_, _ = t.Write(append(emptyBatchRefusal(), '\n'))
	case len(replies) > 0:
		_, _ = t.Write(slices.Concat([]byte("["), bytes.Join(replies, []byte(",")), []byte("]\n")))
	}
}

// Write sends one line: mcp-go writes each in one piece.
func (t *stdioTransport) Write(line []byte) (int, error) {
	if t.listens.isUnwanted(line) {
		return len(line), nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.out.Write(line)
}
