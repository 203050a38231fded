package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// envServers writes an env file, and returns a definition of our own and one of VS Code's that use it.
func envServers(m machine, text string) (own, code Server) {
	path := m.write("~/vars.env", text)
	m.write("@/mcpview/config.toml", fmt.Sprintf("[servers.own]\ncommand = 'x'\nenv_file = %q", path))
	m.write("@/Code/User/mcp.json", fmt.Sprintf(`{"servers": {"code": {"command": "x", "envFile": %q}}}`, path))
	return m.find("own"), m.find("code")
}

func TestEnvFileValuesArriveAsTheirClientPassesThem(t *testing.T) {
	for _, c := range []struct{ line, own, code string }{
		{line: `K=pa$SWORD9x${HOME}`, own: `K=pa$SWORD9x${HOME}`},
		{line: `K="C:\Users\me"`, own: `K=C:\Users\me`},
		{line: `K="C:\temp\"`, own: `K=C:\temp\`},
		{line: `K="C:\new"`, own: `K=C:\new`, code: "K=C:\new"},
		{line: `K='a\n # b' # note`, own: `K=a\n # b`},
		{line: `K=a#b # note`, own: `K=a#b`, code: `K=a`},
		{line: `K= # note`, own: `K=`},
		{line: `  export my-key.x = a=b `, own: `my-key.x=a=b`},
		{line: `K: http://a`, own: `K=http://a`},
		{line: `K={"a": "b"}`, own: `K={"a": "b"}`},
		{line: "K=\"one\r\ntwo\"", own: "K=one\ntwo", code: `K="one`},
	} {
		m := newMachine(t)
		own, code := envServers(m, "\ufeff# it's a note\r\n\r\n"+c.line+"\r\n")
		if c.code == "" {
			c.code = c.own
		}
		for want, server := range map[*string]Server{&c.own: own, &c.code: code} {
			if target, err := server.Target(); err != nil || !slices.Equal(target.Env, []string{*want}) {
				t.Errorf("%s gave %q for %s, want %q: %v", server.Name, target.Env, c.line, *want, err)
			}
		}
	}
}

func TestAnEnvFilesErrorGivesTheLineAndNoValue(t *testing.T) {
	lines := []string{"hunter2", "=hunter2", `K="hunter2`, "K='hunter2\nL='b'", "my hunter2=1", "K=hunter2\x00"}
	for _, line := range lines {
		m := newMachine(t)
		own, _ := envServers(m, "A='1\n2'\n"+line+"\n")
		_, err := own.Target()
		m.mentions(err, "vars.env", "line 3")
		if strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("the error is %v", err)
		}
	}
}

func TestAFirstReleaseApprovalCoversTheSameEnvFile(t *testing.T) {
	const stored = "b9123f685b8b633be64572ecbd20b0fb87525f6bf82eaf6117cb51157882899c"
	m := newMachine(t)
	path := m.write(".vscode/mcp.json", `{"servers": {"s": {"command": "x", "envFile": ".env"}}}`)
	m.write("@/mcpview/approvals.json",
		fmt.Sprintf(`{"version": 1, "approved": [{"source": %q, "name": "s", "sha256": %q}]}`, path, stored))
	for text, approved := range map[string]bool{
		"A=pa$SWORD9x\n": true, "A=other\n": false, "A=pa$SWORD9x\nb-c=1\n": false, "A=pa$SWORD9x\n#\rB=1\n": false,
	} {
		m.write(".env", text)
		if m.find("s").NeedsApproval == approved {
			t.Errorf("%q: want approval to be %v", text, approved)
		}
	}
}
