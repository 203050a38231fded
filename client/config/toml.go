package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const settingsFile = "config.toml"

// Settings are the preferences in mcpview's config.toml.
type Settings struct {
	Theme string
	// Keys maps an action to its keys, and KeyLines to the line that binds it.
	Keys     map[string][]string
	KeyLines map[string]int
	// Budget is in tokens, or 0 for none.
	Budget int
	Path   string
}

// ownDocument is the format of config.toml.
type ownDocument struct {
	Theme  string `toml:"theme,omitempty"`
	Budget uint32 `toml:"budget,omitempty"`
	// Keys holds a string or an array of strings for each action.
	Keys    map[string]any       `toml:"keys,omitempty"`
	Servers map[string]ownServer `toml:"servers"`
}

type ownServer struct {
	Command   string            `toml:"command,omitempty"`
	Args      []scalar          `toml:"args,omitempty"`
	Env       map[string]scalar `toml:"env,omitempty,inline"`
	EnvFile   string            `toml:"env_file,omitempty"`
	Cwd       string            `toml:"cwd,omitempty"`
	URL       string            `toml:"url,omitempty"`
	Headers   map[string]scalar `toml:"headers,omitempty,inline"`
	Transport string            `toml:"transport,omitempty"`
	Protocol  string            `toml:"protocol,omitempty"`
	Disabled  bool              `toml:"disabled,omitempty"`
	OAuth     OAuth             `toml:"oauth,omitempty"`
	ConnectionSettings
}

// LoadSettings reads config.toml and no other file. With an error, which names
// each mistake and its line, it still returns what was understood.
func LoadSettings() (Settings, error) {
	path, err := ownFile(settingsFile)
	if err != nil {
		return Settings{}, nil // Without a home there are no settings.
	}
	settings := Settings{Path: path}
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	} else if err != nil {
		return settings, err
	}
	file, problems := decodeOwn(path, text)
	settings.Theme, settings.Budget = file.Theme, int(file.Budget)
	settings.Keys, settings.KeyLines = map[string][]string{}, keyLines(text)
	for _, action := range slices.Sorted(maps.Keys(file.Keys)) {
		if keys, ok := stringList(file.Keys[action]); ok {
			settings.Keys[action] = keys
		} else {
			problems = append(problems, fmt.Errorf(
				`%s: line %d: keys.%s must be a key or a list of keys, in quotes: ["j", "down"]`, path,
				settings.KeyLines[action], action,
			))
		}
	}
	return settings, errors.Join(problems...)
}

func stringList(value any) ([]string, bool) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	list := []string{}
	for _, item := range items {
		text, ok := item.(string)
		if !ok {
			return nil, false
		}
		list = append(list, text)
	}
	return list, true
}

// keyLines finds the line of each entry of the keys table, however it is spelt.
func keyLines(text []byte) map[string]int {
	lines := map[string]int{}
	var parser unstable.Parser
	var visit func(path []string, node *unstable.Node) []string
	visit = func(path []string, node *unstable.Node) []string {
		for key := node.Key(); key.Next(); {
			path = append(slices.Clip(path), string(key.Node().Data))
			if len(path) == 2 && strings.EqualFold(path[0], "keys") {
				lines[path[1]] = lineAt(text, int(key.Node().Raw.Offset))
			}
		}
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
			for child := node.Value().Children(); child.Next(); {
				visit(path, child.Node())
			}
		}
		return path
	}
	var table []string
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visit(table, node)
		} else {
			table = visit(nil, node)
		}
	}
	return lines
}

func decodeOwn(path string, text []byte) (file ownDocument, problems []error) {
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file)
	var misspelt *toml.StrictMissingError
	if errors.As(err, &misspelt) {
		for _, setting := range misspelt.Errors {
			line, _ := setting.Position()
			problems = append(problems, fmt.Errorf(
				"%s: line %d: unknown setting %q; %s", path, line, strings.Join(setting.Key(), "."),
				knownSettings(setting.Key()),
			))
		}
	} else if err != nil {
		problems = append(problems, tomlError(path, err))
	}
	return file, problems
}

func knownSettings(key toml.Key) string {
	switch {
	case len(key) > 3 && strings.EqualFold(key[2], "oauth"):
		return "oauth has client_id, client_secret, metadata_url, redirect_url, scopes, client_credentials, " +
			"assume_pkce, issuer and no_resource"
	case len(key) > 2 && strings.EqualFold(key[0], "servers"):
		return "a server has command, args, env, env_file, cwd, url, headers, cacert, cert, key, transport, " +
			"protocol, roots, log_level, oauth and disabled"
	}
	return "the settings are theme, budget, [keys] and [servers.NAME]"
}

func tomlError(path string, err error) error {
	var located *toml.DecodeError
	if !errors.As(err, &located) {
		return fmt.Errorf("%s: %w", path, err)
	}
	line, _ := located.Position()
	// The library has no kinds of error, and its words for a wrong type name Go types.
	cause := strings.TrimPrefix(located.Error(), "toml: ")
	if strings.HasPrefix(cause, "cannot decode TOML") && len(located.Key()) > 0 {
		cause = strings.Join(located.Key(), ".") + " has the wrong type"
	}
	return fmt.Errorf("%s: line %d: %s", path, line, cause)
}

func (s *source) parseTOML(text []byte) Config {
	if s.client == mcpview {
		return s.parseOwn(text)
	}
	var file struct {
		Servers      map[string]any `toml:"mcp_servers"`
		CallbackURL  string         `toml:"mcp_oauth_callback_url"`
		CallbackPort scalar         `toml:"mcp_oauth_callback_port"`
	}
	if err := toml.Unmarshal(text, &file); err != nil {
		return Config{Problems: []error{tomlError(s.path, err)}}
	}
	if s.client == unknown && file.Servers == nil {
		return s.parseOwn(text)
	}
	s.redirectURL = file.CallbackURL
	if s.redirectURL == "" && file.CallbackPort != "" {
		s.redirectURL = fmt.Sprintf(codex.redirect, file.CallbackPort)
	}
	return s.parseTables(file.Servers)
}

// parseTables reads servers that were not written in JSON. They have the same fields, so they are decoded the same way.
func (s *source) parseTables(servers map[string]any) Config {
	var config Config
	group := entries{}
	for name, fields := range servers {
		var err error
		group[name], err = json.Marshal(fields)
		if err != nil {
			delete(group, name)
			config.add(s, name, definition{}, wrongType(err))
		}
	}
	config.addAll(s, group)
	return config
}

func (o ownServer) check() error {
	if o.Command != "" && o.URL != "" {
		return errors.New("it has both a command and a url; keep one")
	}
	if _, err := ParseTransport(o.Transport); err != nil {
		return fmt.Errorf("transport: %w", err)
	}
	return nil
}

// parseOwn reads mcpview's own format.
func (s *source) parseOwn(text []byte) Config {
	file, problems := decodeOwn(s.path, text)
	config := Config{Problems: problems}
	for _, name := range slices.Sorted(maps.Keys(file.Servers)) {
		own := file.Servers[name]
		err := own.check()
		config.add(s, name, definition{
			Command: program{Path: own.Command}, Args: own.Args, Env: own.Env, EnvFile: own.EnvFile, Cwd: own.Cwd,
			URL: own.URL, Headers: own.Headers, Disabled: own.Disabled,
			ownOAuth: &own.OAuth, connection: own.ConnectionSettings,
			transport: own.Transport, protocol: own.Protocol, literalEnvFile: true,
		}, err)
	}
	return config
}
