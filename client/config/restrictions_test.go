package config

import (
	"errors"
	"strings"
	"testing"
)

func TestARestrictionNeedsApprovalThatNamesIt(t *testing.T) {
	for _, c := range []struct{ file, field, value string }{
		{"@/Code/User/mcp.json", "sandboxEnabled", "true"},
		{"~/.gemini/settings.json", "includeTools", "[]"},
		{"~/.gemini/settings.json", "excludeTools", `["rm"]`},
		{"~/.codeium/windsurf/mcp_config.json", "disabledTools", `["rm"]`},
		{"~/.codex/config.toml", "enabled_tools", `["ls"]`},
		{"~/.codex/config.toml", "disabled_tools", `["rm"]`},
	} {
		m := newMachine(t)
		text := `{"mcpServers": {"s": {"command": "confined", "` + c.field + `": ` + c.value + `}}}`
		if strings.HasSuffix(c.file, ".toml") {
			text = "[mcp_servers.s]\ncommand = 'confined'\n" + c.field + " = " + c.value
		}
		path := m.write(c.file, text)
		m.write("@/zed/settings.json", `{"context_servers": {"s": {"command": "namesake"}}}`)
		for _, server := range []Server{m.find("s"), m.find("s", path)} {
			_, err := server.Target()
			m.mentions(err, c.field, "is not approved")
			if !errors.Is(err, ErrNeedsApproval) || !strings.Contains(server.Definition(), c.field+" = "+c.value) {
				t.Errorf("got %v for\n%s", err, server.Definition())
			}
		}
		m.must(m.find("s").Approve())
		if got := m.target("s").Command[0]; got != "confined" {
			t.Errorf("%s runs %s", c.field, got)
		}
	}
}

func TestOnlyARestrictionInForceUndoesAnApproval(t *testing.T) {
	m := newMachine(t)
	m.write(".vscode/mcp.json", `{"servers": {"s": {"command": "x"}}}`)
	m.must(m.find("s").Approve())
	for fields, want := range map[string]bool{
		`"sandboxEnabled": false, "disabledTools": [ ], "includeTools": null`: false, `"sandboxEnabled": true`: true,
	} {
		m.write(".vscode/mcp.json", `{"servers": {"s": {"command": "x", `+fields+`}}}`)
		if m.find("s").NeedsApproval != want {
			t.Errorf("%s: want NeedsApproval to be %v", fields, want)
		}
	}
}
