package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"github.com/mcpview/mcpview/client/content"
)

// lenientOptions reads JSON as the JavaScript of most clients does, and forgives letter case.
var lenientOptions = json.JoinOptions(content.LenientJSON, json.MatchCaseInsensitiveNames(true))

// entries are decoded one by one, so that a bad one does not affect the others.
type entries map[string]jsontext.Value

// document has the parts of every client's JSON file that define servers.
type document struct {
	MCPServers     entries `json:"mcpServers"`
	Servers        entries `json:"servers"`
	ContextServers entries `json:"context_servers"`
	Inputs         []struct {
		ID      string  `json:"id"`
		Default *scalar `json:"default"`
	} `json:"inputs"`
	// MCP is where VS Code's settings.json has a document of its own.
	MCP      jsontext.Value `json:"mcp"`
	Projects map[string]struct {
		MCPServers entries `json:"mcpServers"`
	} `json:"projects"`
}

// definition has the fields that any client gives a server. Variables are not yet expanded.
type definition struct {
	Command program           `json:"command"`
	Args    []scalar          `json:"args"`
	Env     map[string]scalar `json:"env"`
	EnvFile string            `json:"envFile"`
	Cwd     string            `json:"cwd"`

	Type      string            `json:"type"`
	URL       string            `json:"url"`
	HTTPURL   string            `json:"httpUrl"`
	ServerURL string            `json:"serverUrl"`
	Headers   map[string]scalar `json:"headers"`
	OAuth     foreignOAuth      `json:"oauth"`
	Auth      foreignOAuth      `json:"auth"`

	HTTPHeaders    map[string]scalar `json:"http_headers"`
	EnvHTTPHeaders map[string]string `json:"env_http_headers"`
	BearerTokenEnv string            `json:"bearer_token_env_var"`

	Enabled  *bool `json:"enabled"`
	Disabled bool  `json:"disabled"`

	Restrictions restrictionFields `json:",embed"` //nolint:staticcheck // it knows the option by an older name

	// Only mcpview's own file sets these.
	transport, protocol string
	literalEnvFile      bool
}

func (d definition) address() string { return cmp.Or(d.HTTPURL, d.URL, d.ServerURL) }

// program is a command, which Zed may give as an object.
type program struct {
	Path string            `json:"path"`
	Args []scalar          `json:"args"`
	Env  map[string]scalar `json:"env"`
}

func (p *program) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '{' {
		type plain program
		return json.UnmarshalDecode(decoder, (*plain)(p))
	}
	return json.UnmarshalDecode(decoder, &p.Path)
}

// foreignOAuth is another client's OAuth settings. They vary, and most servers work
// without, so a shape that is not understood is ignored.
type foreignOAuth OAuth

func (l *foreignOAuth) UnmarshalJSON(data []byte) error {
	var fields struct {
		ClientID, ClientSecret, ClientMetadataURL string
		Scopes                                    jsontext.Value
	}
	_ = json.Unmarshal(data, &fields, lenientOptions)
	*l = foreignOAuth{
		ClientID: fields.ClientID, ClientSecret: fields.ClientSecret, MetadataURL: fields.ClientMetadataURL,
	}
	if spaced := ""; json.Unmarshal(fields.Scopes, &spaced) == nil {
		l.Scopes = strings.Fields(spaced)
	} else {
		_ = json.Unmarshal(fields.Scopes, &l.Scopes)
	}
	return nil
}

// scalar is a string that may be written as a number, a boolean or null.
type scalar string

func (s *scalar) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if kind := decoder.PeekKind(); kind != '0' && kind != 't' && kind != 'f' {
		return json.UnmarshalDecode(decoder, (*string)(s))
	}
	value, err := decoder.ReadValue()
	*s = scalar(value)
	return err
}

// UnmarshalText is for TOML, which hands over any scalar as text.
func (s *scalar) UnmarshalText(text []byte) error {
	*s = scalar(text)
	return nil
}

func (s *source) parseJSON(text []byte) Config {
	var config Config
	file, err := decodeDocument(text)
	if err != nil {
		config.Problems = []error{fmt.Errorf("%s: %w", s.path, err)}
	}
	var nested document
	if json.Unmarshal(file.MCP, &nested, lenientOptions) == nil {
		file.Inputs = append(file.Inputs, nested.Inputs...)
	}
	s.inputs = map[string]string{}
	for _, input := range file.Inputs {
		if input.Default != nil {
			s.inputs[input.ID] = string(*input.Default)
		}
	}
	for folder, project := range file.Projects {
		if filepath.Clean(folder) == s.workspace {
			config.addAll(s, project.MCPServers)
		}
	}
	for _, group := range []entries{file.MCPServers, file.Servers, file.ContextServers, nested.Servers} {
		config.addAll(s, group)
	}
	return config
}

func (c *Config) addAll(from *source, group entries) {
	for _, name := range slices.Sorted(maps.Keys(group)) {
		var entry definition
		err := json.Unmarshal(group[name], &entry, lenientOptions)
		c.add(from, name, entry, wrongType(err))
	}
}

// maxNesting keeps a checkout's file from overflowing the stack of the parser for comments.
const maxNesting = 100_000

func decodeDocument(text []byte) (document, error) {
	var file document
	// Claude Code's file is plain JSON of many megabytes, too slow to build a syntax tree of.
	var syntax *jsontext.SyntacticError
	err := json.Unmarshal(text, &file, lenientOptions)
	if !errors.As(err, &syntax) {
		return file, wrongType(err)
	}
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxNesting {
		return document{}, fmt.Errorf("line %d: not valid JSON", lineAt(text, int(syntax.ByteOffset)))
	}
	if _, err := hujson.Parse(append(text, "\n{}"...)); err == nil {
		return document{}, nil // It holds comments at most.
	}
	// The newline ends a comment on the last line.
	text, err = hujson.Standardize(append(text, '\n'))
	if err != nil {
		// The library has the position only in its text. What follows that quotes the file, which may hold secrets.
		position, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		const hint = "look for a missing comma, quote or bracket, or a single backslash"
		return document{}, fmt.Errorf("%s: not valid JSON; %s", position, hint)
	}
	file = document{}
	err = json.Unmarshal(text, &file, lenientOptions)
	return file, wrongType(err)
}

// wrongType names the field at fault without quoting its value.
func wrongType(err error) error {
	var semantic *json.SemanticError
	if !errors.As(err, &semantic) {
		return err
	}
	if semantic.JSONPointer == "" {
		return errors.New("it must be an object")
	}
	return fmt.Errorf("%s has the wrong type", semantic.JSONPointer[1:])
}
