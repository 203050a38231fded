// Package desktop hands content to the world outside the browser: the clipboard, files, an editor or a viewer.
//
// Names and bytes come from servers. So file names are made plain, and the system is never asked to open a file that
// it might run.
package desktop

import (
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/notice"
)

// Terminals drop a clipboard sequence that is too long, and none says so.
const (
	// safeForAnyTerminal is what fits in the 100 kB of base64 that the strictest common ones take.
	safeForAnyTerminal = 74_000
	// maxTerminal is what fits in the 1 MB that tmux takes.
	maxTerminal = 750_000
)

// Copy puts text on the system's clipboard, and on the terminal's, which also works over SSH.
func Copy(what string, produce func() string) tea.Cmd {
	return func() tea.Msg {
		text := produce()
		return CopySaying(fmt.Sprintf("Copied %s, %s", what, content.Size(len(text))), text)()
	}
}

// CopySaying is Copy with the whole of the notice that follows if it works.
func CopySaying(said, text string) tea.Cmd {
	return func() tea.Msg {
		system := clipboardSystem()
		if err := checkCopyable(text, system); err != nil {
			return notice.Failure(err)
		}
		var viaTerminal tea.Cmd
		if len(text) <= maxTerminal {
			viaTerminal = tea.SetClipboard(text)
		}
		viaSystem := func() tea.Msg { return report(said, len(text), copyToSystem(text, system) == nil) }
		return tea.BatchMsg{viaTerminal, viaSystem}
	}
}

// checkCopyable refuses text that a system's clipboard cannot hold whole.
func checkCopyable(text, system string) error {
	if system == "windows" && strings.Contains(text, "\x00") {
		return errors.New("not copied: Windows ends a clipboard's text at a NUL, and this has one; save it instead")
	}
	return nil
}

func report(said string, size int, onSystem bool) notice.Msg {
	switch {
	case onSystem || size <= safeForAnyTerminal:
		return notice.Msg{Text: said}
	case size <= maxTerminal:
		return notice.Failure(fmt.Errorf(
			"sent %s to the terminal's clipboard, but some take only %s: check the paste, or save it",
			content.Size(size), content.Size(safeForAnyTerminal)))
	}
	return notice.Failure(fmt.Errorf(
		"not copied: %s is more than a terminal takes (%s), and there is no system clipboard; save it instead",
		content.Size(size), content.Size(maxTerminal)))
}
