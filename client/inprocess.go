package client

import (
	"context"
	stdjson "encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/transport/frame"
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
		defer crash.Guard()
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
