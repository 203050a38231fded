package main

import (
	"context"
	"fmt"
	"reflect"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/workspace"
)

// What browse.go uses until it has moved to the workspace.

const standardInput = workspace.StandardInput

var resolver *workspace.Workspace

func (b *browser) targets(words, command []string) (_ []client.Target, err error) {
	if resolver == nil {
		if resolver, err = b.openWorkspace(); err != nil {
			return nil, err
		}
	}
	targets, err := resolver.Resolve(words, command)
	makeNamesUnique(targets)
	return targets, err
}

func (b *browser) clientOptions() (client.Options, error) {
	servers, err := b.openWorkspace()
	if err != nil {
		return client.Options{}, err
	}
	return client.Options{Log: servers.Log()}, nil
}

func (b *browser) open(target client.Target, _ client.Options) *client.Conn {
	for _, conn := range b.workspace.Conns() {
		if conn.Name() == target.Name {
			b.workspace.Remove(conn)
		}
	}
	conn, _ := b.workspace.Add(context.Background(), target)
	return conn
}

func (b *browser) resolve(ctx context.Context, _ []*client.Conn, entries []bundle.Entry) ([]bundle.Item, error) {
	return b.workspace.SavedItems(ctx, entries)
}

func (b *browser) applyFlags(target client.Target, _ config.OAuth) client.Target {
	for _, server := range b.config().Servers {
		if own, err := server.Target(); err == nil && reflect.DeepEqual(own, target) {
			resolved, _ := resolver.ResolveDefined(server)
			return resolved
		}
	}
	return target
}

func makeNamesUnique(targets []client.Target) {
	taken := map[string]bool{}
	for i, target := range targets {
		for n := 2; taken[targets[i].Name]; n++ {
			targets[i].Name = fmt.Sprint(target.Name, "-", n)
		}
		taken[targets[i].Name] = true
	}
}
