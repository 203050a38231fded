package mcptest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Handler answers a request with a result to be encoded, a Raw, an *Error or ErrNoReply.
type Handler func(*Request) (any, error)

// Raw is a result that is sent as it is, whether or not it is JSON.
type Raw string

// Object is a JSON object.
type Object = map[string]any

// Error is a JSON-RPC error.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitzero"`
}

func (e *Error) Error() string { return e.Message }

// Errors for a Handler to return.
var (
	ErrNoReply  = errors.New("the request gets no reply")
	ErrNoMethod = &Error{Code: -32601, Message: "Method not found"}
)

// Reply is a Handler with a fixed result.
func Reply(result string) Handler { return func(*Request) (any, error) { return Raw(result), nil } }

// Fail is a Handler with a fixed error.
func Fail(err error) Handler { return func(*Request) (any, error) { return nil, err } }

// Params has the parameters of the common methods.
type Params struct {
	URI            string                    `json:"uri"`
	Name           string                    `json:"name"`
	Cursor         jsontext.Value            `json:"cursor"`
	Arguments      jsontext.Value            `json:"arguments"`
	RequestID      jsontext.Value            `json:"requestId"`
	RequestState   string                    `json:"requestState"`
	InputResponses map[string]jsontext.Value `json:"inputResponses"`
	Notifications  filter                    `json:"notifications"`
	Meta           map[string]jsontext.Value `json:"_meta"`
}

// Request is a request being answered.
type Request struct {
	// Context ends when the client cancels the request or goes away.
	Context   context.Context
	ID        jsontext.Value
	Method    string
	Params    Params
	RawParams jsontext.Value
	Header    http.Header

	server *Server
	peer   *peer
	out    *stream
}

// Handle replaces the answer to a method; nil restores it.
func (s *Server) Handle(method string, handler Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[method] = handler
}

// Write puts bytes on the request's stream, with no framing.
func (r *Request) Write(text string) { r.out.write(text) }

// Send puts a message on the request's stream.
func (r *Request) Send(message string) { r.out.send(message) }

// Progress reports on the request.
func (r *Request) Progress(done, total float64, message string) {
	r.Send(notification("progress", Object{
		"progressToken": r.Params.Meta["progressToken"], "progress": done, "total": total, "message": message,
	}))
}

// Ask sends a request to the client, and returns its whole reply.
func (r *Request) Ask(method string, params any) (jsontext.Value, error) {
	s, answer := r.server, make(chan jsontext.Value, 1)
	s.mu.Lock()
	s.lastID++
	id := fmt.Sprintf(`"server-%d"`, s.lastID)
	r.peer.answers[id] = answer
	s.mu.Unlock()
	r.Send(encode(Object{"jsonrpc": "2.0", "id": jsontext.Value(id), "method": method, "params": params}))
	select {
	case reply := <-answer:
		return reply, nil
	case <-r.Context.Done():
		return nil, ErrNoReply
	}
}

// Elicit asks the user in the way of the era, and returns the result. Its error is the handler's to return.
func (r *Request) Elicit(question, schema string) (jsontext.Value, error) {
	params := Object{"message": question, "requestedSchema": jsontext.Value(schema)}
	if r.server.Way.Modern() {
		if answer := r.Params.InputResponses["question"]; answer != nil && r.Params.RequestState == "asked" {
			return answer, nil
		}
		return nil, inputRequired{"question": Object{"method": "elicitation/create", "params": params}}
	}
	reply, err := r.Ask("elicitation/create", params)
	if err != nil {
		return nil, err
	}
	var m message
	err = json.Unmarshal(reply, &m)
	return m.Result, err
}

type inputRequired Object

func (inputRequired) Error() string { return "input required" }

const allCapabilities = `{"resources":{"subscribe":true,"listChanged":true},"tools":{"listChanged":true},` +
	`"prompts":{"listChanged":true},"completions":{}}`

