package client

import (
	"cmp"
	stdjson "encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/support/lenient"
)

const (
	methodInitialize = string(mcp.MethodInitialize)
	methodDiscover   = string(mcp.MethodServerDiscover)
	methodListen     = string(mcp.MethodSubscriptionsListen)
	methodRead       = string(mcp.MethodResourcesRead)
	methodCall       = string(mcp.MethodToolsCall)
	methodPrompt     = string(mcp.MethodPromptsGet)
	methodElicit     = string(mcp.MethodElicitationCreate)
	methodCancelled  = string(mcp.MethodNotificationCancelled)
)

// request is one message that asks something of a server, and how to wait for the reply.
type request struct {
	method string
	params members
	header http.Header
	// protocol is the revision that it is written in, once there is one.
	protocol string

	// timeout replaces the connection's, if set.
	timeout time.Duration
	// progress gets the reports that carry progressToken.
	progress      func(Progress)
	progressToken int64
	// acknowledged makes it a listen, which has no deadline once that is called.
	acknowledged func(filter lenient.Value)
}

// outgoing is a message on its way to a transport.
type outgoing struct {
	body             []byte
	method, protocol string
	// call is nil unless a reply is expected.
	call *call
}

// members are those of a JSON object, in order.
type members []member

type member struct {
	name  string
	value lenient.Value
}

func (m members) get(name string) lenient.Value {
	for _, member := range m {
		if member.name == name {
			return member.value
		}
	}
	return ""
}

func (m members) without(names ...string) members {
	return slices.DeleteFunc(slices.Clone(m), func(member member) bool { return slices.Contains(names, member.name) })
}

// with replaces a member, or removes it if value is empty.
func (m members) with(name string, value lenient.Value) members {
	if value == "" {
		return m.without(name)
	}
	return append(m.without(name), member{name, value})
}

// appendTo needs names that are plain words and values that are valid JSON.
func (m members) appendTo(out []byte) []byte {
	out = append(out, '{')
	for i, member := range m {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(append(out, '"'), member.name...), `":`...), member.value...)
	}
	return append(out, '}')
}

// paramsOf takes apart the params that mcp-go wrote.
func paramsOf(written any) (params members) {
	fields, isModern := written.(map[string]stdjson.RawMessage)
	if !isModern {
		for name, value := range marshalled(written).Members() {
			params = append(params, member{name, unescaped(value)})
		}
		return params
	}
	for name, value := range fields {
		params = append(params, member{name, unescaped(lenient.Value(value))})
	}
	// What the request is about comes first, since the log keeps only the start.
	rank := func(m member) int {
		return -slices.Index([]string{"context", "argument", "ref", "name", "uri"}, m.name)
	}
	slices.SortFunc(params, func(a, b member) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.name, b.name)) })
	return params
}

// marshalled encodes one of mcp-go's types, which are written for encoding/json. What cannot be encoded is absent.
func marshalled(value any) lenient.Value {
	data, _ := stdjson.Marshal(value)
	return lenient.Value(data)
}

// unescaped undoes encoding/json's escaping for HTML, which would hide URIs and secrets from a search of the log.
func unescaped(value lenient.Value) lenient.Value {
	if !strings.Contains(string(value), `\u00`) {
		return value
	}
	plain := jsontext.Value(value)
	_ = plain.Format() // if it fails, it changes nothing
	return lenient.Value(plain)
}

// message is a request or, without an id, a notification.
func message(id int64, method string, params members) []byte {
	out := append(make([]byte, 0, 512), `{"jsonrpc":"2.0",`...)
	if id != 0 {
		out = append(strconv.AppendInt(append(out, `"id":`...), id, 10), ',')
	}
	out = append(append(append(out, `"method":"`...), method...), '"')
	if id != 0 || params != nil {
		out = params.appendTo(append(out, `,"params":`...))
	}
	return append(out, '}')
}
