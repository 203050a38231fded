package config

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"
	"github.com/pelletier/go-toml/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/transport"
)

// AddTarget appends a server to mcpview's config.toml, keeping all that is in it. The settings name the files of which
// a Target holds only the contents.
func AddTarget(target client.Target, settings ConnectionSettings) error {
	name := target.Name
	if strings.TrimSpace(name) == "" || target.URL == "" && len(target.Command) == 0 {
		return errors.New("a server needs a name, and a URL or a command")
	}
	server := newOwnServer(target)
	server.ConnectionSettings = settings.withPaths(absolutePath)
	table, err := toml.Marshal(ownDocument{Servers: map[string]ownServer{name: server}})
	if err != nil {
		return err
	}
	// The file may have a [servers] header already, and TOML allows only one.
	table = bytes.TrimPrefix(table, []byte("[servers]\n"))
	return editSettings(func(file settingsText) ([]byte, error) {
		if _, taken := file.document.Servers[name]; taken {
			return nil, fmt.Errorf(
				"%s already has a server named %q; choose another name, or edit the file", file.path, name,
			)
		}
		text := bytes.TrimRight(file.text, "\r\n")
		if len(text) > 0 {
			text = append(text, file.newline+file.newline...)
		}
		text = append(text, bytes.ReplaceAll(table, []byte("\n"), []byte(file.newline))...)
		if err := toml.Unmarshal(text, new(ownDocument)); err != nil {
			return nil, fmt.Errorf("cannot append [servers.%s] to %s; add it by hand: %w", name, file.path, err)
		}
		return text, nil
	})
}

func newOwnServer(target client.Target) ownServer {
	server := ownServer{
		URL: target.URL, Transport: string(target.Transport), Protocol: target.Protocol,
		Env: map[string]scalar{}, Headers: map[string]scalar{},
	}
	for i, word := range target.Command {
		if i == 0 {
			server.Command = word
		} else {
			server.Args = append(server.Args, scalar(word))
		}
		// A path such as ./server.js must not come to mean another folder's.
		if _, err := os.Stat(word); err == nil && !filepath.IsAbs(word) && (i > 0 || filepath.Base(word) != word) {
			server.Cwd, _ = os.Getwd()
		}
	}
	for _, setting := range target.Env {
		key, value, _ := strings.Cut(setting, "=")
		server.Env[key] = scalar(value)
	}
	for name, values := range target.Header {
		server.Headers[name] = scalar(strings.Join(values, ", "))
	}
	return server
}

// IsURL reports whether text is the address of an HTTP server.
func IsURL(text string) bool {
	scheme, _, ok := strings.Cut(text, "://")
	return ok && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// Split cuts a command line into words as a shell would. It expands and runs nothing.
func Split(commandLine string) ([]string, error) {
	if runtime.GOOS == "windows" { // There a backslash separates folders.
		commandLine = strings.ReplaceAll(commandLine, `\`, `\\`)
	}
	parser := shellwords.NewParser()
	words, err := parser.Parse(commandLine)
	switch {
	case err != nil:
		return nil, errors.New("the command has an unclosed quote, or a bracket that needs quotes")
	case parser.Position >= 0:
		return nil, errors.New("the command is not run by a shell: put | & ; < and > in quotes, or write sh -c '...'")
	case len(words) == 0:
		return nil, errors.New("the command is empty")
	}
	return words, nil
}

// ParseTransport reads the name of a transport.
func ParseTransport(name string) (transport.Kind, error) {
	switch strings.ToLower(name) {
	case "", "auto", "stdio":
		return transport.Auto, nil
	case "sse":
		return transport.SSE, nil
	case "http", "streamable-http", "streamable_http", "streamablehttp":
		return transport.StreamableHTTP, nil
	}
	return "", fmt.Errorf("%q is not one of auto, http and sse", name)
}
