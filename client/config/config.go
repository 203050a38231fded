// Package config finds the servers that are defined in mcpview's config.toml
// and in other clients' files, and keeps mcpview's settings and approvals.
//
// Loading starts nothing, and a bad file or entry does not affect the others. A definition that came with a
// checkout, or has a restriction that mcpview cannot honour, gives no Target until it is approved. Only mcpview's
// own files are ever written.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/support/crash"
)

// Options say where to look, besides the user's own files.
type Options struct {
	// Dir is the project folder. Empty means the current one.
	Dir string
	// Files were named by the user, so they come first and are trusted.
	Files []string
}

// Config is every definition that was found.
type Config struct {
	// Servers are in order of precedence: of those with one name, the first wins.
	Servers []Server
	// Problems are the files and entries that could not be understood.
	Problems []error
	// Unusable holds the problems of any file in Options.Files that gave no
	// server. A name should then not be looked for in the other files.
	Unusable error
}

// Load reads all config files. It starts nothing and contacts nothing.
func Load(options Options) *Config {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return &Config{Problems: []error{fmt.Errorf("cannot find the current folder: %w", err)}}
	}
	sources := findSources(dir, options.Files)
	parts := make([]Config, len(sources))
	var reading sync.WaitGroup
	for i, source := range sources {
		reading.Go(func() {
			defer crash.Guard()
			parts[i] = source.load()
		})
	}
	reading.Wait()

	config := &Config{}
	for i, part := range parts {
		if sources[i].scope == named && len(part.Servers) == 0 {
			config.Unusable = errors.Join(append([]error{config.Unusable}, part.Problems...)...)
		}
		config.Servers = append(config.Servers, part.Servers...)
		config.Problems = append(config.Problems, part.Problems...)
	}
	config.applyDisabledLists(sources)
	config.applyApprovals()
	config.applyPrecedence()
	return config
}

// Find returns the server that a name or an ID stands for.
func (c *Config) Find(name string) (Server, bool) {
	i := slices.IndexFunc(c.Servers, func(s Server) bool { return s.ID == name })
	if i < 0 {
		i = slices.IndexFunc(c.Servers, func(s Server) bool { return s.Name == name })
	}
	if i < 0 {
		return Server{}, false
	}
	return c.Servers[i], true
}

func (c *Config) applyApprovals() {
	load := sync.OnceValue(func() approvals {
		stored, err := loadApprovals()
		if err != nil {
			c.Problems = append(c.Problems, err)
		}
		return stored
	})
	for i := range c.Servers {
		if server := &c.Servers[i]; server.ApprovalReason() != "" {
			server.NeedsApproval = !load().allow(*server)
		}
	}
}

func (c *Config) applyPrecedence() {
	// Claude Code puts the user's entry for a project before the project's own file.
	inProjectFile := map[string]bool{}
	for _, server := range c.Servers {
		if server.source.client == claudeCode && server.rank() == int(checkout) {
			inProjectFile[server.Name] = true
		}
	}
	rank := func(s Server) int {
		if s.isLocal && s.rank() == int(user) && inProjectFile[s.Name] {
			return int(checkout)
		}
		return s.rank()
	}
	slices.SortStableFunc(c.Servers, func(a, b Server) int { return cmp.Compare(rank(a), rank(b)) })
	names, ids := map[string]bool{}, map[string]bool{}
	for _, server := range c.Servers {
		// Find tries IDs first, so a checkout's ID must not spell one of the user's names.
		ids[server.Name] = ids[server.Name] || !server.Untrusted()
	}
	for i := range c.Servers {
		server := &c.Servers[i]
		id := server.Name + "@" + server.source.label()
		server.ID = id
		for n := 2; ids[server.ID]; n++ {
			server.ID = fmt.Sprint(id, "-", n)
		}
		server.Shadowed = names[server.Name]
		names[server.Name], ids[server.ID] = true, true
	}
}

// rank orders servers of one name: by scope, then those that are disabled, then those that are untrusted.
func (s Server) rank() int {
	switch {
	case s.Untrusted():
		return int(user) + 2
	case s.Disabled && s.source.scope != named:
		return int(user) + 1
	}
	return int(s.source.scope)
}

// Dir is mcpview's config folder. It may not exist yet.
func Dir() (string, error) {
	base, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("cannot find the config folder: %w", err)
	}
	return filepath.Join(base, "mcpview"), nil
}

func ownFile(name string) (string, error) {
	dir, err := Dir()
	return filepath.Join(dir, name), err
}

func (s *source) load() Config {
	text, err := readText(s.path)
	if errors.Is(err, fs.ErrNotExist) && s.scope != named {
		return Config{}
	}
	if err != nil {
		return Config{Problems: []error{err}}
	}
	s.loadEnvFiles()
	var config Config
	switch strings.ToLower(filepath.Ext(s.path)) {
	case ".toml":
		config = s.parseTOML(text)
	case ".yaml", ".yml":
		config = s.parseYAML(text)
	default:
		config = s.parseJSON(text)
	}
	if s.scope == named && len(config.Servers)+len(config.Problems) == 0 {
		const keys = "mcpServers, servers, mcp_servers, context_servers, mcp, amp.mcpServers or extensions"
		config.Problems = []error{fmt.Errorf("%s defines no servers: they belong under %s", s.path, keys)}
	}
	return config
}

// add records one entry of a file, or what is wrong with it.
func (c *Config) add(from *source, name string, entry definition, err error) {
	if err == nil && entry.Command.Path == "" && entry.address() == "" {
		if from.client.hasBuiltIns {
			return
		}
		err = errors.New("it has neither a command nor a url")
	}
	if err != nil {
		c.Problems = append(c.Problems, fmt.Errorf("%s: server %q: %w", from.path, name, err))
		return
	}
	c.Servers = append(c.Servers, newServer(from, name, entry))
}
