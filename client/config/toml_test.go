package config

import (
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestConfigOfTheFirstReleaseOpens(t *testing.T) {
	m := newMachine(t)
	t.Setenv("WIKI_SECRET", "s")
	t.Setenv("TEAM", "")
	path := m.write("@/mcpview/config.toml", m.read("testdata/config.toml"))
	m.write("@/mcpview/notes.env", "A=b")
	settings, err := LoadSettings()
	m.must(err)
	want := Settings{
		Theme: "nord", Budget: 20000, Path: path,
		Keys:     map[string][]string{"down": {"j", "ctrl+n"}, "quit": {"Q"}},
		KeyLines: map[string]int{"down": 6, "quit": 7},
	}
	if !reflect.DeepEqual(settings, want) {
		t.Errorf("settings = %+v", settings)
	}
	if wiki := m.target("wiki"); spell(wiki) != "https://example.com/mcp map[X-Team:[docs]] sse" ||
		wiki.Protocol != "2025-11-25" {
		t.Errorf("wiki = %+v", wiki)
	}
	wantOAuth := OAuth{
		ClientID: "mcpview", ClientSecret: "s", MetadataURL: "https://example.com/client.json",
		Scopes: []string{"read"}, ClientCredentials: true,
	}
	if got := m.find("wiki").OAuth(); !reflect.DeepEqual(got, wantOAuth) {
		t.Errorf("oauth = %+v", got)
	}
	notes := m.target("notes")
	if spell(notes) != `["notes-server" "--port" "8080"] ["A=b" "DEBUG=true"]` ||
		notes.Dir != filepath.Join(m.folder, "mcpview", "notes") || !m.find("notes").Disabled {
		t.Errorf("notes = %+v", notes)
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nthem = 'nord'":                    `line 2: unknown setting "them"; the settings are theme`,
		"[servers.s]\nurl = 'x'\nheadrs = 1": `line 3: unknown setting "servers.s.headrs"; a server has`,
		"[server.s]\nurl = 'x'":              `line 1: unknown setting "server.s"`,
		"\n\nbudget = 'lots'":                "line 3: budget has the wrong type",
		"budget = -1":                        "line 1: ",
		"theme = nord":                       "line 1: ",
		"[keys]\n\nup = 3":                   "line 3: keys.up must be a key or a list",
	} {
		m := newMachine(t)
		path := m.write("@/mcpview/config.toml", text)
		_, err := LoadSettings()
		m.mentions(err, path+": "+want)
	}
}

func TestAMisspeltSettingSpoilsNoOther(t *testing.T) {
	m := newMachine(t)
	m.write(
		"@/mcpview/config.toml",
		"bugdet = 1\ntheme = 'nord'\n[servers.s]\ncommand = 'x'\n[servers.t]\nurl = 'https://a.test'\ntransport = 'ws'",
	)
	if settings, err := LoadSettings(); err == nil || settings.Theme != "nord" {
		t.Errorf("got %+v, %v", settings, err)
	}
	m.target("s")
	m.mentions(errors.Join(m.load().Problems...), "bugdet", `"ws" is not one of`)
}

func TestKeyLinesInEverySpelling(t *testing.T) {
	for _, text := range []string{
		"[keys]\n'page-up' = 'b'", "\nkeys.page-up = 'b'", "\nkeys = { page-up = 'b' }\n[servers.keys]\nurl = 'x'",
	} {
		if got := keyLines([]byte(text)); !maps.Equal(got, map[string]int{"page-up": 2}) {
			t.Errorf("%q: %v", text, got)
		}
	}
}

func TestAddKeepsTheFileAndRoundTrips(t *testing.T) {
	m := newMachine(t)
	const before = "# mine\r\ntheme = 'nord' # dark\r\n[servers]\r\nold = { command = 'x' }"
	path := m.write("@/mcpview/config.toml", before)
	const odd = "a \"b\"]\n.c"
	m.must(addTyped(odd, `KEY=v run "it's" 'a b' x=y`))
	m.must(addTyped("web", " https://a.test/mcp "))
	if got := spell(m.target(odd)); got != `["run" "it's" "a b" "x=y"] ["KEY=v"]` ||
		m.target("web").URL != "https://a.test/mcp" {
		t.Errorf("got %s", got)
	}
	after := m.read(path)
	if !strings.HasPrefix(after, before) || strings.Count(after, "\n") != strings.Count(after, "\r\n") ||
		len(m.load().Problems) > 0 {
		t.Errorf("file = %q", after)
	}
	m.mentions(addTyped("old", "y"), "already has")
	m.mentions(addTyped("", "y"), "needs a name")
	m.mentions(addTyped("env", "A=b"), "a URL or a command")
	if m.read(path) != after {
		t.Error("a refused Add changed the file")
	}
}

func TestAddLeavesAFileThatItCannotExtend(t *testing.T) {
	for _, text := range []string{"theme = ", "servers = { a = { command = 'x' } }"} {
		m := newMachine(t)
		path := m.write("@/mcpview/config.toml", text)
		if addTyped("s", "x") == nil || m.read(path) != text {
			t.Errorf("%q became %q", text, m.read(path))
		}
	}
}

func TestSplit(t *testing.T) {
	if got, err := Split(`run "a b" '' $HOME 'x|y' #1`); err != nil ||
		!slices.Equal(got, []string{"run", "a b", "", "$HOME", "x|y", "#1"}) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, line := range []string{"", " ", `a "b`, "a | b", "a; b", "a > b"} {
		if words, err := Split(line); err == nil {
			t.Errorf("%q gave %q", line, words)
		}
	}
}
