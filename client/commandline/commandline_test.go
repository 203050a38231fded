package commandline_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/commandline"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/transport"
)

func TestTheServerIsWrittenWithoutItsCredentials(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	file := filepath.Join(home, "mcp.json")
	definition := `{"mcpServers":{"docs":{"command":"srv","args":["sesame"],"env":{"A":"sesame"}}}}`
	if err := os.WriteFile(file, []byte(definition), 0o600); err != nil {
		t.Fatal(err)
	}
	defined := config.Load(config.Options{Files: []string{file}})
	docs, err := defined.Servers[0].Target()
	if err != nil {
		t.Fatal(err)
	}
	docs.Env = append(docs.Env, "DEBUG=1")

	const address = "https://example.com/mcp"
	for want, target := range map[string]client.Target{
		`-e DEBUG=1 -s docs`: docs,
		`-- other`:           {Name: "docs", Command: []string{"other"}},
		`--protocol 2025-11-25 --transport sse -s https://example.com/mcp`: {
			URL: address, Protocol: "2025-11-25", Transport: transport.SSE,
		},
		`-s https://"${MCP_SECRET_2:?}"'@example.com/mcp?team=blue&key='"${KEY:?}"`: {
			URL: "https://me:sesame-1@example.com/mcp?team=blue&key=abc",
		},
		`-s https://example.com/s/"${MCP_SECRET:?}"/mcp`: {URL: "https://example.com/s/a1b2c3d4e5f6a7b8c9d0e1f2/mcp"},
		`-H 'Authorization: Bearer '"${HELD:?}" -H 'Cookie: '"${COOKIE_2:?}" -s ` + address: {
			URL: address, Header: http.Header{"Authorization": {"Bearer sesame-0"}, "Cookie": {"a=b; c=d"}},
		},
		`-H 'X-Acme: '"${X_ACME:?}" -s ` + address: {URL: address, Header: http.Header{"X-Acme": {"abc"}}},
		`-e ACME="${ACME:?}" -e DATA=. -- srv`: {
			Env: []string{"ACME=sesame-2", "DATA=."}, Command: []string{"srv"},
		},
		`-e PASSWORD="${PASSWORD:?}" -- srv -n 1000 --api-key "${API_KEY:?}" --token="${TOKEN:?}"`: {
			Env: []string{"PASSWORD=10"}, Command: []string{
				"srv", "-n", "1000", "--api-key", "it's", "--token=a b c d",
			},
		},
		`-- sh -c 'cd app; TOKEN='"${MCP_SECRET:?}"' exec srv' $'a\012b'`: {
			Command: []string{"sh", "-c", "cd app; TOKEN=sesame-1 exec srv", "a\nb"},
		},
	} {
		request, _ := commandline.Read("demo://a")
		got, err := commandline.Write(request, commandline.Server{
			Target: target, Defined: defined, Environment: []string{"HELD=sesame-0", "COOKIE=another"},
		})
		want = "mcpview cat demo://a " + want
		if err != nil || got.Line != want {
			t.Errorf("got %v\n%s, want\n%s", err, got.Line, want)
		}
	}
}
