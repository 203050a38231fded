package desktop

import (
	"os/exec"
	"runtime"
	"strings"

	"github.com/atotto/clipboard"
)

// setClipboardScript reads its input as UTF-8. The text never becomes part of a command.
const setClipboardScript = "Set-Clipboard -Value ([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())"

// clipboardSystem names the system that owns the clipboard. On WSL, where Windows' programs are at hand, that is
// not the one that mcpview was built for.
func clipboardSystem() string {
	if _, err := exec.LookPath("powershell.exe"); err == nil {
		return "windows"
	}
	return runtime.GOOS
}

// copyToSystem puts text on the clipboard of a system that clipboardSystem gave. On WSL the library would use
// clip.exe, which guesses the encoding of its input and garbles UTF-8.
func copyToSystem(text, system string) error {
	if system == runtime.GOOS {
		return clipboard.WriteAll(text)
	}
	command := exec.Command("powershell.exe", "-NoProfile", "-NonInteractive", "-Command", setClipboardScript)
	command.Stdin = strings.NewReader(text)
	return command.Run()
}
