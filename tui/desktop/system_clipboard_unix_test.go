//go:build unix

package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnWSLTextGoesToPowerShellAsInput(t *testing.T) {
	folder := t.TempDir()
	standIn := "#!/bin/sh\nprintf '%s\\n' \"$*\" >\"$0.args\"\ncat >\"$0.input\"\n"
	program := filepath.Join(folder, "powershell.exe")
	if err := os.WriteFile(program, []byte(standIn), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))

	const text = "├── naïve 说明 🌸\n'; $(Stop-Computer)\n"
	if err := copyToSystem(text, clipboardSystem()); err != nil {
		t.Fatal(err)
	}
	input, _ := os.ReadFile(program + ".input")
	args, _ := os.ReadFile(program + ".args")
	if string(input) != text || !strings.HasSuffix(string(args), setClipboardScript+"\n") {
		t.Errorf("PowerShell got the input %q and the arguments %q", input, args)
	}
	if _, err := CopyNow("a\x00b"); err == nil || !strings.Contains(err.Error(), "NUL") {
		t.Errorf("text with a NUL gives %v", err)
	}
}
