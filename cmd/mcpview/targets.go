package main

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/auth"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/transport"
)

// targets turns SERVER words and a stdio command into targets with unique names.
// With an error it still returns the others, unless the usage was wrong.
func (a *app) targets(specs, command []string) ([]client.Target, error) {
	header, err := a.parseHeaders()
	if err := errors.Join(err, a.checkEnv()); err != nil {
		return nil, err
	}
	var (
		targets  []client.Target
		failures []error
		defined  = sync.OnceValue(a.config)
	)
	for i, spec := range specs {
		if slices.Contains(specs[:i], spec) {
			continue
		}
		target, oauth, err := a.targetFor(spec, defined)
		if isUsage(err) {
			return nil, err
		} else if err != nil {
			failures = append(failures, err)
			continue
		}
		targets = append(targets, a.applyFlags(target, oauth))
	}
	if len(command) > 0 {
		targets = append(targets, a.applyFlags(client.Target{Name: commandName(command), Command: command}, config.OAuth{}))
	}
	a.applyHeaders(targets, header)
	makeNamesUnique(targets)
	return targets, errors.Join(failures...)
}

// targetFor finds what one SERVER word stands for. A word that is both a path and
// a name is refused, so that neither a checkout's folder nor its config file can
// stand in for what the user meant.
func (a *app) targetFor(spec string, defined func() *config.Config) (target client.Target, oauth config.OAuth, err error) {
	switch {
	case spec == "":
		return target, oauth, usageError("a SERVER cannot be empty")
	case config.IsURL(spec):
		address, err := url.Parse(spec)
		if err != nil || address.Host == "" { // The error would quote any password.
			return target, oauth, usageError("the server's URL is not valid; it should look like https://example.com/mcp")
		}
		return client.Target{Name: address.Host, URL: spec}, oauth, nil
	case spec == "-" || speltAsPath(spec):
		target, err = a.embedded.open(spec, a.live)
		return target, oauth, err
	}
	if err := defined().Unusable; err != nil {
		return target, oauth, err
	}
	server, isName := defined().Find(spec)
	_, missing := os.Lstat(spec)
	switch {
	case missing == nil && (!isName || server.Untrusted()):
		target, err = a.embedded.open(spec, a.live)
		return target, oauth, err
	case !isName:
		return target, oauth, a.unknownServer(spec, defined())
	case missing == nil && spec != server.ID:
		return target, oauth, usageError("%s is both a path and a server in %s; write ./%[1]s for the path or %[3]s for the server", spec, server.Source, server.ID)
	}
	target, err = server.Target()
	return target, server.OAuth, err
}

func speltAsPath(spec string) bool {
	first, _, _ := strings.Cut(filepath.ToSlash(spec), "/")
	return first == "" || first == "." || first == ".." || filepath.IsAbs(spec) || os.IsPathSeparator(spec[len(spec)-1])
}

func (a *app) unknownServer(spec string, defined *config.Config) error {
	advice := "'mcpview servers' lists the names, and a command goes after --"
	if strings.Contains(spec, "://") {
		// The rest may hold a password.
		scheme, _, _ := strings.Cut(spec, "://")
		return fmt.Errorf("%s://… is not a server: a server's URL starts with http:// or https://, and 'mcpview cat' reads a resource's URI", scheme)
	} else if host, _, _ := strings.Cut(spec, "/"); strings.Contains(host, ":") {
		advice = "a URL starts with http:// or https://"
	} else if near := a.root.SuggestionsFor(spec); len(near) > 0 && !a.root.PersistentFlags().Changed("server") {
		advice = fmt.Sprintf("did you mean 'mcpview %s'?", near[0])
	}
	unknown := fmt.Errorf("%s: no such folder, file or server name; %s", spec, advice)
	// The name may be in a file that could not be read.
	return errors.Join(append([]error{unknown}, defined.Problems...)...)
}

// applyFlags lets the command line override a definition.
func (a *app) applyFlags(target client.Target, oauth config.OAuth) client.Target {
	if a.protocol != "" {
		target.Protocol = a.protocol
	}
	if len(target.Command) > 0 {
		target.Env = append(target.Env, a.env...)
	}
	if target.URL != "" && a.transport != transport.Auto {
		target.Transport = a.transport
	}
	if target.URL != "" {
		target.Auth = auth.New(auth.Options{
			ServerURL: target.URL, ClientID: oauth.ClientID, ClientSecret: oauth.ClientSecret,
			MetadataURL: oauth.MetadataURL, Scopes: oauth.Scopes, ClientCredentials: oauth.ClientCredentials,
		})
	}
	return target
}

// applyHeaders gives -H to the first HTTP servers that are asked for. It may
// hold their credentials, so a server that is added later in the browser gets
// it only if it has the same origin.
func (a *app) applyHeaders(targets []client.Target, header http.Header) {
	a.mu.Lock()
	defer a.mu.Unlock()
	first := len(a.headerOrigins) == 0
	if first {
		a.headerOrigins = map[string]bool{}
	}
	for i, target := range targets {
		address, err := url.Parse(target.URL)
		if target.URL == "" || err != nil {
			continue
		}
		if origin := address.Scheme + "://" + address.Host; first || a.headerOrigins[origin] {
			a.headerOrigins[origin] = true
			targets[i].Header = http.Header{}
			maps.Copy(targets[i].Header, target.Header)
			maps.Copy(targets[i].Header, header)
		}
	}
}

// launchers are programs whose own name says nothing about the server that they start.
var launchers = []string{"npx", "bunx", "pnpx", "uvx", "uv", "pipx", "node", "bun", "deno", "python", "python3", "go", "run", "env"}

// commandName is a short name for a stdio server: "server-everything" for npx -y @scope/server-everything@1.
func commandName(command []string) string {
	for _, word := range command {
		name := strings.TrimSuffix(path.Base(filepath.ToSlash(word)), ".exe")
		if at := strings.Index(name, "@"); at > 0 {
			name = name[:at]
		}
		isLauncher := slices.Contains(launchers, name) || strings.HasPrefix(name, "python3.")
		if !isLauncher && name != "." && !strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "=\n") && !strings.Contains(name, " ") {
			return name
		}
	}
	return filepath.Base(command[0])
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

// completeServers offers the names in config files, and leaves paths to the shell.
func (a *app) completeServers(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if typed != "" && speltAsPath(typed) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	for _, server := range a.config().Servers {
		// A checkout chooses these names, and some shells expand what they are offered.
		name := serverWord(server)
		if strings.HasPrefix(name, typed) && name == content.Safe(name) && !strings.ContainsAny(name, "$`\\\"';&|<>(){}*?!") {
			names = append(names, cobra.CompletionWithDesc(name, server.Client))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// serverWord is the shortest SERVER that stands for a definition.
func serverWord(server config.Server) string {
	if server.Shadowed {
		return server.ID
	}
	return server.Name
}

func serverNames(conns []*client.Conn) string {
	names := make([]string, len(conns))
	for i, conn := range conns {
		names[i] = conn.Name()
	}
	return strings.Join(names, ", ")
}
