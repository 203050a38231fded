package transport

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/transport/frame"
)

// inProcess calls an mcp-go server directly. Listings and reads keep their Go types, so they are never copied. The
// rest is small, and takes the ordinary path as JSON.
type inProcess struct {
	to         Receiver
	server     *server.MCPServer
	session    *directSession
	maxMessage int64
}

// directSession implements resource.DirectSession.
type directSession struct {
	*server.InProcessSession
	reader resource.DirectReader // or nil
}

func (s *directSession) UseDirectReader(reader resource.DirectReader) { s.reader = reader }

// MethodReadDirectly is resources/read by way of a resource.DirectReader. The reply's Direct has a
// resource.Borrowed for each URI, which is empty if that takes an ordinary read.
const MethodReadDirectly = resource.MetaPrefix + "read"

// maxDirectBytes ends a direct read of several files early, since they may have grown after they were listed.
const maxDirectBytes = 1 << 20

// ReadsDirectly reports whether MethodReadDirectly may be sent for a URI.
func ReadsDirectly(t Transport, uri string) bool {
	embedded, ok := t.(*inProcess)
	return ok && embedded.session.reader != nil && embedded.session.reader.Covers(uri)
}

// Embedded opens a server in this process.
func Embedded(embedded *server.MCPServer, options Options) Opener {
	return func(ctx context.Context, to Receiver) (Transport, error) {
		session := &directSession{}
		session.InProcessSession = server.NewInProcessSession(embedded.GenerateInProcessSessionID(), nil)
		if err := embedded.RegisterSession(ctx, session); err != nil {
			return nil, err
		}
		t := &inProcess{to: to, server: embedded, session: session, maxMessage: options.MaxMessage}
		go t.forwardNotifications(ctx)
		return t, nil
	}
}

func (t *inProcess) forwardNotifications(ctx context.Context) {
	defer crash.Guard()
	for {
		select {
		case notification := <-t.session.ClientNotifications():
			_ = t.deliver(notification, Incoming{}) // Nobody waits for one that cannot be encoded.
		case <-ctx.Done():
			return
		}
	}
}

func (t *inProcess) Send(ctx context.Context, message Outgoing) error {
	if message.Method == MethodReadDirectly {
		t.to.Receive(t.readDirectly(ctx, message))
		return nil
	}
	reply := t.server.HandleMessage(t.server.WithContext(ctx, t.session), message.Body)
	if message.ID == 0 {
		return nil
	}
	in := Incoming{ReplyTo: message.ID}
	if response, ok := reply.(mcp.JSONRPCResponse); ok {
		in.Direct, response.Result = splitResult(response.Result)
		in.TooLarge = largestPart(in.Direct) > t.maxMessage
		reply = response
	}
	return t.deliver(reply, in)
}

func (t *inProcess) readDirectly(ctx context.Context, message Outgoing) Incoming {
	in := Incoming{ReplyTo: message.ID}
	in.Text = `{"jsonrpc":"2.0","id":` + strconv.FormatInt(message.ID, 10) + `,"result":{}}`
	reads, bytes := make([]resource.Borrowed, len(message.URIs)), 0
	for i, uri := range message.URIs {
		if bytes > maxDirectBytes || ctx.Err() != nil {
			break
		}
		read, ok := t.session.reader.ReadDirectly(uri)
		if !ok {
			continue
		}
		bytes += read.Size()
		// What may pass the limit as base64 is left to an ordinary read.
		if int64(base64.StdEncoding.EncodedLen(read.Size())) <= t.maxMessage {
			reads[i] = read
		}
	}
	in.Direct = reads
	return in
}

// splitResult parts the entries or contents of a result from its other members.
func splitResult(result any) (direct, rest any) {
	switch r := result.(type) {
	case *mcp.ListResourcesResult:
		return splitResult(*r)
	case *mcp.ReadResourceResult:
		return splitResult(*r)
	case mcp.ListResourcesResult:
		return r.Resources, r.PaginatedResult
	case mcp.ReadResourceResult:
		if !r.NeedsInput() {
			return r, r.CacheableResult
		}
	}
	return nil, result
}

func largestPart(direct any) (size int64) {
	read, _ := direct.(mcp.ReadResourceResult)
	for _, content := range read.Contents {
		if text, ok := mcp.AsTextResourceContents(content); ok {
			size = max(size, int64(len(text.Text)))
		} else if blob, ok := mcp.AsBlobResourceContents(content); ok {
			size = max(size, int64(len(blob.Blob)))
		}
	}
	return size
}

func (t *inProcess) deliver(message any, in Incoming) error {
	data, err := json.Marshal(message) // mcp-go's types are written for encoding/json.
	if err != nil {
		return fmt.Errorf("the server's reply cannot be encoded: %w", err)
	}
	in.Object = frame.Object{Text: string(data)}
	t.to.Receive(in)
	return nil
}

func (t *inProcess) Stream(context.Context) Stream { return Stream{} }
func (t *inProcess) Observe(time.Time) Observation { return Observation{} }
func (t *inProcess) Close() {
	t.server.UnregisterSession(context.Background(), t.session.SessionID())
}
