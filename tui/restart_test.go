package tui

import (
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
)

// silentServer has no subscriptions, so only a restart or a poll finds a change.
func silentServer(t *testing.T) *mcptest.Server {
	server := mcptest.New(t, mcptest.Stdio)
	server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{},"tools":{},"prompts":{}}` })
	server.Put("demo://a.txt", "first")
	server.Put("demo://b.txt", "high tide")
	return server
}

func (d *driver) waitGone(text string) {
	d.t.Helper()
	d.until("the end of "+text, func() bool { return !strings.Contains(d.screen(), text) })
}

func TestARestartKeepsThePlaceAndShowsWhatChanged(t *testing.T) {
	server := silentServer(t)
	d := drive(t, server).wait("first").press("space").wait("high tide")
	server.Put("demo://b.txt", "low tide")
	d.press("ctrl+r", "ctrl+r", "ctrl+r").wait("low tide").press("d").wait("- high tide", "+ low tide", "✓")

	server.Remove("demo://b.txt")
	d.press("ctrl+r").wait("This resource was deleted", "low tide")
}

func TestARestartShowsChangedDefinitionsThatWereNeverLookedAt(t *testing.T) {
	server := silentServer(t)
	var isEdited, runsEdit atomic.Bool
	reply := func(template string, edit *strings.Replacer) any {
		if runsEdit.Load() {
			template = edit.Replace(template)
		}
		return mcptest.Raw(template)
	}
	server.Handle("initialize", func(*mcptest.Request) (any, error) {
		runsEdit.Store(isEdited.Load())
		return reply(`{"protocolVersion":"2025-06-18","capabilities":{"resources":{},"tools":{}},`+
			`"serverInfo":{"name":"fake","version":"1"},"instructions":"Be brief"}`,
			strings.NewReplacer("brief", "thorough")), nil
	})
	server.Handle("tools/list", func(*mcptest.Request) (any, error) {
		return reply(`{"tools":[{"name":"search","description":"Searches quickly","inputSchema":{"type":"object"}}]}`,
			strings.NewReplacer("quickly", "slowly")), nil
	})
	d := drive(t, server).wait("first", "Tools").press("D").wait("No restart has changed")

	isEdited.Store(true)
	d.press("ctrl+r").wait("Restarted a: 2 changed").press("D")
	d.wait("[-brief-]{+thorough+}", "[-quickly-]{+slowly+}").press("esc").waitGone("thorough")
	d.press("G").wait("Searches slowly").press("d").wait("[-quickly-]{+slowly+}").press("d").waitGone("quickly")

	server.Handle("tools/list", mcptest.Reply(`{"tools":[]}`))
	d.press("ctrl+r").wait("1 removed")
	removedRow := regexp.MustCompile(`│\W*- +search `)
	d.until("the removed tool's row", func() bool { return removedRow.MatchString(d.screen()) })
	d.press("G", "h", "space", "b").wait("Nothing is marked")
}

func TestARestartEndsACallAndDoesNotRepeatIt(t *testing.T) {
	server, release := silentServer(t), make(chan struct{})
	t.Cleanup(func() { close(release) })
	server.PutTool(mcptest.Tool{Name: "slow", Run: func(*mcptest.Request) (any, error) {
		<-release
		return "done", nil
	}})
	d := drive(t, server).wait("slow").press("G").wait("enter call").press("enter").wait("Nothing to fill in")
	d.press("enter").wait("Run slow?").press("enter").wait("Running slow")
	mcptest.Eventually(t, "the call", func() bool { return server.Count("tools/call") == 1 })
	d.press("ctrl+r").wait("slow failed", "restarted")
	d.until("the restart", func() bool { return !d.m.restarts.Pending(d.m.subject.Server()) })
	if calls := server.Count("tools/call"); calls != 1 {
		t.Errorf("the tool was called %d times", calls)
	}
}
