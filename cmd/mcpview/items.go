package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
)

// matchItems lists what the patterns choose, without folders, which have no content.
// A URI that is not listed, such as one made from a template, counts if it can be read.
func (a *app) matchItems(ctx context.Context, conns []*client.Conn, patterns []string) ([]bundle.Item, error) {
	var items []bundle.Item
	var failures []error
	for page, err := range choose(ctx, conns, patterns, (*client.Conn).Resources) {
		for _, match := range page {
			if match.Named || !match.Resource.IsDirectory() {
				items = append(items, bundle.Item{Conn: match.Conn, Resource: *match.Resource, Swept: !match.Named})
			}
		}
		if miss, ok := errors.AsType[unmatched](err); ok && strings.Contains(miss.pattern, ":") && !strings.ContainsAny(miss.pattern, "*[{") {
			if conn, reading, readErr := a.read(ctx, conns, miss.pattern); readErr == nil {
				items, err = append(items, bundle.Item{Conn: conn, Resource: unlisted(miss.pattern), Fixed: reading}), nil
			}
		}
		failures = append(failures, err)
	}
	return items, errors.Join(failures...)
}

func unlisted(uri string) resource.Resource {
	return resource.Resource{URI: uri, Size: resource.UnknownSize}
}

// distinct keeps the first of each item.
func distinct(items []bundle.Item) []bundle.Item {
	seen := make(map[bundle.ItemID]bool, len(items))
	return slices.DeleteFunc(items, func(item bundle.Item) bool {
		repeated := seen[item.ID()]
		seen[item.ID()] = true
		return repeated
	})
}

// readSelections reads the files of --from.
func (a *app) readSelections(paths []string) (entries []bundle.Entry, err error) {
	for _, path := range paths {
		if path == "-" && (slices.Contains(a.servers, "-") || term.IsTerminal(os.Stdin.Fd())) {
			return nil, usageError("--from - needs a list of URIs on standard input, as in: mcpview ls | mcpview pack --from -")
		}
		read, err := readSelection(path)
		if err != nil {
			return nil, fmt.Errorf("--from %s: %w", path, err)
		}
		entries = append(entries, read...)
	}
	return entries, nil
}

func readSelection(path string) ([]bundle.Entry, error) {
	if path == "-" {
		return bundle.ReadSelection(os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return bundle.ReadSelection(file)
}

// resolve finds the server and the metadata of each entry. It returns those that it found, in order,
// and an error for the rest. It prints nothing, so the browser can call it.
//
// An entry's server is the one of that name. Failing that, since a name depends on how a server
// was started, it is the first that lists the URI or can read it.
func (a *app) resolve(ctx context.Context, conns []*client.Conn, entries []bundle.Entry) ([]bundle.Item, error) {
	uris := make(map[string]bool, len(entries))
	for _, entry := range entries {
		uris[entry.URI] = true
	}
	var failures []error
	listings := map[*client.Conn]map[string]resource.Resource{}
	listing := func(conn *client.Conn) map[string]resource.Resource {
		if listings[conn] == nil {
			var err error
			listings[conn], err = lookUp(ctx, conn, uris)
			failures = append(failures, err)
		}
		return listings[conn]
	}

	var items []bundle.Item
	for _, entry := range entries {
		candidates := conns
		if at := slices.IndexFunc(conns, func(conn *client.Conn) bool { return conn.Name() == entry.Server }); at >= 0 {
			candidates = conns[at : at+1]
		}
		item := bundle.Item{Resource: unlisted(entry.URI), From: entry.From, To: entry.To}
		for _, conn := range candidates {
			if listed, isListed := listing(conn)[entry.URI]; isListed {
				item.Conn, item.Resource = conn, listed
				break
			}
		}
		var err error
		if item.Conn == nil {
			item.Conn, err = firstToRead(ctx, candidates, entry)
		}
		if failures = append(failures, err); err == nil && !item.Resource.IsDirectory() {
			items = append(items, item)
		}
	}
	return items, cmp.Or(ctx.Err(), errors.Join(failures...))
}

// firstToRead finds the server of an entry that no listing has, such as one made from a template.
func firstToRead(ctx context.Context, conns []*client.Conn, entry bundle.Entry) (*client.Conn, error) {
	if len(conns) == 1 && (entry.Server == "" || entry.Server == conns[0].Name()) {
		return conns[0], nil
	}
	var failures []error
	for _, conn := range conns {
		_, err := conn.Read(ctx, entry.URI)
		if err == nil {
			return conn, nil
		}
		failures = append(failures, err)
	}
	if entry.Server != "" {
		return nil, fmt.Errorf("%s is from the server %s, which is not connected; add it with -s", entry.URI, entry.Server)
	}
	return nil, errors.Join(failures...)
}

// lookUp lists a server until it has seen all of uris, and returns their entries.
func lookUp(ctx context.Context, conn *client.Conn, uris map[string]bool) (map[string]resource.Resource, error) {
	found := map[string]resource.Resource{}
	for page, err := range conn.Resources(ctx) {
		for i := range page {
			if uris[page[i].URI] {
				found[page[i].URI] = page[i]
			}
		}
		if len(found) == len(uris) {
			break
		}
		if err != nil {
			return found, err
		}
	}
	return found, nil
}
