package main

import (
	"path/filepath"
	"testing"
)

func TestASandboxedServerIsRefusedUntilApproved(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(filepath.Join(w.configDir, "Code", "User", "mcp.json"),
		`{"servers": {"boxed": {"command": "no-such-program", "sandboxEnabled": true}}}`)
	w.run("ls", "-s", "boxed").exits(1).says("sandboxEnabled", "servers approve boxed@vscode").hides("no-such-program")
	w.run("servers", "approve", "boxed", "--yes").exits(0).shows("sandboxEnabled", "no sandbox")
	w.run("ls", "-s", "boxed").exits(1).says("no-such-program")
	w.run("servers", "revoke", "boxed").exits(0)
	w.run("ls", "-s", "boxed").exits(1).says("sandboxEnabled")
}

func TestTheBrowserNamesARestrictionBeforeApproval(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "BODY")
	w.write("../.gemini/settings.json", `{"mcpServers": {"some": {"command": "x", "excludeTools": ["rm"]}}}`)
	s := w.open(".").wait("BODY")
	s.Press("s")
	s.wait("not approved")
	s.Press("j")
	s.wait("It has excludeTools")
	s.Press("enter")
	s.wait("Approve some and connect?")
}
