package config

import (
	"errors"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mcpview/mcpview/client"
)

// ParseServer reads a URL, or a command line that may start with KEY=VALUE words. The target has no name, and its
// variables are not expanded, so it is fit for AddTarget.
func ParseServer(urlOrCommand string) (client.Target, error) {
	urlOrCommand = strings.TrimSpace(urlOrCommand)
	if IsURL(urlOrCommand) {
		return client.Target{URL: urlOrCommand}, nil
	}
	words, err := Split(urlOrCommand)
	if err != nil {
		return client.Target{}, err
	}
	for i, word := range words {
		if key, _, assigns := strings.Cut(word, "="); !assigns || !isVariableName(key) {
			return client.Target{Env: words[:i:i], Command: words[i:]}, nil
		}
	}
	return client.Target{}, errors.New("give a URL or a command, not only variables")
}

// AsSaved returns what a named target would be once AddTarget had saved it and Load had read it back. It writes
// nothing.
func AsSaved(target client.Target) (client.Target, error) {
	text, err := toml.Marshal(ownDocument{Servers: map[string]ownServer{target.Name: newOwnServer(target)}})
	if err != nil {
		return client.Target{}, err
	}
	dir, _ := os.Getwd() // Only ${workspaceFolder} needs it.
	saved := (&source{client: mcpview, path: "as typed", scope: user, workspace: dir}).parseTOML(text)
	if len(saved.Servers) == 0 {
		return client.Target{}, errors.Join(saved.Problems...)
	}
	return saved.Servers[0].Target()
}
