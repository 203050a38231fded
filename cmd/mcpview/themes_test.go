package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAChosenThemeIsSaved(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.go", "package main\n")
	w.configure("theme = 'dark' # mine\n")
	s := w.open().wait("package main")
	s.press("T").wait("Themes", "light").press("j", "enter").wait("Saved the theme light")
	if got := jsonLines[themeLine](w.run("themes", "--json").exits(0)); !slices.Contains(
		got, themeLine{"light", true},
	) {
		t.Errorf("themes: %v", got)
	}

	const broken = "[keys\n"
	w.configure(broken)
	s.press("T").wait("Themes", "dracula").press("j", "enter").wait("the theme is not saved")
	if text, err := os.ReadFile(filepath.Join(w.configDir, "mcpview", "config.toml")); string(text) != broken {
		t.Errorf("config.toml has %q: %v", text, err)
	}
}
