package desktop

import (
	"errors"
	"io"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/client/content"
)

// CopyNow is Copy for a command, which has no screen. It reports whether the text may not have arrived whole,
// because it went to the terminal and is more than some take.
func CopyNow(text string) (mayBeCut bool, err error) {
	system := clipboardSystem()
	if err := checkCopyable(text, system); err != nil {
		return false, err
	}
	onSystem := copyToSystem(text, system) == nil
	onTerminal := len(text) <= maxTerminal && copyToTerminal(text) == nil
	switch {
	case onSystem || onTerminal:
		return !onSystem && len(text) > safeForAnyTerminal, nil
	case len(text) > maxTerminal:
		return false, errors.New(
			"there is no system clipboard, and a terminal's takes at most " + content.Size(maxTerminal))
	}
	return false, errors.New("there is neither a system clipboard nor a terminal")
}

func copyToTerminal(text string) error {
	in, out, err := tea.OpenTTY()
	if err != nil {
		return err
	}
	defer in.Close()
	defer out.Close()
	_, err = io.WriteString(out, ansi.SetSystemClipboard(text))
	return err
}
