package themes

import (
	"cmp"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func mustLoad(t *testing.T, name, dir string) *Theme {
	t.Helper()
	theme, err := Load(name, dir)
	if err != nil {
		t.Fatal(err)
	}
	return theme
}

func contrast(a, b color.Color) float64 {
	luminance := func(c color.Color) float64 {
		linear := func(v uint32) float64 { return math.Pow((float64(v)/0xffff+0.055)/1.055, 2.4) }
		r, g, b, _ := c.RGBA()
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	return max(luminance(a)/luminance(b), luminance(b)/luminance(a))
}

func TestEveryBuiltinThemeIsCompleteAndLegible(t *testing.T) {
	names := Names("")
	if len(names) < 8 || names[0] != "dark" || names[1] != "light" {
		t.Fatalf("names = %v", names)
	}
	for _, name := range names {
		theme := mustLoad(t, name, "")
		background, least := theme.Text.Background, 2.3
		if background == nil {
			background = map[bool]color.Color{true: color.Black, false: color.White}[theme.Dark]
		}
		if name == "high-contrast" {
			least = 7
		}
		for role, style := range theme.roles() {
			if *style == (Style{}) && role != "text" && name != "terminal" {
				t.Errorf("%s leaves %s unset", name, role)
			}
			behind := cmp.Or(style.Background, background)
			if _, ok := style.Foreground.(color.RGBA); ok && role != "border" &&
				contrast(style.Foreground, behind) < least {
				t.Errorf("%s: %s has a contrast of %.1f", name, role, contrast(style.Foreground, behind))
			}
		}
		for _, style := range []Style{
			theme.Found, theme.Current, theme.Match, theme.Hidden, theme.AddedWord, theme.RemovedWord,
		} {
			if !style.Reverse && !style.Underline {
				t.Errorf("%s: %+v is lost without colour", name, style)
			}
		}
	}
}

func TestDefaultsKeepTheTerminalsBackground(t *testing.T) {
	for _, dark := range []bool{true, false} {
		if theme := Default(dark); theme.Dark != dark || theme.Text != (Style{}) {
			t.Errorf("Default(%v) = %+v", dark, theme)
		}
	}
}

func TestTerminalThemeUsesSixteenColours(t *testing.T) {
	for role, style := range mustLoad(t, "terminal", "").roles() {
		for _, colour := range []color.Color{style.Foreground, style.Background} {
			if _, basic := colour.(ansi.BasicColor); colour != nil && !basic {
				t.Errorf("%s uses %v", role, colour)
			}
		}
	}
}

func TestUserThemeInheritsAndRecolours(t *testing.T) {
	theme, nord := mustLoad(t, "mine", "testdata"), mustLoad(t, "nord", "")
	pink := color.RGBA{0xff, 0x87, 0xd7, 0xff}
	if theme.Name != "mine" || theme.Text != nord.Text || theme.String.Foreground != pink ||
		theme.Keyword != (Style{Foreground: ansi.IndexedColor(208), Background: pink, Bold: true}) {
		t.Errorf("theme = %+v", theme)
	}
	if byPath := mustLoad(t, filepath.Join("testdata", "mine.toml"), ""); *byPath != *theme {
		t.Errorf("by path = %+v", byPath)
	}
	if !slices.Contains(Names("testdata"), "mine") {
		t.Error("the user's theme is not listed")
	}
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffdark = false\r\n[roles]\r\nKeyword = \"Bold RED\"\r\n": "",
		"[roles]\n\nkeywrod = \"red\"":                                `x.toml:3: unknown role "keywrod"`,
		"[palette]\nkey = \"1\"\n[roles]\nkey = \"rde\"":              `x.toml:4: "rde" is not a colour`,
		"[palette]\nred = \"#12\"":                                    `x.toml:2: "#12" is not a colour`,
		"\ndrak = true":                                               `x.toml:2: unknown setting "drak"`,
		"extends = \"nrod\"":                                          `x.toml:1: no theme is named "nrod"`,
		"dark = true\n[roles":                                         "x.toml:2:",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "x.toml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Load("x", dir)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParseStyle(f *testing.F) {
	f.Add("bold #ff0000 on 12")
	f.Fuzz(func(t *testing.T, text string) {
		if style, err := parseStyle(text, nil); err != nil && style != (Style{}) {
			t.Errorf("%q gave both %+v and %v", text, style, err)
		}
	})
}

func TestIn256ColoursBackgroundsStayQuietAndApart(t *testing.T) {
	for _, name := range Names("") {
		theme := mustLoad(t, name, "")
		theme.ReduceTo256()
		if cursor := theme.Cursor.Background; cursor != nil && cursor == theme.Text.Background {
			t.Errorf("%s: the cursor's row has the screen's background", name)
		}
		if slices.Contains([]string{"dark", "light", "nord", "dracula", "tokyo-night"}, name) {
			for _, background := range []color.Color{theme.Text.Background, theme.Cursor.Background} {
				if index, _ := background.(ansi.IndexedColor); background != nil && index < 232 {
					t.Errorf("%s: colour %v is not a grey", name, background)
				}
			}
		}
	}
}
