package config

import (
	"strings"
	"testing"
)

func TestListingsHoldNoSecrets(t *testing.T) {
	t.Setenv("V", "hunter2")
	for _, entry := range []string{
		`"url": "https://me:hunter2@a.test/mcp"`,
		`"url": "https://me:p@hunter2@a.test/mcp"`,
		`"url": "https://a.test/mcp?a=1&k=hunter2"`,
		`"url": "https://a.test/s/a1B2c3hunter2D4e5F6g7H8/mcp"`,
		`"url": "https://a.test/${V}", "headers": {"A": "hunter2", "B": "Bearer ${NONE:-hunter2}", "C": "pa$hunter2"}`,
		`"url": "https://a.test", "oauth": {"clientId": "id", "clientSecret": "hunter2"}`,
		`"command": "run", "args": ["--api-key", "hunter2", "--password=hunter2", "-e", "DB_PASS=hunter2", ` +
			`"--token", "a hunter2"]`,
		`"command": "run", "args": ["--header", "Authorization: Bearer hunter2", "--header", "X-Api-Key:hunter2"]`,
		`"command": "run", "args": ["postgres://me:hunter2@db/main", "{\"apiKey\":\"hunter2\"}", "{\"token\": ` +
			`\"hunter2\"}"]`,
		`"command": "run --token hunter2"`,
		`"command": "run", "args": ["${NO_TOKEN:-hunter2}"]`,
		`"command": "sh", "args": ["-c", "TOKEN=hunter2 run"], "env": {"API_KEY": "hunter2", "GITHUB_PAT": ` +
			`"hunter2", "DB": "mysql://me:hunter2@db"}, "envFile": ".env"`,
	} {
		for _, file := range []string{".mcp.json", "~/.claude.json"} {
			m := newMachine(t)
			m.write(".env", "ANYTHING=hunter2")
			m.write(file, `{"mcpServers": {"s": {`+entry+`}}}`)
			if server := m.find("s"); strings.Contains(server.Summary()+server.Definition(), "hunter2") {
				t.Errorf("%s shows\n%s", entry, server.Definition())
			}
		}
	}
}

func TestADefinitionShowsWhatApprovalWouldAllow(t *testing.T) {
	for entry, want := range map[string]string{
		`"command": "npx", "args": ["-y", "@modelcontextprotocol/server-everything@2026.8.31", "a b"]`: "npx -y " +
			"@modelcontextprotocol/server-everything@2026.8.31 'a b'",
		`"command": "node", "env": {"NODE_OPTIONS": "--require ` +
			`./hook.js"}`: "NODE_OPTIONS=--require ./hook.js",
		`"command": "sh", "args": ["-c", "TOKEN=x;touch started"]`:      ";touch started",
		`"command": "sh", "args": ["-c", "token: touch started"]`:       "started",
		`"command": "sh", "args": ["-c", "run --key $(touch started)"]`: "(touch started)",
		`"command": "run\u001b[2K\rsafe"`:                               "run␛[2K␍safe",
		`"url": "https://a.test?k=${SENT}"`:                             "https://a.test?k=${SENT}",
		`"url": "https://a.test", "headers": {"A": "Bearer ${SENT}"}`:   "A: Bearer ${SENT}",
		`"url": "https://a.test", "headers": {"A": "x$sent"}`:           "$sent",
		`"url": "https://a.test/${AWS_S3_V2_K8S_KEY_FOR_B2B}"`:          "$AWS_S3_V2_K8S_KEY_FOR_B2B",
		`"url": "https://a.test?x=@b.test"`:                             "https://a.test?",
		`"url": "https://a.test#@b.test"`:                               "https://a.test#",
		`"url": "https://key:1@a.test/mcp"`:                             "@a.test/mcp",
		`"url": "https://auth.a.test:8443/mcp"`:                         "https://auth.a.test:8443/mcp",
		`"url": "${NONE:-https://a.test}/mcp"`:                          "https://a.test",
	} {
		m := newMachine(t)
		m.write(".gemini/settings.json", `{"mcpServers": {"s": {`+entry+`}}}`)
		if got := m.find("s").Definition(); !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
