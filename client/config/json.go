package config

import (
	"bytes"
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
	AmpServers     entries `json:"amp.mcpServers"`
	Inputs         []struct {
		ID      string  `json:"id"`
		Default *scalar `json:"default"`
	} `json:"inputs"`
	// MCP is a document of its own in VS Code's settings, the servers in OpenCode's, and lists in Gemini CLI's.
	MCP      jsontext.Value `json:"mcp"`
	Allowed  words          `json:"allowed"`
	Excluded words          `json:"excluded"`

	// Claude Code has these.
	Projects               map[string]project `json:"projects"`
	DisabledProjectServers words              `json:"disabledMcpjsonServers"`
}

// project is what Claude Code keeps for one folder.
type project struct {
	MCPServers             entries `json:"mcpServers"`
	DisabledServers        words   `json:"disabledMcpServers"`
	DisabledProjectServers words   `json:"disabledMcpjsonServers"`
}

// projectFor also looks under the folder's resolved path, which is the one that Claude Code writes.
func (d document) projectFor(folder string) project {
	resolved, _ := filepath.EvalSymlinks(folder)
	var found project
	for key, candidate := range d.Projects {
		switch filepath.Clean(key) {
		case resolved:
			return candidate
		case folder:
			found = candidate
		}
	}
	return found
}

func (s *source) parseJSON(text []byte) Config {
	var config Config
	file, err := decodeDocument[document](text)
	if err != nil && !s.onlyLists {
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
	local := file.projectFor(s.workspace)
	s.disabled = disabledLists{
		names:        slices.Concat(local.DisabledServers, nested.Excluded),
		projectNames: slices.Concat(local.DisabledProjectServers, file.DisabledProjectServers),
		allowed:      nested.Allowed,
	}
	if s.onlyLists {
		return config
	}
	config.addAll(s, local.MCPServers)
	for i := range config.Servers {
		config.Servers[i].isLocal = true
	}
	for _, group := range []entries{
		s.openCodeServers(file.MCP), file.MCPServers, file.Servers, file.ContextServers, file.AmpServers,
		nested.Servers,
	} {
		config.addAll(s, group)
	}
	if s.client.hasBareServers && s.inProject && len(config.Servers)+len(config.Problems) == 0 {
		top, _ := decodeDocument[entries](text) // It has just been decoded without error.
		config.addAll(s, onlyServers(top))
	}
	return config
}

// openCodeServers are the servers directly under the key mcp. An entry there may also just disable another file's.
func (s *source) openCodeServers(mcp jsontext.Value) entries {
	var all entries
	if s.client != openCode && s.client != unknown || json.Unmarshal(mcp, &all, lenientOptions) != nil {
		return nil
	}
	for name, text := range all {
		if entry, _ := decodeDefinition(text); entry.Enabled != nil && !*entry.Enabled && entry.Type == "" {
			s.disabled.names = append(s.disabled.names, name)
		}
	}
	servers := onlyServers(all)
	if len(servers) > 0 {
		s.client = openCode
	}
	return servers
}

// onlyServers leaves out the settings that stand among servers.
func onlyServers(group entries) entries {
	servers := entries{}
	for name, text := range group {
		var fields struct{ Type, Command, URL jsontext.Value }
		_ = json.Unmarshal(text, &fields, lenientOptions) // What is no object has none of them.
		if len(fields.Type)+len(fields.Command)+len(fields.URL) > 0 {
			servers[name] = text
		}
	}
	return servers
}

func (c *Config) addAll(from *source, group entries) {
	for _, name := range slices.Sorted(maps.Keys(group)) {
		entry, err := decodeDefinition(group[name])
		c.add(from, name, entry, err)
	}
}

// maxNesting keeps a checkout's file from overflowing the stack of the parser for comments.
const maxNesting = 100_000

func decodeDocument[T any](text []byte) (T, error) {
	var file, none T
	// Claude Code's file is plain JSON of many megabytes, too slow to build a syntax tree of.
	var syntax *jsontext.SyntacticError
	err := json.Unmarshal(text, &file, lenientOptions)
	if !errors.As(err, &syntax) {
		return file, wrongType(err)
	}
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxNesting {
		return none, fmt.Errorf("line %d: not valid JSON", lineAt(text, int(syntax.ByteOffset)))
	}
	if _, err := hujson.Parse(append(text, "\n{}"...)); err == nil {
		return none, nil // It holds comments at most.
	}
	// The newline ends a comment on the last line.
	text, err = hujson.Standardize(append(text, '\n'))
	if err != nil {
		// The library has the position only in its text. What follows that quotes the file, which may hold secrets.
		position, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
		const hint = "look for a missing comma, quote or bracket, or a single backslash"
		return none, fmt.Errorf("%s: not valid JSON; %s", position, hint)
	}
	file = none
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
