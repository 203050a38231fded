package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/snapshot"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/demo"
	"github.com/mcpview/mcpview/embeddedserver/gateway"
	"github.com/mcpview/mcpview/embeddedserver/memory"
)

// gatewaysVariable has a mark for each serve among the commands that led to this process.
const gatewaysVariable = "MCPVIEW_GATEWAYS"

// providersToServe leaves the current folder out when something else was asked for.
func (a *app) providersToServe(flags serveFlags, words, command []string) ([]embeddedserver.Provider, error) {
	if flags.demo {
		return demo.Providers()
	}
	if len(words)+len(command) == 0 && !flags.memory {
		words = []string{"."}
	}
	if flags.from != nil {
		return a.selectionProviders(flags, words, command)
	}
	// Paths are served directly, with no connection in between.
	var paths, others []string
	for _, word := range words {
		switch {
		case snapshot.IsFile(word):
			others = append(others, asPath(word))
		case isServedPath(word):
			paths = append(paths, word)
		default:
			others = append(others, word)
		}
	}
	providers, err := localProviders(a.embedded.fileOptions(true), paths...)
	if err != nil {
		return nil, err
	}
	if flags.memory {
		providers = append(providers, memory.Writable{Store: memory.New(0)})
	}
	if len(others)+len(command) == 0 {
		return providers, nil
	}
	if err := a.connectUpstream(others, command); err != nil {
		return nil, err
	}
	var taken []string
	for _, provider := range providers {
		taken = append(taken, provider.Prefixes()...)
	}
	return append(providers, gateway.NewUpstream(taken, a.workspace.Conns()...)), nil
}

// isServedPath lets a path win over a server's name. A host's entry "notes" often runs mcpview serve notes.
func isServedPath(word string) bool {
	_, err := os.Lstat(word)
	return err == nil || word == workspace.StandardInput || workspace.IsPath(word)
}

// asPath spells a path so that it cannot be taken for a server's name.
func asPath(word string) string {
	if word == workspace.StandardInput || workspace.IsPath(word) {
		return word
	}
	return "./" + word
}

func (a *app) selectionProviders(flags serveFlags, words, command []string) ([]embeddedserver.Provider, error) {
	a.servers = words // readSelections asks whether standard input is one of them.
	var files []*gateway.SelectionFile
	for _, path := range flags.from {
		file, err := a.openSelection(path)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	for i, word := range words {
		if isServedPath(word) {
			words[i] = asPath(word)
		}
	}
	a.forCommand = true
	if err := a.connectUpstream(words, command); err != nil {
		return nil, err
	}
	return []embeddedserver.Provider{gateway.NewSaved(a.workspace, bundle.Options{NoMask: flags.noMask}, files...)}, nil
}

// openSelection follows a file, and reads a pipe once.
func (a *app) openSelection(path string) (*gateway.SelectionFile, error) {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.Mode().IsRegular() {
		entries, err := a.readSelections([]string{path})
		return gateway.FixedSelection(entries), err
	}
	file, err := gateway.OpenSelection(path)
	if err != nil {
		return nil, fmt.Errorf("--from %w", err)
	}
	return file, nil
}

// connectUpstream fills a.workspace. A word that is no server fails the start, since no one may be there to read a
// warning. A server that is down does not.
func (a *app) connectUpstream(words, command []string) error {
	const mostGateways = 4
	before := os.Getenv(gatewaysVariable)
	if len(before) >= mostGateways {
		return fmt.Errorf("serve has started itself %d times over; does the definition of %s name itself?",
			mostGateways, strings.Join(slices.Concat(words, command[:min(len(command), 1)]), " or "))
	}
	a.env = append(a.env, gatewaysVariable+"="+before+"x")
	a.live, a.unattended = true, true
	a.input = nil // A server's question is not for whoever happens to be at the terminal.
	a.warnFromBackground = func(err error) { a.note(withAdvice(err)) }
	targets, err := a.resolveServers(words, command)
	if err != nil {
		return err
	}
	return a.addAll(targets)
}
