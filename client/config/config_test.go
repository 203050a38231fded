package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcpview/mcpview/client"
)

// spell is a target on one line.
func spell(t client.Target) string {
	if t.URL != "" {
		return fmt.Sprint(t.URL, " ", t.Header, " ", t.Transport)
	}
	return fmt.Sprintf("%q %q", t.Command, t.Env)
}

func TestEachClientsFile(t *testing.T) {
	for _, test := range []struct{ client, file, text, want string }{
		{"Claude Desktop", "@/Claude/claude_desktop_config.json",
			`{"mcpServers": {"s": {"command": "run", "args": ["${V}"], "env": {"A": "$V"}}}}`,
			`["run" "${V}"] ["A=$V"]`},
		{"Claude Code", "~/.claude.json",
			`{"numStartups": 3, "mcpServers": {"s": {"type": "sse", "url": "${BASE:-https://a.test}/sse", ` +
				`"headers": {"x-key": "${V}"}}}}`, `https://a.test/sse map[X-Key:[v]] sse`},
		{
			"Claude Code", ".mcp.json",
			`{"mcpServers": {"s": {"command": "run", "args": ["${V:-no}", "${EMPTY:-yes}", "$V"],
			"env": {"CLAUDE_PROJECT_DIR": "own"}}}}`,
			`["run" "v" "yes" "$V"] ["CLAUDE_PROJECT_DIR=own"]`,
		},
		{
			"Cursor", "~/.cursor/mcp.json", `{"mcpServers": {"s": {"url": "https://a.test/${env:V}"}}}`,
			`https://a.test/v map[] `,
		},
		{
			"Cursor", ".cursor/mcp.json",
			`{"mcpServers": {"s": {"command": "npx -y 'a b' ${workspaceFolderBasename}"}}}`,
			`["npx" "-y" "a b" "project"] []`,
		},
		{"VS Code", "@/Code/User/mcp.json",
			`{"servers": {"s": {"type": "stdio", "command": "run", "env": {"N": 1.50, "B": true, "U": null}}}}`,
			`["run"] ["B=true" "N=1.50" "U="]`},
		{"VS Code", ".vscode/mcp.json",
			`{"inputs": [{"id": "region", "default": "eu"}, {"id": "api-key"}], "servers": {"s": {"command": "run",` +
				` "args": ["${input:region}", "${input:api-key}"]}}}`, `["run" "eu" "given"] []`},
		{"Codex", "~/.codex/config.toml",
			"model = 'x'\n[mcp_servers.s]\nurl = 'https://a.test'\nbearer_token_env_var = 'V'\nhttp_headers = {A = " +
				"'${V}'}\nenv_http_headers = {B = 'V'}\nstartup_timeout_sec = 2.5",
			`https://a.test map[A:[${V}] Authorization:[Bearer v] B:[v]] `},
		{
			"Codex", ".codex/config.toml", "[mcp_servers.s]\ncommand = 'run'\nargs = ['a']\n[mcp_servers.s.env]\nN = 1",
			`["run" "a"] ["N=1"]`,
		},
		{
			"Gemini CLI", "~/.gemini/settings.json",
			`{"mcpServers": {"s": {"httpUrl": "https://a.test/$V/${V}", "url": "https://old.test"}}}`,
			`https://a.test/v/v map[] `,
		},
		{
			"Gemini CLI", ".gemini/settings.json",
			`{"mcpServers": {"s": {"command": "run", "trust": true, "env": {"A": "$V"}}}}`, `["run"] ["A=v"]`,
		},
		{
			"Windsurf", "~/.codeium/windsurf/mcp_config.json",
			`{"mcpServers": {"s": {"serverUrl": "https://a.test/${env:V}"}}}`, `https://a.test/v map[] `,
		},
		{
			"Zed", "@/zed/settings.json",
			`{"context_servers": {"extension": {"settings": {}}, "s": {"command": {"path": "run", "args": ["a"], ` +
				`"env": {"A": "b"}}}}}`, `["run" "a"] ["A=b"]`,
		},
		{
			"Zed", ".zed/settings.json", `{"context_servers": {"s": {"command": "run", "args": ["a"]}}}`,
			`["run" "a"] []`,
		},
	} {
		t.Run(test.file, func(t *testing.T) {
			m := newMachine(t)
			t.Setenv("V", "v")
			t.Setenv("EMPTY", "")
			t.Setenv("MCPVIEW_INPUT_API_KEY", "given")
			path := m.write(test.file, test.text)
			server, fromCheckout := m.find("s"), test.file[0] == '.'
			if server.Client != test.client || server.Source != path || server.NeedsApproval != fromCheckout {
				t.Errorf("server = %+v", server)
			}
			if got := spell(m.target("s", path)); got != test.want {
				t.Errorf("named with --config: got %s, want %s", got, test.want)
			}
			if fromCheckout {
				m.must(server.Approve())
			}
			if got := spell(m.target("s")); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
			if config := m.load(path); len(config.Problems) > 0 || len(config.Servers) != 1 {
				t.Errorf("config = %+v", config)
			}
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	for form, save := range map[string]func(string) string{
		"BOM":      func(text string) string { return "\ufeff" + text },
		"CRLF":     strings.NewReplacer("\n", "\r\n").Replace,
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
		"case":     strings.NewReplacer("mcpServers", "MCPServers", "command", "Command").Replace,
	} {
		for file, text := range map[string]string{
			"plain.json": "{\"mcpServers\": {\"s\": {\"command\": \"köln\",\n\"args\": [\"a//b\"]}}}\n",
			"commented.json": "// ours\n{/* é */\"mcpServers\": {\"s\": {\"command\": \"köln\",\n\"args\": " +
				"[\"a//b\",],},},}\n// end",
			"own.toml":   "# ours\n[servers.s]\ncommand = 'köln'\nargs = ['a//b',]\n",
			"codex.TOML": "[mcp_servers.s]\ncommand = 'köln'\nargs = ['a//b']\n",
		} {
			t.Run(form+"/"+file, func(t *testing.T) {
				m := newMachine(t)
				if got := m.target(
					"s", m.write(file, save(text)),
				).Command; !slices.Equal(got, []string{"köln", "a//b"}) {
					t.Errorf("command = %q", got)
				}
			})
		}
	}
}

func TestABrokenFileOrEntryHidesNothingElse(t *testing.T) {
	m := newMachine(t)
	m.write("~/.cursor/mcp.json", "{\n\"mcpServers\": {\"a\": {\"env\": {\"KEY\": hunter2}}}}")
	m.write("~/.codex/config.toml", "\n\n[mcp_servers.a\n")
	m.write(
		"~/.gemini/settings.json",
		`{"mcpServers": {"bad": {"command": "x", "args": "hunter2"}, "empty": {}, "odd": 3, "good": {"command": "x"}}}`,
	)
	m.write("~/.claude.json", `{"mcpServers": {"fine": {"command": "x"}}, "projects": []}`)
	m.write("@/Code/User/mcp.json", " \n")
	m.write(".zed/settings.json", "// nothing yet\n")
	m.write(".mcp.json", "//\n"+strings.Repeat("[", 5_000_000))
	m.must(os.MkdirAll(filepath.Join(m.project, ".vscode", "mcp.json"), 0o755))
	m.find("good")
	m.find("fine")
	problems := m.load().Problems
	all := errors.Join(problems...)
	m.mentions(all, "mcp.json: line 2", "config.toml: line 3", `"bad": args has the wrong type`,
		`"empty": it has neither`, `"odd": it must be an object`,
		"projects has the wrong type", ".mcp.json: line 1", "not a regular file")
	if len(problems) != 8 || strings.Contains(all.Error(), "hunter2") {
		t.Errorf("problems:\n%v", all)
	}
}

func TestANamedFileThatGivesNothingIsUnusable(t *testing.T) {
	m := newMachine(t)
	m.mentions(m.load(filepath.Join(m.home, "missing.json")).Unusable, "missing.json")
	m.mentions(m.load(m.write("other.json", `{"name": "x"}`)).Unusable, "defines no servers")
	m.must(m.load(m.write("half.json", `{"servers": {"a": {}, "b": {"command": "x"}}}`)).Unusable)
}

func TestFileSizeLimit(t *testing.T) {
	m := newMachine(t)
	path := m.write("large.json", "")
	m.must(os.Truncate(path, maxFileSize))
	if text, err := readText(path); err != nil || len(text) != maxFileSize {
		t.Errorf("at the limit: %d bytes, %v", len(text), err)
	}
	m.must(os.Truncate(path, 8*maxFileSize))
	m.mentions(m.load(path).Unusable, "larger than the 128 MiB")
}

func TestClaudeCodesEntriesForThisProjectComeFirst(t *testing.T) {
	m := newMachine(t)
	m.write("~/.claude.json", fmt.Sprintf(`{"mcpServers": {"s": {"command": "global"}}, "projects": {
		%q: {"mcpServers": {"s": {"command": "here"}}}, "/elsewhere": {"mcpServers": {"other": {"command": "x"}}}}}`,
		filepath.ToSlash(m.project)))
	if here, global := m.target("s"), m.target("s@claude-code-2"); here.Command[0] != "here" ||
		global.Command[0] != "global" || len(m.load().Servers) != 2 {
		t.Errorf("servers = %+v", m.load().Servers)
	}
}

func TestPrecedence(t *testing.T) {
	m := newMachine(t)
	named := m.write("named.json", `{"servers": {"s": {"command": "x"}}}`)
	m.write(".mcp.json", `{"mcpServers": {"s": {"command": "x"}}}`)
	m.write("@/Claude/claude_desktop_config.json", `{"mcpServers": {"s": {"command": "x", "disabled": true}}}`)
	m.write("~/.cursor/mcp.json", `{"mcpServers": {"s": {"command": "x"}}}`)
	m.write("@/mcpview/config.toml", "[servers.s]\ncommand = 'x'")
	check := func(want ...string) {
		t.Helper()
		var got []string
		for i, server := range m.load(named).Servers {
			got = append(got, server.ID)
			if server.Shadowed != (i > 0) {
				t.Errorf("%s: Shadowed = %v", server.ID, server.Shadowed)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	check("s@config", "s@mcpview", "s@cursor", "s@claude-desktop", "s@claude-code-project")
	m.must(m.find("s@claude-code-project").Approve())
	check("s@config", "s@claude-code-project", "s@mcpview", "s@cursor", "s@claude-desktop")
}

func TestUnsetVariablesAreNamed(t *testing.T) {
	m := newMachine(t)
	path := m.write(
		".vscode/mcp.json",
		`{"servers": {"s": {"url": "https://a.test/${env:NOT_SET_B}", "headers": {"A": "${input:the-key}"}}}}`,
	)
	_, err := m.find("s", path).Target()
	m.mentions(err, "MCPVIEW_INPUT_THE_KEY, NOT_SET_B are not set", path)
}

func TestFoldersAndEnvFiles(t *testing.T) {
	m := newMachine(t)
	m.write("~/other/.env", "\ufeff# note\r\nexport A='from file'\r\nB=loses\r\n")
	path := m.write("~/other/.vscode/mcp.json", `{"servers": {
		"s": {"command": "~/run", "args": ["${userHome}${/}a"], "envFile": "${workspaceFolder}/.env",
			"env": {"B": "wins"}, "cwd": "sub"},
		"plain": {"command": "run"}, "lost": {"command": "run", "envFile": "missing.env"}}}`)
	want := client.Target{
		Name: "s", Command: []string{filepath.Join(m.home, "run"), filepath.Join(m.home, "a")},
		Env: []string{"A=from file", "B=wins"}, Dir: filepath.Join(m.home, "other", "sub"),
	}
	if got := m.target("s", path); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := m.target("plain", path).Dir; got != filepath.Join(m.home, "other") {
		t.Errorf("runs in %s", got)
	}
	_, err := m.find("lost", path).Target()
	m.mentions(err, "missing.env")
}

func TestOtherClientsOAuthSettings(t *testing.T) {
	m := newMachine(t)
	t.Setenv("V", "v")
	m.write(
		"~/.cursor/mcp.json",
		`{"mcpServers": {"a": {"url": "https://a.test", "auth": {"CLIENT_ID": "id", "CLIENT_SECRET": "${env:V}", `+
			`"scopes": ["x", "y"]}}}}`,
	)
	m.write(
		"~/.claude.json",
		`{"mcpServers": {"b": {"url": "https://a.test", "oauth": {"clientId": "id", "clientSecret": "${V}", `+
			`"scopes": "x y"}}}}`,
	)
	m.write("~/.codex/config.toml", "[mcp_servers.c]\nurl = 'https://a.test'\nauth = 'oauth'")
	for _, name := range []string{"a", "b"} {
		if got := m.find(name).OAuth(); !reflect.DeepEqual(got, OAuth{
			ClientID: "id", ClientSecret: "v", Scopes: []string{"x", "y"},
		}) {
			t.Errorf("%s: %+v", name, got)
		}
	}
	m.target("c")
}

func FuzzFiles(f *testing.F) {
	f.Add(`{"mcpServers": {"s": {"command": {"path": "a"}, "args": [1, "--token", "x"], "env": {"A": null},},}}`)
	f.Add("keys = {up = 'k'}\n[servers.s]\nurl = 'https://u:p@a.test?k=${V}'\n[mcp_servers.t]\ncommand = 'a b'")
	f.Fuzz(func(t *testing.T, text string) {
		from := &source{client: unknown, path: "fuzz", scope: checkout, workspace: "nowhere"}
		keyLines([]byte(text))
		for _, config := range []Config{
			from.parseJSON([]byte(text)), from.parseTOML([]byte(text)), from.parseOwn([]byte(text)),
			from.parseYAML([]byte(text)),
		} {
			for _, server := range config.Servers {
				if strings.ContainsAny(server.Summary(), "\n\r\x1b") ||
					strings.ContainsAny(server.Definition(), "\r\x1b") {
					t.Errorf("unsafe to print: %q", server.Definition())
				}
			}
		}
	})
}

func BenchmarkLoadLargeClaudeFile(b *testing.B) {
	m := newMachine(b)
	history := strings.Repeat(
		`{"display": "an earlier prompt, of the usual length or so", "pastedContents": {}},`, 250_000,
	)
	m.write("~/.claude.json", `{"projects": {"/p": {"history": [`+history+
		`{}]}}, "mcpServers": {"s": {"command": "x"}}}`)
	b.SetBytes(int64(len(history)))
	for b.Loop() {
		m.find("s")
	}
}
