package content

import (
	"strings"
	"testing"
)

func TestOnlyColourCodesAreStripped(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[31mERROR\x1b[0m stopped\n":        "ERROR stopped\n",
		"\x1b[01;31m\x1b[Kgrep\x1b[m\x1b[K":     "grep",
		"\x1b[1mtput\x1b(B\x1b[m":               "tput",
		"\x1b[8mconcealed\x1b[28m":              "concealed",
		"\x1b[2J\x1b[K\x1b]0;title\a\r\x1b[>4m": "\x1b[2J\x1b[K\x1b]0;title\a\r\x1b[>4m",
		"cut \x1b[3":                            "cut \x1b[3",
		"\x1b[3\n1m":                            "\x1b[3\n1m",
	} {
		if got := StripColours(text); got != want || HasColours(text) != (text != want) {
			t.Errorf("StripColours(%q) = %q", text, got)
		}
	}
}

func TestColourCodesGiveStyles(t *testing.T) {
	palette := func(index uint8) Colour { return Colour{Kind: PaletteColour, Index: index} }
	orange := Colour{Kind: TrueColour, Red: 255, Green: 128}
	for codes, want := range map[string]TextStyle{
		"1;31":                {Bold: true, Foreground: palette(1)},
		"92;104":              {Foreground: palette(10), Background: palette(12)},
		"38;5;208":            {Foreground: palette(208)},
		"48;2;255;128;0;4":    {Background: orange, Underline: true},
		"38:2::255:128:0;3":   {Foreground: orange, Italic: true},
		"38:2:255:128:0":      {Foreground: orange},
		"58;5;1":              {},
		"1;31m\x1b[":          {},
		"1;2;7;31m\x1b[22;39": {Reverse: true},
		"4m\x1b[4:0;8;256":    {},
	} {
		var got []TextStyle
		var style TextStyle
		for range Coloured("\x1b["+codes+"mtext", &style) {
			got = append(got, style)
		}
		if len(got) != 1 || got[0] != want {
			t.Errorf("%q gives %+v, want %+v", codes, got, want)
		}
	}
}

func FuzzColours(f *testing.F) {
	f.Add("a\x1b(B\x1b[38;2;1;2;3m\x1b[Kb\n\x1b[48:5:9mc\x1b[")
	f.Fuzz(func(t *testing.T, text string) {
		var joined strings.Builder
		for piece := range Coloured(text, new(TextStyle)) {
			joined.WriteString(piece)
		}
		plain := StripColours(text)
		if joined.String() != plain || strings.Count(plain, "\n") != strings.Count(text, "\n") {
			t.Errorf("the pieces are %q, and the plain text is %q", joined.String(), plain)
		}
	})
}
