package tui

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/client/mcptest"
)

func (d *driver) lacks(texts ...string) *driver {
	d.t.Helper()
	for _, text := range texts {
		if strings.Contains(d.screen(), text) {
			d.t.Errorf("%q is on the screen:\n%s", text, d.screen())
		}
	}
	return d
}

// putFolders lists three folders, each with so many files.
func putFolders(server *mcptest.Server, files int) {
	for _, folder := range []string{"api", "docs", "web"} {
		for i := range files {
			server.Put(fmt.Sprintf("demo://r/%s/%s%d.txt", folder, folder, i), "in "+folder)
		}
	}
}

func TestALargeTreeOpensFoldedOnItsReadme(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		putFolders(server, 20)
		server.Put("demo://r/Readme.md", "WELCOME")
		drive(t, server).wait("WELCOME", "▸ api", "▸ docs", "▸ web").lacks("api0.txt")
	})
}

func TestTheFoldersStayInViewAboveAReadmeThatIsFarDown(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		putFolders(server, 2)
		for i := range 50 {
			server.Put(fmt.Sprint("demo://r/a", i), fmt.Sprint("text ", i))
		}
		server.Put("demo://r/README", "WELCOME")
		d := drive(t, server).wait("WELCOME", "▸ api", "▸ web", "… more", "README").lacks("a49")
		d.press("k").wait("text 49", "a48").lacks("… more")
	})
}

func TestWithoutAReadmeOnlyTheWayToTheFirstResourceIsUnfolded(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		putFolders(server, 20)
		drive(t, server).wait("in api", "api19.txt", "▸ docs", "▸ web")
	})
}

func TestATreeThatFitsStaysUnfoldedEvenWhenItGrowsUnderTheUser(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		putFolders(server, 2)
		d := drive(t, server).wait("in api", "web1.txt").press("j")
		putFolders(server, 20)
		d.wait("60 resources", "docs5.txt").lacks("▸")
	})
}

func TestHelpHasColumnsAndIsSearched(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		d := drive(t, server)
		d.send(tea.WindowSizeMsg{Width: 80, Height: 24})
		d.press("?").wait("Tree", "Everywhere", "next pane")
		d.press("/", "z", "o", "o", "m", "enter").wait("zoom the preview").lacks("next pane")
		d.press("esc", "/", "T").wait("themes").lacks("next pane")
		d.press("x", "x").wait("No key matches")
		d.press("esc").wait("next pane").press("esc").wait("Resources")
	})
}

func TestEmojiAreSimplifiedUnlessTheTerminalMeasuresGraphemes(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		server.Put("demo://a", "⚠\ufe0f careful")
		d := drive(t, server).wait("⚠  careful")
		d.send(tea.ModeReportMsg{Mode: ansi.ModeUnicodeCore, Value: ansi.ModeReset})
		d.wait("⚠\ufe0f careful")
	})
}
