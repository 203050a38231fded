package files

import (
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// ignoresCase is set where the usual file system takes several spellings for one name.
const ignoresCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// fold gives equal text for names that differ only in letter case, in Unicode normalisation,
// or in the characters that HFS+ ignores.
func fold(text string) string {
	if isASCII(text) || !utf8.ValidString(text) {
		return lowerASCII(text)
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case r >= 0x200c && r <= 0x200f, r >= 0x202a && r <= 0x202e, r >= 0x206a && r <= 0x206f, r == 0xfeff:
			return -1
		case r == 'ı': // NTFS compares in upper case, where this can be I
			return 'i'
		}
		return r
	}, text)
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(text)))
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// lowerASCII keeps bytes that are not UTF-8, which strings.ToLower would replace.
func lowerASCII(text string) string {
	var lower []byte
	for i := range len(text) {
		if c := text[i]; c >= 'A' && c <= 'Z' {
			if lower == nil {
				lower = []byte(text)
			}
			lower[i] = c + 'a' - 'A'
		}
	}
	if lower == nil {
		return text
	}
	return string(lower)
}

// trimWindowsSuffix removes from a name what Windows ignores: a stream's type, as in ::$DATA, and final dots and
// spaces. Short names such as ENV~1 need no rule here, because filepath.EvalSymlinks gives the long name.
func trimWindowsSuffix(name string) string {
	name, _, _ = strings.Cut(name, ":$")
	return strings.TrimRight(name, ". :")
}
