package client

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/internal/session"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
)

// Read returns a resource's contents, from the cache if they are known to be current.
func (c *Conn) Read(ctx context.Context, uri string) (*resource.Reading, error) {
	if reading := c.hub.Cached(uri); reading != nil {
		return reading, nil
	}
	reading, err := retry(ctx, c, func(s *session.Session) (*resource.Reading, error) {
		return c.hub.Read(ctx, s, uri)
	})
	return reading, c.nameError(uri, err)
}

// Call runs a tool at most once, as a task if the server wants that. The end of ctx cancels it on the server too.
// progress may be nil; it runs on the caller's goroutine.
func (c *Conn) Call(
	ctx context.Context, tool resource.Tool, arguments jsontext.Value, progress func(resource.Progress),
) (*resource.Reading, error) {
	subject := "tool " + tool.Name
	if len(arguments) == 0 {
		arguments = jsontext.Value(`{}`)
	}
	if !arguments.IsValid() {
		return nil, c.nameError(subject, errors.New("the arguments are not valid JSON"))
	}
	s, err := c.awaitSession(ctx, nil)
	if err != nil {
		return nil, c.nameError(subject, err)
	}
	reading, err := s.Call(ctx, &tool, arguments, progress)
	if resource.HasCode(err, resource.CodeHeaderMismatch) {
		// The call was refused before it ran. The tool's schema may ask for other headers by now.
		if newer := c.findTool(ctx, tool.Name); newer != nil {
			reading, err = s.Call(ctx, newer, arguments, progress)
		}
	}
	if !tool.ReadOnly {
		c.hub.ClearCache()
	}
	if errors.Is(err, transport.ErrSessionExpired) {
		err = fmt.Errorf("%w; call the tool again", err)
	} else if wasInterrupted(err) {
		err = fmt.Errorf("it may or may not have run, and is not sent again: %w", err)
	}
	return reading, c.nameError(subject, err)
}

func (c *Conn) findTool(ctx context.Context, name string) *resource.Tool {
	for tools := range c.Tools(ctx) {
		if i := slices.IndexFunc(tools, func(tool resource.Tool) bool { return tool.Name == name }); i >= 0 {
			return &tools[i]
		}
	}
	return nil
}

// GetPrompt returns a prompt's messages, a Part for each, with its Role.
func (c *Conn) GetPrompt(ctx context.Context, name string, arguments map[string]string) (*resource.Reading, error) {
	reading, err := retry(ctx, c, func(s *session.Session) (*resource.Reading, error) {
		return s.Prompt(ctx, name, arguments)
	})
	return reading, c.nameError("prompt "+name, err)
}

// Complete returns the server's suggestions, or none if it makes none.
func (c *Conn) Complete(ctx context.Context, completion resource.Completion) ([]string, error) {
	values, err := retry(ctx, c, func(s *session.Session) ([]string, error) { return s.Complete(ctx, completion) })
	return values, c.nameError("completing "+completion.Argument, err)
}

// Probe tries what ordinary use avoids, so that Deviations can tell of it: a subscription to uri (if not empty), a
// resource and a skill that do not exist, and methods that the server has not declared. The last may crash a faulty
// server, so Probe is for the end of a check.
func (c *Conn) Probe(ctx context.Context, uri string) error {
	s, err := c.awaitSession(ctx, nil)
	if err != nil {
		return c.nameError("", err)
	}
	if uri == "" {
		return s.Probe(ctx, "mcpview://no-such-resource")
	}
	if s.Identity().Offers.Subscribe && !c.hub.TrySubscription(ctx, s, uri, session.ProbeLimit) && ctx.Err() == nil {
		c.deviations.Add(deviation.UnansweredRequest, uri, "a subscription", "is not answered")
	}
	return s.Probe(ctx, uri+"-no-such-resource")
}
