package embeddedserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// addForwardedTemplates adds the templates that change to those that mcp-go holds.
func (s *Server) addForwardedTemplates(
	ctx context.Context, _ any, _ *mcp.ListResourceTemplatesRequest, result *mcp.ListResourceTemplatesResult,
) {
	for _, provider := range s.providers {
		forwarder, ok := provider.(Forwarder)
		if !ok {
			continue
		}
		for _, t := range forwarder.ForwardedTemplates(ctx) {
			parsed := new(mcp.URITemplate)
			if parsed.UnmarshalJSON([]byte(lenient.Quote(t.URITemplate))) != nil {
				continue // mcp-go cannot send one that breaks RFC 6570. Its URIs can still be read.
			}
			entry := t.AsResource()
			if s.options.Mask {
				entry = maskEntry(entry)
			}
			result.ResourceTemplates = append(result.ResourceTemplates, mcp.ResourceTemplate{
				URITemplate: parsed, Name: entry.Name, Title: entry.Title, Description: entry.Description,
				MIMEType: entry.MIMEType,
			})
		}
	}
}

// completions asks the provider of a template for suggestions.
type completions struct{ *Server }

func (c completions) CompleteResourceArgument(
	ctx context.Context, template string, argument mcp.CompleteArgument, known mcp.CompleteContext,
) (*mcp.Completion, error) {
	completer := c.completers[template]
	if forwarder, ok := c.providerOf(template).(Forwarder); ok {
		completer, _ = forwarder.(Completer)
	}
	if completer == nil {
		return &mcp.Completion{}, nil
	}
	values, err := completer.Complete(ctx, resource.Completion{
		Template: template, Argument: argument.Name, Value: argument.Value, Context: known.Arguments,
	})
	completion := &mcp.Completion{}
	for _, value := range values {
		if !c.options.Mask || secrets.Masked(value) == value {
			completion.Values = append(completion.Values, value)
		}
	}
	return completion, err
}
