//go:build unix

package launch

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheGivenPathIsSearchedFirst(t *testing.T) {
	tools := t.TempDir()
	if err := os.WriteFile(filepath.Join(tools, "echo"), []byte("#!/bin/sh\necho own $A"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(tools)
	for path, want := range map[string]string{"/nowhere:" + tools: "own b\n", "/nowhere": "x\n", ".": "x\n"} {
		cmd, err := CommandWithEnv(t.Context(), []string{"echo", "x"}, "", []string{"PATH=" + path, "A=b"})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := cmd.Output(); string(got) != want {
			t.Errorf("with %s: %q, %v", path, got, err)
		}
	}
}
