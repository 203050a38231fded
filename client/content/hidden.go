package content

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

const byteOrderMark = "\ufeff"

// HiddenRune is a character that a model reads and a person does not see.
type HiddenRune struct {
	Offset int
	Rune   rune
}

// Hidden yields the zero-width, bidirectional, tag and control characters of
// text. It spares tabs, line ends, a leading byte order mark, and the joiners
// and marks that emoji and the scripts of Asia and the Middle East are written with.
func Hidden(text string) iter.Seq[HiddenRune] {
	return func(yield func(HiddenRune) bool) {
		i := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
		for i < len(text) {
			if notPlain[text[i]] == 0 {
				i += plainLength(text[i:])
				continue
			}
			r, size := utf8.DecodeRuneInString(text[i:])
			if isHidden(text[:i], r, text[i+size:]) && !yield(HiddenRune{i, r}) {
				return
			}
			i += size
		}
	}
}

// notPlain is 1 for every byte but printable ASCII, tabs and line ends.
var notPlain = func() (table [256]uint8) {
	for b := range table {
		if (b < ' ' || b >= 0x7f) && b != '\n' && b != '\t' && b != '\r' {
			table[b] = 1
		}
	}
	return table
}()

// plainLength is the number of plain bytes that text starts with. It takes eight at a time, to save branches.
func plainLength(text string) int {
	t := text
	for len(t) >= 8 && notPlain[t[0]]|notPlain[t[1]]|notPlain[t[2]]|notPlain[t[3]]|
		notPlain[t[4]]|notPlain[t[5]]|notPlain[t[6]]|notPlain[t[7]] == 0 {
		t = t[8:]
	}
	for t != "" && notPlain[t[0]] == 0 {
		t = t[1:]
	}
	return len(text) - len(t)
}

func isHidden(before string, r rune, after string) bool {
	switch {
	case r < 0xa0:
		return r < ' ' || r >= 0x7f
	case r == 0x200c, r == 0x200d:
		return !joins(before, r, after)
	case r == 0x200e, r == 0x200f, r == 0x061c:
		return !besideRightToLeft(before, after)
	case isVariationSelector(r):
		return !varies(before, r, after)
	case r >= 0xe0000 && r <= 0xe007f:
		return !inFlag(before, r, after)
	}
	return r == 0xad || r == 0x034f || r == 0x115f || r == 0x1160 || r == 0x180e || r == 0x200b ||
		r >= 0x2028 && r <= 0x202e || r >= 0x2060 && r <= 0x206f ||
		r == 0x3164 || r == 0xfeff || r == 0xffa0 || r >= 0xfff9 && r <= 0xfffb ||
		r >= 0x1d173 && r <= 0x1d17a
}

// joins reports whether a joiner or non-joiner shapes its neighbours.
func joins(before string, r rune, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	arabicToMyanmar, khmer := previous >= 0x0620 && previous <= 0x109f, previous >= 0x1780 && previous <= 0x17ff
	if arabicToMyanmar || khmer {
		return true
	}
	previous, _ = utf8.DecodeLastRuneInString(strings.TrimSuffix(before, "\ufe0f"))
	next, _ := utf8.DecodeRuneInString(after)
	return r == 0x200d && isPictograph(previous) && isPictograph(next)
}

func isPictograph(r rune) bool { return r >= 0x2190 && r <= 0x2bff || r >= 0x1f000 && r <= 0x1faff }

func isVariationSelector(r rune) bool {
	return r >= 0xfe00 && r <= 0xfe0f || r >= 0xe0100 && r <= 0xe01ef
}

// varies reports whether a selector follows something that has variants. A run of selectors can spell a message.
func varies(before string, r rune, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	switch {
	case r > 0xfe0f:
		return unicode.Is(unicode.Han, previous)
	case previous < utf8.RuneSelf:
		return strings.ContainsRune("0123456789#*", previous) && strings.HasPrefix(after, "\u20e3") // a keycap
	}
	hasVariants := unicode.In(previous, unicode.Han, unicode.Symbol, unicode.Punct) || previous == 'ℹ'
	return hasVariants && previous != utf8.RuneError
}

// besideRightToLeft looks past a little punctuation, which is what direction marks are there to place.
func besideRightToLeft(before, after string) bool {
	const neutral, reach = " .,:;!?()[]\"'-0123456789", 16
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before[max(0, len(before)-reach):], neutral))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after[:min(len(after), reach)], neutral))
	rightToLeft := func(r rune) bool { return r >= 0x0590 && r <= 0x08ff && r != 0x061c }
	return rightToLeft(previous) || rightToLeft(next)
}

// inFlag reports whether a tag belongs to the flag of England, Scotland or Wales, the only emoji made of tags.
func inFlag(before string, r rune, after string) bool {
	const start, length, tagSize = "🏴\U000e0067\U000e0062", 28, 4
	if !strings.Contains(before[max(0, len(before)-length):], "🏴") {
		return false
	}
	for _, region := range [...]string{
		"\U000e0065\U000e006e\U000e0067", "\U000e0073\U000e0063\U000e0074", "\U000e0077\U000e006c\U000e0073",
	} {
		flag := start + region + "\U000e007f"
		for at := tagSize; at < length; at += tagSize {
			start, tag, rest := flag[:at], flag[at:at+tagSize], flag[at+tagSize:]
			if strings.HasSuffix(before, start) && tag == string(r) && strings.HasPrefix(after, rest) {
				return true
			}
		}
	}
	return false
}
