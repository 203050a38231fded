package main

import (
	"fmt"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/tui/changes"
)

// resolveAgainst finds the server of --against without connecting to it. It returns nil if there is none.
func (b *browser) resolveAgainst(targets []client.Target) (*client.Target, error) {
	switch {
	case b.against == "":
		return nil, nil
	case len(targets) != 1:
		return nil, usageError("--against compares one server, and %d are given", len(targets))
	}
	resolved, err := b.workspace.ResolveNoting([]string{b.against}, nil, b.note)
	if err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	old := resolved[0]
	if old.Name == targets[0].Name { // An error must say which side it is about.
		old.Name += " (old)"
	}
	return &old, nil
}

// connectAgainst starts to connect to the older server, if there is one, once the browser's own has been added.
func (b *browser) connectAgainst(old *client.Target) (*changes.Against, error) {
	if old == nil {
		return nil, nil
	}
	conn, err := b.workspace.AddAside(*old)
	if err != nil {
		return nil, err
	}
	return changes.NewAgainst(conn, b.workspace.Conns()[0]), nil
}