// Default is the answer of a server that has not been scripted.
func (r *Request) Default() (any, error) {
	s, modern := r.server, r.server.Way.Modern()
	info := Object{"name": "fake", "version": "1.0"}
	capabilities := jsontext.Value(cmp.Or(s.configured().Capabilities, allCapabilities))
	switch method := r.Method; {
	case method == "initialize" && !modern:
		return Object{"protocolVersion": s.Way.Protocol, "capabilities": capabilities, "serverInfo": info}, nil
	case modern && string(r.Params.Meta[metaPrefix+"protocolVersion"]) != strconv.Quote(s.Way.Protocol):
		return nil, &Error{-32022, "Unsupported protocol version", Object{"supported": []string{s.Way.Protocol}}}
	case method == "server/discover" && modern:
		return Object{
			"supportedVersions": []string{s.Way.Protocol}, "capabilities": capabilities,
			"_meta": Object{metaPrefix + "serverInfo": info},
		}, nil
	case method == "subscriptions/listen" && modern:
		return r.listen()
	case method == "tools/call":
		return r.callTool()
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	switch method := r.Method; {
	case method == "ping" && !modern:
		return Object{}, nil
	case method == "resources/subscribe" && !modern:
		r.peer.uris[r.Params.URI] = true
		return Object{}, nil
	case method == "resources/unsubscribe" && !modern:
		delete(r.peer.uris, r.Params.URI)
		return Object{}, nil
	case method == "resources/list":
		listed := slices.DeleteFunc(s.documents.list(), func(d Document) bool { return d.Unlisted })
		return page(r, "resources", listed), nil
	case method == "resources/templates/list":
		return page(r, "resourceTemplates", s.templates.list()), nil
	case method == "tools/list":
		return page(r, "tools", s.tools.list()), nil
	case method == "prompts/list":
		return page(r, "prompts", s.prompts.list()), nil
	case method == "resources/read":
		return r.read()
	case method == "prompts/get":
		return r.getPrompt()
	case method == "completion/complete":
		return Object{"completion": Object{"values": []string{}}}, nil
	}
	return nil, ErrNoMethod
}

func page[T any](r *Request, field string, entries []T) Object {
	start, _ := strconv.Atoi(strings.Trim(string(r.Params.Cursor), `"`))
	start = min(start, len(entries))
	end := min(len(entries), start+cmp.Or(r.server.settings.PageSize, len(entries)))
	result := Object{field: entries[start:end]}
	if end < len(entries) {
		result["nextCursor"] = strconv.Itoa(end)
	}
	return result
}

func (r *Request) read() (any, error) {
	d, found := r.server.documents.entries[r.Params.URI]
	if !found && r.server.Way.Modern() {
		return nil, &Error{Code: -32602, Message: "Resource not found"}
	} else if !found {
		return nil, &Error{Code: -32002, Message: "Resource not found"}
	}
	part := Object{"uri": d.URI}
	if d.MIMEType != "" {
		part["mimeType"] = d.MIMEType
	}
	if d.Blob != nil {
		part["blob"] = d.Blob
	} else {
		part["text"] = d.Text
	}
	return Object{"contents": []Object{part}}, nil
}

func (r *Request) callTool() (result any, err error) {
	r.server.mu.Lock()
	tool, found := r.server.tools.entries[r.Params.Name]
	r.server.mu.Unlock()
	if !found {
		return nil, &Error{Code: -32602, Message: "Unknown tool: " + r.Params.Name}
	}
	result = string(r.Params.Arguments)
	if tool.Run != nil {
		result, err = tool.Run(r)
	}
	if text, ok := result.(string); ok {
		result = Object{"content": []Object{{"type": "text", "text": text}}}
	}
	return result, err
}

func (r *Request) getPrompt() (any, error) {
	prompt, found := r.server.prompts.entries[r.Params.Name]
	if !found {
		return nil, &Error{Code: -32602, Message: "Unknown prompt: " + r.Params.Name}
	}
	var arguments map[string]string
	_ = json.Unmarshal(r.Params.Arguments, &arguments) // there may be none
	for name, value := range arguments {
		prompt.Text = strings.ReplaceAll(prompt.Text, "{"+name+"}", value)
	}
	return Object{"messages": []Object{{"role": "user", "content": Object{"type": "text", "text": prompt.Text}}}}, nil
}

// answer runs a request's handler, and returns the reply, if there is to be one.
func (r *Request) answer() string {
	r.server.mu.Lock()
	handler := r.server.handlers[r.Method]
	r.server.mu.Unlock()
	if handler == nil {
		handler = (*Request).Default
	}
	result, err := handler(r)
	if questions, ok := errors.AsType[inputRequired](err); ok {
		result, err = Object{
			"resultType": "input_required", "inputRequests": Object(questions), "requestState": "asked",
		}, nil
	}
	head := `{"jsonrpc":"2.0","id":` + string(r.ID)
	if failure, ok := errors.AsType[*Error](err); ok {
		return head + `,"error":` + encode(failure) + "}"
	} else if errors.Is(err, ErrNoReply) {
		return ""
	} else if err != nil {
		return head + `,"error":` + encode(Error{Code: -32603, Message: err.Error()}) + "}"
	}
	if object, ok := result.(Object); ok && r.server.Way.Modern() {
		complete := Object{"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
		maps.Copy(complete, object)
		result = complete
	}
	return head + `,"result":` + encode(result) + "}"
}

func encode(value any) string {
	if raw, ok := value.(Raw); ok {
		return string(raw)
	}
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err)
	}
	return string(data)
}
