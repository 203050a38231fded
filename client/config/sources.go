package config

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// application is a program whose config files mcpview reads.
type application struct {
	name, label string
	syntax      syntax
	// projectFile is relative to a project's folder.
	projectFile string
}

var (
	mcpview       = &application{"mcpview", "mcpview", shellBraces | editorBraces, ""}
	claudeDesktop = &application{"Claude Desktop", "claude-desktop", 0, ""}
	claudeCode    = &application{"Claude Code", "claude-code", shellBraces, ".mcp.json"}
	cursor        = &application{"Cursor", "cursor", editorBraces, ".cursor/mcp.json"}
	vsCode        = &application{"VS Code", "vscode", editorBraces, ".vscode/mcp.json"}
	codex         = &application{"Codex", "codex", 0, ".codex/config.toml"}
	gemini        = &application{"Gemini CLI", "gemini", shellBraces | shellBare, ".gemini/settings.json"}
	windsurf      = &application{"Windsurf", "windsurf", editorBraces, ""}
	zed           = &application{"Zed", "zed", 0, ".zed/settings.json"}
	// unknown wrote a file that was named with --config.
	unknown = &application{"--config", "config", shellBraces | editorBraces, ""}

	withProjectFiles = []*application{claudeCode, cursor, vsCode, codex, gemini, zed}
)

// scope is how a file was found, in order of precedence.
type scope int

const (
	named scope = iota
	checkout
	user
)

// source is one config file.
type source struct {
	client *application
	path   string
	scope  scope
	// workspace is the project's folder, and inProject is set for a file in it.
	workspace string
	inProject bool
	// inputs are the defaults of VS Code's ${input:id} variables.
	inputs map[string]string
}

func (s *source) label() string {
	if s.scope == checkout {
		return s.client.label + "-project"
	}
	return s.client.label
}

// findSources lists the files to read, each once.
func findSources(dir string, files []string) []*source {
	var sources []*source
	var seen []os.FileInfo
	add := func(s *source) {
		info, err := os.Stat(s.path)
		if err == nil && !slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			sources, seen = append(sources, s), append(seen, info)
		} else if err != nil && (s.scope == named || os.IsPermission(err)) {
			sources = append(sources, s) // Loading it reports the error.
		}
	}
	own := userSources(dir)
	for _, file := range files {
		add(namedSource(dir, file, own))
	}
	// In the home folder a project's file is the user's own, so those go first.
	for _, s := range own {
		add(s)
	}
	for _, client := range withProjectFiles {
		add(&source{
			client: client, path: filepath.Join(dir, client.projectFile), scope: checkout, workspace: dir,
			inProject: true,
		})
	}
	return sources
}

func userSources(dir string) []*source {
	home, _ := os.UserHomeDir()
	folder, _ := os.UserConfigDir()
	var sources []*source
	add := func(client *application, base, file string) {
		// A relative path would pass a checkout's file off as the user's.
		if filepath.IsAbs(base) {
			sources = append(sources, &source{
				client: client, path: filepath.Join(base, file), scope: user, workspace: dir,
			})
		}
	}
	add(mcpview, folder, "mcpview/"+settingsFile)
	add(claudeDesktop, folder, "Claude/claude_desktop_config.json")
	add(claudeCode, cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")
	add(cursor, home, cursor.projectFile)
	add(vsCode, folder, "Code/User/mcp.json")
	add(codex, cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml")
	add(gemini, home, gemini.projectFile)
	add(windsurf, home, ".codeium/windsurf/mcp_config.json")
	if runtime.GOOS == "darwin" {
		add(zed, home, ".config/zed/settings.json")
	} else {
		add(zed, folder, "zed/settings.json")
	}
	return sources
}

// namedSource tells from a file's path whose it is, and so which variables it has.
func namedSource(dir, file string, own []*source) *source {
	path, err := filepath.Abs(file)
	if err != nil {
		path = file
	}
	s := &source{client: unknown, path: path, scope: named, workspace: dir}
	if i := slices.IndexFunc(own, func(o *source) bool { return o.path == path }); i >= 0 {
		s.client = own[i].client
		return s
	}
	for _, client := range withProjectFiles {
		if folder, ok := strings.CutSuffix(path, filepath.FromSlash("/"+client.projectFile)); ok {
			s.client, s.workspace, s.inProject = client, filepath.Clean(folder+string(filepath.Separator)), true
		}
	}
	return s
}
