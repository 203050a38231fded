package content

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

const scotland = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"

func TestOrdinaryWritingIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"naïve 日本語", "👩\u200d👩\u200d👧", "👩🏽\u200d💻", "🏳\ufe0f\u200d🌈", "❤\ufe0f", "1\ufe0f\u20e3", scotland,
		"שלום!\u200f", "می\u200cخواهم", "क्\u200dष", "葛\U000e0100",
	} {
		if got := Safe(text); got != text {
			t.Errorf("Safe(%q) = %q", text, got)
		}
		if found := slices.Collect(Hidden(text)); len(found) > 0 {
			t.Errorf("Hidden(%q) = %v", text, found)
		}
	}
}

func TestHiddenCharactersAreShownAndCounted(t *testing.T) {
	for _, c := range []struct {
		text, shown string
		count       int
	}{
		{"a\u200bb", "a<U+200B>b", 1},
		{"a\u200db", "a<U+200D>b", 1},
		{"if \u202e } \u2066", "if <U+202E> } <U+2066>", 2},
		{"a\u200f", "a<U+200F>", 1},
		{"hi\U000e0041", "hi<U+E0041>", 1},
		{"🏴\U000e0067\U000e007f", "🏴<U+E0067><U+E007F>", 2},
		{scotland + "\U000e0041", scotland + "<U+E0041>", 1},
		{"😀\ufe0f\ufe01\U000e0100", "😀\ufe0f<U+FE01><U+E0100>", 2},
		{"\x1b[2J\u009b\x7f", "␛[2J<U+009B>␡", 3},
		{"a\xff", `a\xff`, 0},
	} {
		if got := Safe(c.text); got != c.shown {
			t.Errorf("Safe(%q) = %q, want %q", c.text, got, c.shown)
		}
		if found := slices.Collect(Hidden(c.text)); len(found) != c.count {
			t.Errorf("Hidden(%q) = %v, want %d", c.text, found, c.count)
		}
	}
	if got := slices.Collect(Hidden("\ufeffa\r\n\t\ufeff")); !slices.Equal(got, []HiddenRune{{7, 0xfeff}}) {
		t.Errorf("got %v", got)
	}
}

func TestSafeTextKeepsTheLayout(t *testing.T) {
	if got := SafeText("\ufeffa\tb\r\nc\rd\x1b\n"); got != "a\tb\r\nc␍d␛\n" {
		t.Errorf("got %q", got)
	}
}

func FuzzSafe(f *testing.F) {
	for _, seed := range []string{
		"\x1b]52;c;QQ==\a", "a\r\nb\r", "\xc2\x9b\xc2", "🏳\ufe0f\u200d🌈\ufe0f\ufe0f", scotland, "א \u200f\u061c",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := Safe(text)
		if !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) ||
			strings.ContainsAny(line, "\u202e\u2066\u200b") {
			t.Fatalf("Safe(%q) = %q", text, line)
		}
		if again := Safe(line); again != line {
			t.Fatalf("Safe(%q) = %q, and then %q", text, line, again)
		}
		whole := strings.NewReplacer("\r\n", "", "\n", "", "\t", "").Replace(SafeText(text))
		if !utf8.ValidString(whole) || strings.ContainsFunc(whole, unicode.IsControl) {
			t.Fatalf("SafeText(%q) = %q", text, SafeText(text))
		}
	})
}
