package client

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// InputRequest is a server's question to the user: a form to fill in, or a URL to visit.
type InputRequest struct {
	Server, Message, URL string
	Schema               jsontext.Value
}

// InputResponse is the user's answer.
type InputResponse struct {
	// Action is "accept", "decline" or "cancel".
	Action  string
	Content jsontext.Value
}

// MaxInputRounds is how often a server may answer one request with a demand for input.
const MaxInputRounds = 20

// turn orders the questions of one round, which the Client asks all at once.
type turn struct{ begun, answered chan struct{} }

// questions restates an input_required result in a form that the Client cannot stumble over.
func (k *sink) questions() ([]byte, error) {
	requests := mcp.InputRequests{}
	k.turns = map[string]turn{}
	previous := make(chan struct{})
	close(previous)
	for key, question := range k.reply.get("inputRequests").Members() {
		switch method := question.Get("method").String(); {
		case requests[key].Method != "":
		case method == methodElicit:
			k.turns[key] = turn{previous, make(chan struct{})}
			requests[key], previous = mcp.NewElicitationInputRequest(elicitation(key, question.Get("params"))), k.turns[key].answered
		case method == string(mcp.MethodListRoots):
			requests[key] = mcp.NewRootsInputRequest()
		default:
			return nil, fmt.Errorf("%w (%s), which mcpview cannot give", ErrNeedsInput, clip(method, 100))
		}
	}
	return []byte(marshalled(mcp.NewInputRequiredResult(requests, ""))), nil
}

// nextRound amends the Client's retry. The state goes back as it came, even if
// it is empty or no string, and a server that only asked for time gets some.
func (k *sink) nextRound(ctx context.Context, params members) members {
	params = params.with("requestState", lenient.Value(k.reply.get("requestState").JSON()))
	for range k.reply.get("inputRequests").Members() {
		return params
	}
	sleep(ctx, time.Duration(k.rounds-1)*firstPause)
	return params.without("inputResponses")
}

// elicitation carries the schema through the Client as a string: decoded, it would lose its order and its big integers.
func elicitation(key string, p lenient.Value) mcp.ElicitationParams {
	return mcp.ElicitationParams{ElicitationID: key, Message: p.Get("message").String(), URL: p.Get("url").String(), RequestedSchema: string(p.Get("requestedSchema").JSON())}
}

// respondent has the Client's handlers.
type respondent struct{ conn *Conn }

// ListRoots serves the servers that ask although no roots are declared.
func (respondent) ListRoots(context.Context, mcp.ListRootsRequest) (*mcp.ListRootsResult, error) {
	return &mcp.ListRootsResult{}, nil
}

func (r respondent) Elicit(ctx context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	k, inRound := ctx.Value(sinkKey{}).(*sink)
	if !inRound {
		return r.conn.elicit(ctx, request.Params)
	}
	turn := k.turns[request.Params.ElicitationID]
	select {
	case <-turn.begun:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	result, err := r.conn.elicit(ctx, request.Params)
	if k.err = err; err == nil {
		close(turn.answered)
	}
	return result, err
}

func (c *Conn) elicit(ctx context.Context, p mcp.ElicitationParams) (*mcp.ElicitationResult, error) {
	if c.options.Input == nil {
		return nil, fmt.Errorf("%w (%q), and there is no terminal to ask on; use the browser, `mcpview SERVER`", ErrNeedsInput, clip(p.Message, maxQuote))
	}
	schema := lenient.Value(p.RequestedSchema.(string))
	response, err := c.options.Input(ctx, InputRequest{Server: c.Name(), Message: p.Message, URL: p.URL, Schema: schema.JSON()})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNeedsInput, err)
	}
	result := &mcp.ElicitationResult{}
	result.Action = mcp.ElicitationResponseAction(response.Action)
	if result.Action == mcp.ElicitationResponseActionAccept && p.URL == "" {
		content := map[string]jsontext.Value{}
		for name, property := range schema.Get("properties").Members() {
			if value := property.Get("default"); !value.Absent() {
				content[name] = value.JSON()
			}
		}
		for name, value := range lenient.Value(response.Content).Members() {
			content[name] = jsontext.Value(value)
		}
		result.Content = content
	}
	return result, nil
}
