package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/workspace"
)

// offerKind is what the commands need to know to treat tools and prompts alike.
type offerKind[T any] struct {
	noun      string
	list      func(*workspace.Workspace, context.Context) (workspace.Offers[T], error)
	summarise func(T) offerSummary
}

// offerSummary is what is printed of a tool or prompt.
type offerSummary struct {
	description, effect, raw string
	fields                   func() []schema.Field
}

// errReported ends a command whose failure the user has been told of.
var errReported = fmt.Errorf("already reported: %w", context.Canceled)

// parseCall reads a command line of the form NAME KEY=VALUE..., connects, and finds the tool or prompt.
func (k offerKind[T]) parseCall(
	a *app, cmd *cobra.Command, args []string,
) (offer workspace.Offer[T], pairs []schema.Pair, err error) {
	own, _ := splitAtDash(cmd, args)
	for i, word := range own[1:] {
		key, value, ok := strings.Cut(word, "=")
		if !ok {
			return offer, nil, usageError("argument %d is not KEY=VALUE; put a value with spaces in quotes", i+1)
		}
		pairs = append(pairs, schema.Pair{Key: key, Value: value})
	}
	if _, err := a.connect(cmd, args); err != nil {
		return offer, nil, err
	}
	offers, err := k.list(a.workspace, cmd.Context())
	a.warn(err)
	// A server that could not be listed may be the one that was meant, so another's tool must not run in its place.
	if a.failed.Load() && (len(offers.All) == 0 || a.hasSeveralServers()) {
		return offer, nil, errReported
	}
	offer, err = offers.Find(own[0])
	return offer, pairs, err
}

// badArguments reports a fault in the arguments of a tool or prompt as wrong usage.
func badArguments[T any](offer workspace.Offer[T], err error) error {
	if base, ok := errors.AsType[*schema.BaseError](err); ok {
		err = fmt.Errorf("--args %w", base.Problem)
	}
	return usageError("%s: %s: %w", offer.Conn.Name(), offer.Name, err)
}
