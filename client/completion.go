package client

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
)

// Completion asks for values of one argument of a template or of a prompt.
type Completion struct {
	// Template is a URI template, and Prompt a prompt's name; one is set.
	Template, Prompt string
	Argument, Value  string
	// Context has the arguments already chosen.
	Context map[string]string
}

// Complete returns the server's suggestions, or none if it makes none.
func (c *Conn) Complete(ctx context.Context, completion Completion) (values []string, err error) {
	p := mcp.CompleteParams{
		Ref:      mcp.ResourceReference{Type: "ref/resource", URI: completion.Template},
		Argument: mcp.CompleteArgument{Name: completion.Argument, Value: completion.Value},
		Context:  mcp.CompleteContext{Arguments: completion.Context},
	}
	if completion.Prompt != "" {
		p.Ref = mcp.PromptReference{Type: "ref/prompt", Name: completion.Prompt}
	}
	var adjust request
	if len(completion.Context) == 0 {
		adjust.params = members{{name: "context"}} // the first revisions have none
	}
	err = c.retry(ctx, func(s *session) error {
		id := s.identity.Load()
		if !id.offers.Completions {
			return nil
		}
		r, err := s.ask(ctx, typed(s.client().Complete, mcp.CompleteRequest{Params: p}), adjust)
		if isUnknownMethod(err) {
			if id.protocol != Protocols[0] {
				c.deviate(refusedCapability, completion.Template, "completion/complete", "is refused, although its capability is declared")
			}
			return nil
		}
		values = words(r.get("completion").Get("values"))
		return err
	})
	return values, c.failure("completing "+completion.Argument, err)
}
