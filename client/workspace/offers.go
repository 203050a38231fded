package workspace

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
)

// Offer is a tool or a prompt, with the server that has it.
type Offer[T any] struct {
	Conn       *client.Conn
	Name       string
	Definition T
}

// Offers is the tools, or the prompts, of all servers.
type Offers[T any] struct {
	All []Offer[T]
	// noun is "tool" or "prompt".
	noun    string
	servers string
}

// UnknownNameError means that no server has a tool or prompt of some name.
type UnknownNameError struct {
	// Noun is "tool" or "prompt".
	Servers, Noun, Name string
	// Known has the names that there are.
	Known []string
}

func (e *UnknownNameError) Error() string {
	return fmt.Sprintf("%s: no %s %q", e.Servers, e.Noun, e.Name)
}

// AmbiguousNameError means that two servers have a tool or prompt of the same name.
type AmbiguousNameError struct{ first, second, noun, name string }

func (e *AmbiguousNameError) Error() string {
	return fmt.Sprintf("%s and %s both have a %s %q", e.first, e.second, e.noun, e.name)
}

// Tools lists the tools of every server that is Reachable. With an error it still returns those that it got.
func (w *Workspace) Tools(ctx context.Context) (Offers[resource.Tool], error) {
	return listOffers(ctx, w, "tool", (*client.Conn).Tools, func(tool resource.Tool) string { return tool.Name })
}

// Prompts is Tools for prompts.
func (w *Workspace) Prompts(ctx context.Context) (Offers[resource.Prompt], error) {
	return listOffers(ctx, w, "prompt", (*client.Conn).Prompts, func(p resource.Prompt) string { return p.Name })
}

func listOffers[T any](
	ctx context.Context, w *Workspace, noun string,
	list func(*client.Conn, context.Context) iter.Seq2[[]T, error], nameOf func(T) string,
) (Offers[T], error) {
	conns := w.Conns()
	offers := Offers[T]{noun: noun, servers: Names(conns)}
	var failures []error
	for _, conn := range conns {
		if !w.Reachable(ctx, conn) {
			continue
		}
		for page, err := range list(conn, ctx) {
			for _, definition := range page {
				offers.All = append(offers.All, Offer[T]{conn, nameOf(definition), definition})
			}
			failures = append(failures, err)
		}
	}
	return offers, errors.Join(failures...)
}

// Find returns the offer that has a name. It refuses a name that two servers have, because a call to the wrong one
// cannot be taken back.
func (o Offers[T]) Find(name string) (Offer[T], error) {
	var found Offer[T]
	var others []string
	for _, offer := range o.All {
		switch {
		case offer.Name != name:
			others = append(others, offer.Name)
		case found.Conn == nil:
			found = offer
		case found.Conn != offer.Conn:
			return Offer[T]{}, &AmbiguousNameError{found.Conn.Name(), offer.Conn.Name(), o.noun, name}
		}
	}
	if found.Conn == nil {
		return found, &UnknownNameError{o.servers, o.noun, name, others}
	}
	return found, nil
}
