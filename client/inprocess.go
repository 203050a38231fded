package client

import (
	"context"
	stdjson "encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/internal/frame"
	"github.com/mcpview/mcpview/client/internal/lenient"
)

// inProcessTransport calls an mcp-go server directly. Listings and reads keep
// their Go types; the rest is small, and takes the ordinary path as JSON.
type inProcessTransport struct {
	sharedChannel
	session *session
	server  *server.MCPServer
	peer    *server.InProcessSession
}

func (c *Conn) openInProcess() (*session, error) {
	s := c.newSession(InProcess)
	t := &inProcessTransport{session: s, server: c.target.Embedded}
	t.peer = server.NewInProcessSessionWithHandlers(t.server.GenerateInProcessSessionID(), nil, t, nil)
	s.transport = t
	if err := t.server.RegisterSession(s.ctx, t.peer); err != nil {
		s.end(err)
		return nil, err
	}
	go func() {
		for {
			select {
			case notification := <-t.peer.ClientNotifications():
				_ = t.deliver(notification, nil) // nobody waits for one that cannot be encoded
			case <-s.ctx.Done():
				return
			}
		}
	}()
	return s, nil
}

func (t *inProcessTransport) send(ctx context.Context, out outgoing) error {
	answer := t.server.HandleMessage(t.server.WithContext(ctx, t.peer), out.body)
	if out.call == nil {
		return nil
	}
	if response, ok := answer.(mcp.JSONRPCResponse); ok {
		if r, ok := typedReply(response.Result); ok {
			out.call.settle(r, nil)
			return nil
		}
	}
	return t.deliver(answer, out.call)
}

func (t *inProcessTransport) deliver(message any, owner *call) error {
	data, err := stdjson.Marshal(message) // mcp-go's types are written for encoding/json
	if err != nil {
		return fmt.Errorf("the server's reply cannot be encoded: %w", err)
	}
	inbox{session: t.session, owner: owner}.Object(frame.Object{Text: string(data)})
	return nil
}

// typedReply keeps the bulk of a result as it is, and has only its other members as JSON.
func typedReply(result any) (reply, bool) {
	var bulk any
	switch r := result.(type) {
	case *mcp.ListResourcesResult:
		return typedReply(*r)
	case *mcp.ReadResourceResult:
		return typedReply(*r)
	case mcp.ListResourcesResult:
		bulk, result = r.Resources, r.PaginatedResult
	case mcp.ReadResourceResult:
		if r.NeedsInput() {
			return reply{}, false
		}
		bulk, result = r, r.CacheableResult
	default:
		return reply{}, false
	}
	s := lenient.Scan(string(marshalled(result)))
	r := scanReply(&s)
	r.typed = bulk
	return r, true
}

// Elicit implements server.ElicitationHandler.
func (t *inProcessTransport) Elicit(ctx context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	ctx, done := t.session.beginQuestion(ctx, fmt.Sprintf("%p", &request))
	defer done()
	answer, err := t.session.conn.elicit(ctx, elicitation("", marshalled(request.Params)))
	if err != nil {
		return nil, err
	}
	result := &mcp.ElicitationResult{} // with plain values, as a server gets from any other transport
	return result, stdjson.Unmarshal([]byte(marshalled(answer)), result)
}

func (t *inProcessTransport) close() {
	t.server.UnregisterSession(context.Background(), t.peer.SessionID())
}

func embeddedResource(entry *mcp.Resource) Resource {
	r := Resource{URI: entry.URI, Name: entry.Name, Title: entry.Title, Description: entry.Description, MIMEType: entry.MIMEType, Size: UnknownSize}
	if entry.Size != nil {
		r.Size = *entry.Size
	}
	if hints := entry.Annotations; hints != nil {
		r.ModifiedNanos, _ = parseTime(hints.LastModified)
		if hints.Priority != nil {
			r.Priority, r.HasPriority = float32(*hints.Priority), true
		}
		for _, role := range hints.Audience {
			r.Audience |= audienceOf(string(role))
		}
	}
	if entry.Meta != nil || entry.Icons != nil {
		r.Raw = string(marshalled(entry))
	}
	return r
}

func (c *Conn) embeddedParts(uri string, contents []mcp.ResourceContents) ([]Part, error) {
	parts := make([]Part, len(contents))
	for i, content := range contents {
		var meta map[string]any
		if text, ok := mcp.AsTextResourceContents(content); ok {
			parts[i], meta = Part{URI: text.URI, MIMEType: text.MIMEType, Data: text.Text}, text.Meta
		} else if blob, ok := mcp.AsBlobResourceContents(content); ok {
			parts[i], meta = Part{URI: blob.URI, MIMEType: blob.MIMEType, Data: blob.Blob, Blob: true}, blob.Meta
		} else {
			return c.decodeContents(uri, marshalled(contents))
		}
		if int64(len(parts[i].Data)) > c.options.MaxMessage {
			return nil, c.tooLarge()
		}
		if len(meta) > 0 {
			parts[i].Meta = marshalled(meta).JSON()
		}
		if err := c.finishPart(uri, &parts[i]); err != nil {
			return nil, err
		}
	}
	return parts, nil
}
