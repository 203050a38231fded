package workspace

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

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/auth"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/transport"
)

// StandardInput is the word for a server of what is piped in.
const StandardInput = "-"

// BadWordError means that a word cannot stand for one server, however many servers there are.
type BadWordError struct{ reason string }

func (e *BadWordError) Error() string { return e.reason }

// UnknownServerError means that a word is not a URL, and that no path and no defined server has that name.
type UnknownServerError struct{ Word string }

func (e *UnknownServerError) Error() string {
	if scheme, _, isURI := strings.Cut(e.Word, "://"); isURI {
		// The rest may hold a password.
		return scheme + "://… is not a server: a server's URL starts with http:// or https://"
	}
	return e.Word + ": no such folder, file or server name"
}

// Resolve turns words, and the command of a stdio server if there is one, into targets for Add. It contacts nothing.
// With an error it still returns the other targets, unless that is a *BadWordError.
func (w *Workspace) Resolve(words, command []string) ([]client.Target, error) {
	return w.ResolveNoting(words, command, func(string) {})
}

// ResolveNoting is Resolve, and tells note of the fields of a definition that mcpview does not support.
func (w *Workspace) ResolveNoting(words, command []string, note func(string)) ([]client.Target, error) {
	var targets []client.Target
	var failures []error
	loadConfig := sync.OnceValue(w.Config)
	for i, word := range words {
		if slices.Contains(words[:i], word) {
			continue
		}
		target, err := w.resolveWord(word, loadConfig, note)
		switch {
		case errors.As(err, new(*BadWordError)):
			return nil, err
		case err != nil:
			failures = append(failures, err)
		default:
			targets = append(targets, target)
		}
	}
	if len(command) > 0 {
		target := client.Target{Name: commandName(command), Command: command}
		targets = append(targets, w.withOverrides(target, config.OAuth{}))
	}
	w.addHeader(targets)
	return targets, errors.Join(failures...)
}

// resolveWord is the one place where a word becomes a server.
func (w *Workspace) resolveWord(
	word string, loadConfig func() *config.Config, note func(string),
) (client.Target, error) {
	switch {
	case word == "":
		return client.Target{}, &BadWordError{"a SERVER cannot be empty"}
	case config.IsURL(word):
		name, err := urlName(word)
		if err != nil {
			return client.Target{}, err
		}
		return w.withOverrides(client.Target{Name: name, URL: word}, config.OAuth{}), nil
	case word == StandardInput || IsPath(word):
		return w.resolvePath(word)
	}
	return w.resolveName(word, loadConfig(), note)
}

// resolveName takes a bare word, which may be a defined server's name or a path. One that is both is refused, so
// that neither a checkout's folder nor its config file can take the place of what the user meant.
func (w *Workspace) resolveName(word string, defined *config.Config, note func(string)) (client.Target, error) {
	if defined.Unusable != nil {
		return client.Target{}, defined.Unusable
	}
	server, isName := defined.Find(word)
	_, err := os.Lstat(word)
	exists := err == nil
	switch {
	case exists && (!isName || server.Untrusted()):
		return w.resolvePath(word)
	case !isName && strings.Contains(word, "://"):
		return client.Target{}, &UnknownServerError{word}
	case !isName:
		// The name may be in a file that could not be read.
		return client.Target{}, errors.Join(append([]error{&UnknownServerError{word}}, defined.Problems...)...)
	case exists && word != server.ID:
		const both = "%s is both a path and a server in %s; write ./%[1]s for the path or %[3]s for the server"
		return client.Target{}, &BadWordError{fmt.Sprintf(both, word, server.Source, server.ID)}
	}
	if warning := server.Warning(); warning != "" && !server.NeedsApproval {
		note(warning)
	}
	return w.ResolveDefined(server)
}

func (w *Workspace) resolvePath(path string) (client.Target, error) {
	if w.options.OpenServer != nil {
		return w.openPath(path, w.options.OpenServer)
	}
	return w.openPath(path, w.options.OpenPath)
}

func (w *Workspace) openPath(path string, open func(string) (client.Target, error)) (client.Target, error) {
	target, err := open(path)
	target.Path = path
	return w.withOverrides(target, config.OAuth{}), err
}

