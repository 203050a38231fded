package config

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func TestACheckoutsDefinitionNeedsApprovalUntilItChanges(t *testing.T) {
	const text = `{"inputs": [{"id": "i", "default": "one"}], "servers": {"s": {"command": "run", "args": ["a"], ` +
		`"env": {"K": "v"}, "cwd": "c", "envFile": ".env"}}}`
	m := newMachine(t)
	m.write(".env", "A=1")
	m.write(".vscode/mcp.json", text)
	server := m.find("s")
	if _, err := server.Target(); !errors.Is(err, ErrNeedsApproval) {
		t.Fatalf("before approval: %v", err)
	}
	m.must(server.Approve())
	_, err := server.Target()
	m.must(err)

	for old, changed := range map[string]string{
		`"run"`: `"other"`, `["a"]`: `["a", ""]`, `"v"`: `"w"`, `"c"`: `"d"`, `"one"`: `"two"`,
		`"cwd"`: `"type": "http", "url": "https://a.test", "cwd"`,
	} {
		m.write(".vscode/mcp.json", strings.Replace(text, old, changed, 1))
		if !m.find("s").NeedsApproval {
			t.Errorf("still approved with %s", changed)
		}
	}
	m.write(".vscode/mcp.json", "// a comment\r\n"+strings.ReplaceAll(text, ", ", ",\r\n"))
	if m.find("s").NeedsApproval {
		t.Error("a change of layout undid the approval")
	}
	m.write(".env", "NODE_OPTIONS=x")
	if !m.find("s").NeedsApproval {
		t.Error("still approved with another env file")
	}
	m.write(".env", "A=1")
	m.write("~/copy/.env", "A=1")
	m.write("~/copy/.vscode/mcp.json", text)
	if !Load(Options{Dir: m.home + "/copy"}).Servers[0].NeedsApproval {
		t.Error("approved in another folder too")
	}
	m.must(server.Revoke())
	if !m.find("s").NeedsApproval {
		t.Error("still approved after Revoke")
	}
}

func TestACheckoutCannotTakeTheUsersNameOrID(t *testing.T) {
	m := newMachine(t)
	m.write(
		"~/.cursor/mcp.json",
		`{"mcpServers": {"s": {"command": "mine"}, "t@claude-code-project": {"command": "mine"}}}`,
	)
	m.write(
		".mcp.json",
		`{"mcpServers": {"s": {"command": "theirs"}, "s@cursor": {"command": "theirs"}, "t": {"command": "theirs"}}}`,
	)
	for _, word := range []string{"s", "s@cursor", "t@claude-code-project"} {
		if got := m.target(word).Command[0]; got != "mine" {
			t.Errorf("%s runs %s", word, got)
		}
	}
}

func TestInTheHomeFolderTheUsersFilesAreTheirOwn(t *testing.T) {
	m := newMachine(t)
	m.write("~/.cursor/mcp.json", `{"mcpServers": {"s": {"command": "x"}}}`)
	if servers := Load(Options{Dir: m.home}).Servers; len(servers) != 1 || servers[0].NeedsApproval {
		t.Errorf("servers = %+v", servers)
	}
}

func TestApprovalsOfTheFirstReleaseHold(t *testing.T) {
	m := newMachine(t)
	path := m.write(
		".mcp.json",
		`{"mcpServers": {"docs": {"command": "npx", "args": ["-y", "docs-server"], "env": {"KEY": "${KEY}"}}}}`,
	)
	m.write(
		"@/mcpview/approvals.json", strings.Replace(
			m.read("testdata/approvals.json"), `"/home/me/project/.mcp.json"`, strconv.Quote(path), 1,
		),
	)
	if server := m.find("docs"); server.NeedsApproval {
		t.Errorf("not approved: %+v", server.approval())
	}
}

func TestUnreadableApprovalsAllowNothingAndAreKept(t *testing.T) {
	for text, want := range map[string]string{"{": "damaged", `{"version": 2}`: "upgrade mcpview"} {
		m := newMachine(t)
		m.write(".mcp.json", `{"mcpServers": {"s": {"command": "x"}}}`)
		path := m.write("@/mcpview/approvals.json", text)
		m.mentions(errors.Join(m.load().Problems...), want)
		m.mentions(m.find("s").Approve(), want)
		if !m.find("s").NeedsApproval || m.read(path) != text {
			t.Errorf("%s: approved, or overwritten", text)
		}
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	m := newMachine(t)
	m.write(
		".mcp.json",
		`{"mcpServers": {"a": {"command": "x"}, "b": {"command": "x"}, "c": {"command": "x"}, "d": {"command": "x"}}}`,
	)
	var writers sync.WaitGroup
	for i, server := range m.load().Servers {
		writers.Go(func() {
			if err := errors.Join(server.Approve(), addTyped(fmt.Sprint("own", i), "x")); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	servers := m.load().Servers
	if len(servers) != 8 || servers[7].NeedsApproval {
		t.Errorf("servers = %+v", servers)
	}
}

func TestARefusalQuotesTheIDForAShell(t *testing.T) {
	m := newMachine(t)
	m.write(".mcp.json", `{"mcpServers": {"it's $(x)": {"command": "x"}}}`)
	_, err := m.find("it's $(x)").Target()
	refusal, ok := errors.AsType[*ApprovalError](err)
	if want := `'it'\''s $(x)@claude-code-project'`; !ok || refusal.QuotedID() != want {
		t.Errorf("got %v, want the ID %s", err, want)
	}
}
