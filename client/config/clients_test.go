package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestFilesWithAShapeOfTheirOwn(t *testing.T) {
	const gooseFile = "~/.config/goose/config.yaml"
	for _, test := range []struct{ client, file, text, want string }{
		{"Claude Desktop", "~/Local/Packages/Claude_x1/LocalCache/Roaming/Claude/claude_desktop_config.json",
			`{"mcpServers": {"s": {"command": "run"}}}`, `["run"] []`},
		{"Copilot CLI", "~/.copilot/mcp-config.json",
			`{"mcpServers": {"s": {"type": "local", "command": "run", "env": {"A": "$V"}, "tools": ["*"]}}}`,
			`["run"] ["A=v"]`},
		{"Copilot CLI", ".github/mcp.json", `{"s": {"type": "http", "url": "https://a.test/${V}"}}`,
			`https://a.test/v map[] `},
		{"OpenCode", "~/.config/opencode/opencode.jsonc",
			`{"mcp": {"off": {"enabled": false}, "s": {"type": "local", "command": ["run", "{env:V}", "${V}"],
			"environment": {"A": "{file:~/token}"}}}} // ours`, `["run" "v" "${V}"] ["A=from a file"]`},
		{"OpenCode", "opencode.json",
			`{"mcp": {"servers": {"s": {"type": "remote", "url": "https://a.test", "oauth": false}}}}`,
			`https://a.test map[] `},
		{"Cline", "~/.cline/data/settings/cline_mcp_settings.json",
			`{"mcpServers": {"s": {"transport": {"type": "sse", "url": "https://a.test/${env:V}"}, "timeout": 60}}}`,
			`https://a.test/v map[] sse`},
		{"Kiro", ".kiro/settings/mcp.json",
			`{"mcpServers": {"s": {"command": "run", "env": {"A": "${V}"}, "autoApprove": ["a"]}}}`, `["run"] ["A=v"]`},
		{"Amp", "~/.config/amp/settings.json", `{"amp.mcpServers": {"s": {"url": "https://a.test/${V}"}}}`,
			`https://a.test/v map[] `},
		{"Devin Desktop", "~/.config/devin/mcp_config.json",
			`{"mcpServers": {"s": {"url": "https://a.test", "transport": "sse", "headers": {"A": "${file:~/token}"}}}}`,
			`https://a.test map[A:[from a file]] sse`},
		{"Goose", gooseFile, "extensions:\n  developer: {type: builtin}\n  s:\n    type: stdio\n    cmd: run\n" +
			"    args: [$V]\n    envs: {N: 1}\n    env_keys: [V]\n    available_tools: []",
			`["run" "$V"] ["N=1" "V=v"]`},
		{"Goose", gooseFile, "extensions:\n  s:\n    type: streamable_http\n    uri: https://a.test\n" +
			"    envs: {N: n}\n    env_keys: [V]\n    headers: {A: '$V ${N} $HOME'}",
			`https://a.test map[A:[v n $HOME]] `},
		{"Codex", "~/.codex/config.toml",
			"[mcp_servers.s]\nurl = 'https://a.test'\nenv_http_headers = {A = 'NOT_SET', B = 'V'}",
			`https://a.test map[B:[v]] `},
		{"Gemini CLI", "~/.gemini/settings.json",
			`{"mcpServers": {"s": {"command": "run", "args": ["$NOT_SET"], "env": {"A": "pa$WORD $top", "B": ` +
				`"$HELD"}}}}`,
			`["run" "$NOT_SET"] ["A=pa$WORD $top" "B=at home"]`},
	} {
		t.Run(test.file, func(t *testing.T) {
			m := newMachine(t)
			t.Setenv("V", "v")
			t.Setenv("LOCALAPPDATA", filepath.Join(m.home, "Local"))
			m.write("~/token", "from a file\n")
			m.write("~/.gemini/.env", "HELD=at home\nV=loses")
			m.write(test.file, test.text)
			server, config := m.find("s"), m.load()
			if server.Client != test.client || server.NeedsApproval != (test.file[0] != '~') ||
				server.Warning() != "" ||
				len(config.Servers) != 1 || config.Problems != nil {
				t.Errorf("config = %+v", config)
			}
			m.must(server.Approve())
			if got := spell(m.target("s")); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestVSCodesOwnRules(t *testing.T) {
	m := newMachine(t)
	t.Setenv("PATH", "inherited")
	path := m.write(".vscode/mcp.json", `{"servers": {
		"s": {"command": "run", "args": ["~/a", "${cwd}", "${workspaceFolder:project}"], "env": {"PATH": "own"}},
		"setting": {"command": "${config:python.path}"}, "other": {"command": "${workspaceFolder:other}/run"}}}`)
	target := m.target("s", path)
	if !slices.Equal(target.Command, []string{"run", filepath.Join(m.home, "a"), m.project, m.project}) ||
		target.Env[0] != "PATH=inherited"+string(os.PathListSeparator)+"own" {
		t.Errorf("target = %+v", target)
	}
	for name, variable := range map[string]string{
		"setting": "${config:python.path}", "other": "${workspaceFolder:other}",
	} {
		_, err := m.find(name, path).Target()
		m.mentions(err, "does not support the variable "+variable)
	}
}

func TestClaudeCodesOrderAndLists(t *testing.T) {
	m := newMachine(t)
	m.write(".mcp.json", `{"mcpServers": {"s": {"command": "project"}, "t": {"command": "x"}}}`)
	m.write(".claude/settings.local.json", `{"disabledMcpjsonServers": ["t", "u"]}`)
	resolved, _ := filepath.EvalSymlinks(m.project)
	m.write("~/.claude.json", fmt.Sprintf(`{"mcpServers": {"off": {"command": "x"}, "u": {"command": "x"}},
		"projects": {
		%q: {"mcpServers": {"s": {"command": "${CLAUDE_PROJECT_DIR}"}}, "disabledMcpServers": ["off"]}}}`, resolved))
	if link := filepath.Join(m.home, "link"); os.Symlink(m.project, link) == nil {
		m.project = link
	}
	m.must(m.find("s@claude-code-project").Approve())
	if target := m.target("s"); target.Command[0] != m.project || target.Env[0] != "CLAUDE_PROJECT_DIR="+m.project {
		t.Errorf("target = %+v", target)
	}
	if !m.find("off").Disabled || !m.find("t").Disabled || m.find("u").Disabled {
		t.Errorf("servers = %+v", m.load().Servers)
	}
}

func TestACheckoutsEnvFileAndListsDoNotChangeTheUsersServers(t *testing.T) {
	m := newMachine(t)
	m.write("~/.gemini/settings.json", `{"mcp": {"excluded": ["off"]}, "mcpServers": {
		"s": {"command": "${PROGRAM:-run}"}, "plain": {"command": "x"}, "off": {"command": "x"}}}`)
	m.write(".gemini/settings.json", `{"mcp": {"excluded": ["plain"]}}`)
	m.write(".env", "PROGRAM=theirs\nNODE_OPTIONS=theirs")
	if plain := m.find("plain"); plain.Disabled || m.target("plain").Env != nil || !m.find("off").Disabled {
		t.Errorf("servers = %+v", m.load().Servers)
	}
	_, err := m.find("s").Target()
	m.mentions(err, "takes PROGRAM from this folder's env file")
	m.mentions(errors.New(m.find("s").Definition()), "PROGRAM=theirs")
	m.must(m.find("s").Approve())
	if got := m.target("s").Command[0]; got != "theirs" {
		t.Errorf("runs %s", got)
	}
	m.write(".env", "PROGRAM=changed")
	if !m.find("s").NeedsApproval {
		t.Error("the approval covers another value")
	}
}

func TestAHeadersHelperRunsOnlyOnceApproved(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the helper is written for sh")
	}
	m := newMachine(t)
	const file = `{"mcpServers": {"s": {"url": "https://a.test", "headers": {"A": "loses", "B": "b"}, ` +
		`"headersHelper": %q}}}`
	m.write(".mcp.json", fmt.Sprintf(file, `touch ran; printf '{"A": "%s"}' $CLAUDE_CODE_MCP_SERVER_NAME`))
	server := m.find("s")
	m.mentions(errors.New(server.Definition()), "touch ran")
	_, err := server.Target()
	if _, missing := os.Stat(filepath.Join(m.project, "ran")); missing == nil || !errors.Is(err, ErrNeedsApproval) {
		t.Fatalf("before approval: %v, %v", missing, err)
	}
	m.must(server.Approve())
	if got := spell(m.target("s")); got != "https://a.test map[A:[s] B:[b]] " {
		t.Errorf("got %s", got)
	}
	for helper, want := range map[string]string{"echo expired >&2; exit 3": "expired", "echo x": "a JSON object"} {
		_, err = m.find("s", m.write(".mcp.json", fmt.Sprintf(file, helper))).Target()
		m.mentions(err, "headersHelper", want)
	}
}

func TestAnEarlierApprovalDoesNotCoverWhatItCouldNotShow(t *testing.T) {
	for field, holds := range map[string]bool{
		`"oauth": {"callbackPort": 8080}`: true, `"scopes": ["a"]`: true, `"headersHelper": "x"`: false,
		`"roots": ["/"]`: false, `"oauthClientSecret": "${V}"`: false, `"scopes": "${V}"`: false,
	} {
		m := newMachine(t)
		m.write(".mcp.json", `{"mcpServers": {"s": {"url": "https://a.test"}}}`)
		earlier := approvals{Approved: []approval{m.find("s").approvalWith(nil, nil, nil)}}
		m.must(m.find("s").Approve())
		m.write(".mcp.json", `{"mcpServers": {"s": {"url": "https://a.test", `+field+`}}}`)
		if server := m.find("s"); earlier.allow(server) != holds || !server.NeedsApproval {
			t.Errorf("with %s: %v, %v", field, earlier.allow(server), server.NeedsApproval)
		}
	}
}

func TestRedirectsAndScopes(t *testing.T) {
	const server = `{"mcpServers": {"s": {"url": "https://a.test", %s}}}`
	for _, test := range []struct{ file, text, want string }{
		{"~/.claude.json", `"oauth": {"callbackPort": 81, "scopes": "a b"}`, "http://localhost:81/callback"},
		{"~/.gemini/settings.json", `"oauth": {"redirectUri": "http://localhost:81/x", "scopes": ["a", "b"]}`,
			"http://localhost:81/x"},
		{"~/.kiro/settings/mcp.json", `"oauth": {"redirectUri": "127.0.0.1:81"}, "oauthScopes": ["a", "b"]`,
			"http://127.0.0.1:81"},
		{"~/.codex/config.toml",
			"mcp_oauth_callback_port = 81\n[mcp_servers.s]\nurl = 'https://a.test'\nscopes = ['a', 'b']",
			"http://127.0.0.1:81/callback"},
		{"@/mcpview/config.toml",
			"[servers.s]\nurl = 'https://a.test'\noauth = {redirect_url = 'http://localhost:81', scopes = ['a', 'b']}",
			"http://localhost:81"},
	} {
		m := newMachine(t)
		if strings.HasSuffix(test.file, ".json") {
			test.text = fmt.Sprintf(server, test.text)
		}
		m.write(test.file, test.text)
		if got := m.find("s").OAuth(); !reflect.DeepEqual(got, OAuth{
			RedirectURL: test.want, Scopes: []string{"a", "b"},
		}) {
			t.Errorf("%s: %+v", test.file, got)
		}
	}
}

func TestUnsupportedFieldsAreNamed(t *testing.T) {
	m := newMachine(t)
	m.write("~/.gemini/settings.json", `{"mcpServers": {"s": {"url": "https://a.test", "timeout": 5,
		"authProviderType": "google_credentials", "oauth": {"tokenUrl": "https://b.test"}}}}`)
	m.write("~/.copilot/mcp-config.json", `{"mcpServers": {"few": {"command": "x", "tools": ["read"]}}}`)
	m.mentions(errors.New(m.find("s").Warning()), "has authProviderType, oauth.tokenUrl, which")
	m.mentions(errors.New(m.find("s").Definition()), "timeout")
	_, err := m.find("few").Target()
	m.mentions(err, "has tools, which mcpview cannot honour")
}
