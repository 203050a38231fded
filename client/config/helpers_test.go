package config

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client"
)

// machine is a private home with a project in it.
type machine struct {
	testing.TB
	home, folder, project string
}

func newMachine(t testing.TB) machine {
	home := t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "USERPROFILE": home, "APPDATA": filepath.Join(home, "AppData"), "XDG_CONFIG_HOME": "",
		"CODEX_HOME": "", "CLAUDE_CONFIG_DIR": "", "COPILOT_HOME": "", "LOCALAPPDATA": "", "OPENCODE_CONFIG": "",
		"CLINE_MCP_SETTINGS_PATH": "", "GOOSE_PATH_ROOT": "",
	} {
		t.Setenv(name, value)
	}
	folder, _ := os.UserConfigDir()
	return machine{t, home, folder, filepath.Join(home, "project")}
}

// write takes a path under ~/, under the config folder as @/, or else in the project.
func (m machine) write(name, text string) string {
	m.Helper()
	path := filepath.Join(m.project, name)
	if name == "@/zed/settings.json" && runtime.GOOS == "darwin" {
		name = "~/.config/zed/settings.json"
	}
	if base, ok := map[string]string{"~/": m.home, "@/": m.folder}[name[:2]]; ok {
		path = filepath.Join(base, name[2:])
	}
	m.must(os.MkdirAll(filepath.Dir(path), 0o755))
	m.must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (m machine) read(path string) string {
	m.Helper()
	data, err := os.ReadFile(path)
	m.must(err)
	return string(data)
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) load(files ...string) *Config { return Load(Options{Dir: m.project, Files: files}) }

func (m machine) find(name string, files ...string) Server {
	m.Helper()
	config := m.load(files...)
	server, ok := config.Find(name)
	if !ok {
		m.Fatalf("no server %q; problems: %v", name, config.Problems)
	}
	return server
}

func (m machine) target(name string, files ...string) client.Target {
	m.Helper()
	target, err := m.find(name, files...).Target()
	m.must(err)
	return target
}

func (m machine) mentions(err error, texts ...string) {
	m.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			m.Errorf("error %q does not mention %q", err, text)
		}
	}
}

// addTyped is AddTarget for a URL or a command line, which may start with KEY=VALUE words.
func addTyped(name, urlOrCommand string) error {
	target, err := ParseServer(urlOrCommand)
	if err != nil {
		return err
	}
	target.Name = name
	return AddTarget(target, ConnectionSettings{})
}
