package config

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const ownSettings = "@/mcpview/config.toml"

func TestSavingAThemeChangesNothingElse(t *testing.T) {
	const line = "theme = \"nord\"\n"
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	forms := map[string]func(string) string{
		"plain":  func(text string) string { return text },
		"BOM":    func(text string) string { return "\ufeff" + text },
		"CRLF":   func(text string) string { return strings.ReplaceAll("\n"+text, "\n", "\r\n") },
		"UTF-16": func(text string) string { wide, _ := utf16.String("\n" + text); return wide },
	}
	for before, after := range map[string]string{
		"":                                  line,
		"# é":                               "# é\n" + line,
		"# theme = 'dark'\n":                "# theme = 'dark'\n" + line,
		"budget = 1\n theme  = 'dark' # é":  "budget = 1\n theme  = \"nord\" # é",
		"\"Theme\" = \"\"\"\ndark\"\"\"\n":  "\"Theme\" = \"nord\"\n",
		"theme = \"\"\nmisspelt = 1\n":      line + "misspelt = 1\n",
		"# mine\n\n# tokens\nbudget = 1\n":  "# mine\n\n" + line + "# tokens\nbudget = 1\n",
		"[servers.a.env]\ntheme = 'dark'\n": line + "\n[servers.a.env]\ntheme = 'dark'\n",
	} {
		for name, saved := range forms {
			m := newMachine(t)
			path := m.write(ownSettings, saved(before))
			m.must(SaveTheme("nord"))
			if got := m.read(path); got != saved(after) {
				t.Errorf("%s: %q became %q, want %q", name, before, got, saved(after))
			}
		}
	}
}

func TestSavingAThemeMakesTheFile(t *testing.T) {
	const name = `my "own"`
	newMachine(t).must(SaveTheme(name))
	if settings, err := LoadSettings(); err != nil || settings.Theme != name {
		t.Errorf("theme %q, error %v", settings.Theme, err)
	}
}

func TestSettingsThatCannotBeChangedAreLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"budget = 1\n[keys": "line 2", "theme = 1": "theme has the wrong type", "theme = 'dark'": "is read-only",
	} {
		m := newMachine(t)
		path := m.write(ownSettings, text)
		if want == "is read-only" {
			m.must(os.Chmod(path, 0o400))
		}
		m.mentions(SaveTheme("nord"), path, want)
		m.mentions(addTyped("a", "run"), path, want)
		if got := m.read(path); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestSavingAThemeKeepsALink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a link needs a privilege")
	}
	m := newMachine(t)
	target, link := m.write("~/dotfiles/mcpview.toml", ""), m.write(ownSettings, "")
	m.must(os.Remove(link))
	m.must(os.Symlink(target, link))
	m.must(SaveTheme("nord"))
	if got := m.read(target); got != "theme = \"nord\"\n" {
		t.Errorf("the link's target has %q", got)
	}
}
