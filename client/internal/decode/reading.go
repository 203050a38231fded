package decode

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// Contents is the result of resources/read: a Reading, with what the server said about keeping it.
type Contents struct {
	Reading *resource.Reading
	// TTL is how long it may be kept without a subscription.
	TTL time.Duration
	// NoCache is set when it must not be kept even with one.
	NoCache bool
	// ServerPolls is set when the server itself only polls for changes.
	ServerPolls bool
	// Asked is set when the read took more than one round, or the user's input. It is also set with an error.
	Asked bool
	// Size is the memory that the Reading holds, in bytes.
	Size int
}

func newReading(r Result) *resource.Reading {
	raw := r.Raw
	return &resource.Reading{At: time.Now(), Wire: func() string { return string(raw) }}
}

// Contents reads the result of resources/read.
func (d Decoder) Contents(uri string, r Result) (c Contents, err error) {
	reading := newReading(r)
	direct, isDirect := r.Direct.(mcp.ReadResourceResult)
	switch contents := r.Get("contents"); {
	case isDirect:
		reading.Wire = func() string { return string(marshal(direct)) }
		reading.Parts, err = d.directParts(uri, direct.Contents)
	case contents == "" && r.Get("content") != "": // That is its name in the result of a tool.
		d.Deviations.Add(deviation.InvalidList, uri, "contents", "is spelt content")
		reading.Parts, err = d.parts(uri, r.Get("content"))
	case contents.Absent():
		d.Deviations.Add(deviation.InvalidList, uri, "contents", "is", describe(contents))
		err = checkEmpty(r.Raw, "contents", resultMetadata)
	default:
		reading.Parts, err = d.parts(uri, contents)
	}
	if err != nil {
		return c, err
	}
	ttl, given := r.TTL()
	c = Contents{Reading: reading, TTL: ttl, NoCache: given && ttl == 0, Size: reading.Size() + r.Size + len(uri)}
	c.ServerPolls = ServerPolls(r.Get("_meta")) ||
		slices.ContainsFunc(reading.Parts, func(p resource.Part) bool { return ServerPolls(lenient.Value(p.Meta)) })
	return c, nil
}

// ToolResult reads the result of tools/call. Structured content with no other becomes a part.
func (d Decoder) ToolResult(r Result) (*resource.Reading, error) {
	reading := newReading(r)
	reading.IsError, reading.Structured = r.Get("isError").True(), r.Get("structuredContent").JSON()
	var err error
	switch content := r.Get("content"); {
	case !content.Absent():
		reading.Parts, err = d.parts("", content)
	case reading.Structured == nil:
		d.Deviations.Add(deviation.InvalidList, "", "contents", "is", describe(content))
		err = checkEmpty(r.Raw, "content", resultMetadata)
	}
	if err != nil {
		return nil, err
	}
	if len(reading.Parts) == 0 && reading.Structured != nil {
		reading.Parts = []resource.Part{{MIMEType: "application/json", Data: string(reading.Structured)}}
	}
	return reading, nil
}

// PromptMessages reads the result of prompts/get, as a Part with a Role for each block of each message.
func (d Decoder) PromptMessages(r Result) (*resource.Reading, error) {
	reading, messages := newReading(r), r.Get("messages")
	err := d.eachElement("", "messages", messages, func(s *lenient.Scanner) error {
		message := s.Value()
		// The specification has one block, but models' APIs have a list, and servers pass that on.
		content := message.Get("content")
		if !content.IsArray() {
			content = "[" + content + "]"
		}
		parts, err := d.parts("", content)
		for _, part := range parts {
			part.Role = message.Get("role").String()
			reading.Parts = append(reading.Parts, part)
		}
		return err
	})
	if messages.Absent() {
		err = checkEmpty(r.Raw, "messages", resultMetadata)
	}
	if err != nil {
		return nil, err
	}
	return reading, nil
}

var notFoundWords = []string{"not found", "unknown resource", "no such", "does not exist", "enoent"}

// NotFoundCode is the error code of a missing resource in an era.
func NotFoundCode(modern bool) int {
	if modern {
		return resource.CodeInvalidParams
	}
	return resource.CodeResourceNotFound
}

// MeansNotFound recognises a missing resource. Most SDKs give it a wrong code, so the server's words count too.
func MeansNotFound(err error, modern bool) bool {
	refusal, ok := errors.AsType[*resource.RPCError](err)
	if !ok {
		return false
	}
	message := strings.ToLower(refusal.Message)
	switch refusal.Code {
	case resource.CodeResourceNotFound, NotFoundCode(modern):
		return true
	case resource.CodeMethodNotFound: // Its usual words, "Method not found", are about something else.
		return strings.Contains(message, "resource not found")
	}
	return slices.ContainsFunc(notFoundWords, func(words string) bool { return strings.Contains(message, words) })
}