// ResolveDefined turns a server from a config file into a target for Add. It fails if the server needs approval.
func (w *Workspace) ResolveDefined(server config.Server) (client.Target, error) {
	target, err := server.Target()
	if err != nil {
		return client.Target{}, err
	}
	return w.withOverrides(target, server.OAuth()), nil
}

// Approve stores that the user has read a definition and allows it, and then is ResolveDefined.
func (w *Workspace) Approve(server config.Server) (client.Target, error) {
	if err := server.Approve(); err != nil {
		return client.Target{}, err
	}
	return w.ResolveDefined(server)
}

// IsPath reports whether a word can only be a path, as ./docs, /srv and docs/ can.
func IsPath(word string) bool {
	if word == "" {
		return false
	}
	first, _, _ := strings.Cut(filepath.ToSlash(word), "/")
	return first == "" || first == "." || first == ".." || filepath.IsAbs(word) || os.IsPathSeparator(word[len(word)-1])
}

// withOverrides applies all of Options.Overrides but the header, and gives a URL its login.
func (w *Workspace) withOverrides(target client.Target, oauth config.OAuth) client.Target {
	overrides := w.options.Overrides
	overrides.Connection.Apply(&target)
	if overrides.Protocol != "" {
		target.Protocol = overrides.Protocol
	}
	if len(target.Command) > 0 {
		target.Env = slices.Concat(target.Env, overrides.Env)
	}
	if target.URL == "" {
		return target
	}
	if overrides.Transport != transport.Auto {
		target.Transport = overrides.Transport
	}
	target.Auth = auth.New(auth.Options{
		ServerURL: target.URL, Header: target.Header, TLS: target.TLS,
		ClientID: oauth.ClientID, ClientSecret: oauth.ClientSecret, MetadataURL: oauth.MetadataURL,
		RedirectURL: oauth.RedirectURL, Scopes: oauth.Scopes, ClientCredentials: oauth.ClientCredentials,
		Exceptions: auth.Exceptions{AssumePKCE: oauth.AssumePKCE, Issuer: oauth.Issuer, NoResource: oauth.NoResource},
	})
	return target
}

// addHeader gives Overrides.Header to the first HTTP servers that are resolved. It may hold their credentials, so a
// later server gets it only if it has the same origin as one of them.
func (w *Workspace) addHeader(targets []client.Target) {
	w.mu.Lock()
	defer w.mu.Unlock()
	areFirst := len(w.headerOrigins) == 0
	if areFirst {
		w.headerOrigins = map[string]bool{}
	}
	for i, target := range targets {
		address, err := url.Parse(target.URL)
		if target.URL == "" || err != nil {
			continue
		}
		if origin := address.Scheme + "://" + address.Host; areFirst || w.headerOrigins[origin] {
			w.headerOrigins[origin] = true
			targets[i].Header = http.Header{}
			maps.Copy(targets[i].Header, target.Header)
			maps.Copy(targets[i].Header, w.options.Overrides.Header)
			if session, ok := target.Auth.(*auth.Session); ok {
				options := session.Options()
				options.Header = targets[i].Header
				targets[i].Auth = auth.New(options)
			}
		}
	}
}

// urlName names a server after its host.
func urlName(text string) (string, error) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" { // The parser's error would quote any password.
		return "", &BadWordError{"the server's URL is not valid; it should look like https://example.com/mcp"}
	}
	return address.Host, nil
}

// launchers are programs whose own name says nothing about the server that they start.
var launchers = []string{
	"npx", "bunx", "pnpx", "uvx", "uv", "pipx", "node", "bun", "deno", "python", "python3", "go", "run", "env",
}

// commandName is a short name for a stdio server: "server-everything" for npx -y @scope/server-everything@1.
func commandName(command []string) string {
	for _, word := range command {
		name := strings.TrimSuffix(path.Base(filepath.ToSlash(word)), ".exe")
		if at := strings.Index(name, "@"); at > 0 {
			name = name[:at]
		}
		isLauncher := slices.Contains(launchers, name) || strings.HasPrefix(name, "python3.")
		isSetting := strings.HasPrefix(word, "-") || strings.Contains(word, "=")
		isScript := strings.Contains(word, "\n") || strings.Contains(name, " ")
		if !isLauncher && !isSetting && !isScript && name != "." {
			return name
		}
	}
	return filepath.Base(command[0])
}
