// Package cost counts what a server adds to a model's context before any question: its instructions, the definitions
// of its tools, and the entries of its skills. It calls no tool and reads no resource.
package cost

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/hostlimits"
	"github.com/mcpview/mcpview/client/resource"
)

// Kind says what an Item is.
type Kind string

// The kinds.
const (
	Instructions Kind = "instructions"
	Tool         Kind = "tool"
	Skill        Kind = "skill"
)

// Item is one text that a model is given.
type Item struct {
	Kind Kind
	// Name is empty for the instructions.
	Name, Text string
	Figures
	// Cuts are where hosts cut its description.
	Cuts []hostlimits.Cut
}

// Figures are counts of tokens.
type Figures struct {
	Tokens int
	// NamesOnly is for a host that loads the instructions, but only the names of tools and skills until one is needed.
	NamesOnly int
}

func (f Figures) String() string {
	const format = "%s before any question, or %s with names only"
	return fmt.Sprintf(format, content.Count(f.Tokens, "token"), content.Number(f.NamesOnly))
}

// Add adds other to f.
func (f *Figures) Add(other Figures) {
	f.Tokens += other.Tokens
	f.NamesOnly += other.NamesOnly
}

// Server is the cost of one server.
type Server struct {
	Figures
	// Items are the instructions, the tools and then the skills, in the server's order.
	Items []Item
	// AppOnly counts the tools that cost nothing, since only an app's page may call them.
	AppOnly int
}

// Largest returns the items, the largest first.
func (s *Server) Largest() []Item {
	return slices.SortedFunc(slices.Values(s.Items), func(x, y Item) int {
		return cmp.Or(y.Tokens-x.Tokens, cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Name, y.Name))
	})
}

// Of lists a server's tools and skills, and counts them. An incomplete listing is an error, and never a lower figure.
func Of(ctx context.Context, conn *client.Conn) (*Server, error) {
	var tools []resource.Tool
	for page, err := range conn.Tools(ctx) {
		if err != nil {
			return nil, err
		}
		tools = append(tools, page...)
	}
	return withTools(ctx, conn, tools)
}

// Follow is Of, now and each time that the tools are listed anew. It goes on after an error.
func Follow(ctx context.Context, conn *client.Conn) iter.Seq2[*Server, error] {
	return func(yield func(*Server, error) bool) {
		for listing := range resource.WholeListings(conn.FollowTools(ctx)) {
			var counted *Server
			err := cmp.Or(listing.Err, listing.Gap)
			if err == nil {
				counted, err = withTools(ctx, conn, listing.Items)
			}
			if !yield(counted, err) {
				return
			}
		}
	}
}

func withTools(ctx context.Context, conn *client.Conn, tools []resource.Tool) (*Server, error) {
	skills, err := conn.Skills(ctx)
	if err != nil {
		return nil, err
	}
	return Count(ctx, conn.Status().Instructions, tools, skills)
}

// Count is Of for definitions that are at hand.
func Count(ctx context.Context, instructions string, tools []resource.Tool, skills []resource.Skill) (*Server, error) {
	s := &Server{}
	if instructions != "" {
		s.Items = []Item{{Kind: Instructions, Text: instructions, Cuts: hostlimits.OfDescription(instructions)}}
	}
	for _, tool := range tools {
		if tool.AppOnly {
			s.AppOnly++
			continue
		}
		cuts := hostlimits.OfDescription(tool.Description)
		s.Items = append(s.Items, Item{Kind: Tool, Name: tool.Name, Text: bundle.ToolText(tool), Cuts: cuts})
	}
	for _, skill := range skills {
		// A host reads a skill's files only once the model has chosen it by these two.
		name := cmp.Or(skill.Name, skill.URI)
		s.Items = append(s.Items, Item{Kind: Skill, Name: name, Text: name + ": " + skill.Description})
	}
	for i := range s.Items {
		item := &s.Items[i]
		if err := item.count(ctx); err != nil {
			return nil, fmt.Errorf("counting %s: %w", item.URI(), err)
		}
		s.Add(item.Figures)
	}
	return s, nil
}

func (i *Item) count(ctx context.Context) (err error) {
	i.Tokens, err = bundle.Tokens(ctx, i.Text)
	i.NamesOnly = i.Tokens
	if err == nil && i.Kind != Instructions {
		i.NamesOnly, err = bundle.Tokens(ctx, i.Name+"\n")
	}
	return err
}

// URI is what a context calls the item, such as tool:search.
func (i *Item) URI() string {
	if i.Kind == Instructions {
		return "server:instructions"
	}
	return string(i.Kind) + ":" + i.Name
}

// ContextItems are the texts that were counted, as pieces of a context.
func (s *Server) ContextItems(conn resource.Server) []bundle.Item {
	items := make([]bundle.Item, len(s.Items))
	for i, item := range s.Items {
		part := resource.Part{MIMEType: "text/plain", Data: item.Text}
		if item.Kind == Tool {
			part.MIMEType = "application/json"
		}
		items[i] = bundle.Item{
			Conn:     conn,
			Resource: resource.Resource{URI: item.URI(), MIMEType: part.MIMEType, Size: resource.UnknownSize},
			Form:     bundle.Raw, Pinned: true, Fixed: &resource.Reading{Parts: []resource.Part{part}},
		}
	}
	return items
}
