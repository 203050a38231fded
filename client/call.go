package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// Progress is a tool's report on its work. Total is 0 if it is not known.
type Progress struct {
	Done, Total float64
	Message     string
}

// Call runs a tool, and is never retried. The end of ctx cancels it on the
// server too. progress may be nil; it runs on the caller's goroutine.
func (c *Conn) Call(ctx context.Context, tool Tool, arguments jsontext.Value, progress func(Progress)) (*Reading, error) {
	reading, err := c.call(ctx, tool, arguments, progress)
	return reading, c.failure("tool "+tool.Name, err)
}

func (c *Conn) call(ctx context.Context, tool Tool, arguments jsontext.Value, progress func(Progress)) (*Reading, error) {
	if len(arguments) == 0 {
		arguments = jsontext.Value(`{}`)
	}
	if !arguments.IsValid() {
		return nil, errors.New("the arguments are not valid JSON")
	}
	s, err := c.current(ctx)
	if err != nil {
		return nil, err
	}
	if !s.identity.Load().offers.Tools {
		return nil, fmt.Errorf("%w: the server offers no tools", ErrNotFound)
	}
	if c.options.Input != nil {
		s.transport.pushes(ctx) // the tool's questions may come on the GET stream
	}
	token := c.lastID.Add(1)
	run := mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool.Name, Arguments: arguments, Meta: &mcp.Meta{ProgressToken: token}}}
	if s.mirrorsArguments(&tool) {
		run.Header = argumentHeaders(&tool, arguments)
	}
	r, err := s.ask(ctx, typed(s.client().CallTool, run), request{progress: progress, progressToken: token})
	if !tool.ReadOnly {
		c.cache.clear()
	}
	switch {
	case errors.Is(err, errSessionExpired):
		return nil, fmt.Errorf("%w; call the tool again", err)
	case isLost(err) || errors.Is(err, errInterrupted):
		return nil, fmt.Errorf("it may or may not have run, and is not sent again: %w", err)
	case err != nil:
		return nil, err
	}
	reading := newReading(r)
	reading.IsError, reading.Structured = r.get("isError").True(), r.get("structuredContent").JSON()
	if r.get("content").Absent() && reading.Structured == nil {
		if err := checkNoPayload(r.raw, "content", resultMetadata); err != nil {
			return nil, err
		}
	}
	if content := r.get("content"); !content.Absent() || reading.Structured == nil {
		if reading.Parts, err = c.decodeContents("", content); err != nil {
			return nil, err
		}
	}
	if len(reading.Parts) == 0 && reading.Structured != nil {
		reading.Parts = []Part{{MIMEType: "application/json", Data: string(reading.Structured)}}
	}
	return reading, nil
}

// GetPrompt returns a prompt's messages, a Part for each, with its Role.
func (c *Conn) GetPrompt(ctx context.Context, name string, arguments map[string]string) (*Reading, error) {
	var r reply
	err := c.retry(ctx, func(s *session) (err error) {
		if !s.identity.Load().offers.Prompts {
			return fmt.Errorf("%w: the server offers no prompts", ErrNotFound)
		}
		var adjust request
		if len(arguments) == 0 {
			adjust.params = members{{"arguments", "{}"}} // some servers refuse a request without them
		}
		r, err = s.ask(ctx, typed(s.client().GetPrompt, mcp.GetPromptRequest{Params: mcp.GetPromptParams{Name: name, Arguments: arguments}}), adjust)
		return err
	})
	reading := newReading(r)
	if err == nil && r.get("messages").Absent() {
		err = checkNoPayload(r.raw, "messages", resultMetadata)
	}
	if err == nil {
		err = c.eachItem("", "messages", r.get("messages"), func(s *lenient.Scanner) error {
			message := s.Value()
			content := message.Get("content")
			if !content.IsArray() {
				content = "[" + content + "]"
			}
			parts, err := c.decodeContents("", content)
			for _, part := range parts {
				part.Role = message.Get("role").String()
				reading.Parts = append(reading.Parts, part)
			}
			return err
		})
	}
	if err != nil {
		return nil, c.failure("prompt "+name, err)
	}
	return reading, nil
}
