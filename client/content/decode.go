package content

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/mcpview/mcpview/client/resource"
)

// sample is how many leading bytes decide what some content is.
const sample = 4096

func head(data string) []byte { return []byte(data[:min(len(data), sample)]) }

// Decode returns a part's text as UTF-8 without a byte order mark, whether it
// came as text or in a blob. UTF-8 is not copied.
func Decode(part resource.Part) (text string, isText bool) {
	text, _, isText = DecodeCharset(part)
	return text, isText
}

// DecodeCharset is Decode that also names the character set, such as "utf-8" or "utf-16le".
func DecodeCharset(part resource.Part) (text, name string, isText bool) {
	text, name = part.Data, "utf-8"
	if !part.Blob {
		return strings.TrimPrefix(text, byteOrderMark), name, true
	}
	// Nothing is guessed: bytes of an unknown character set stay as they are, and show as such.
	if encoding, found, declared := charset.DetermineEncoding(head(text), part.MIMEType); declared && found != name {
		decoded, err := encoding.NewDecoder().String(text)
		if err != nil {
			return "", "", false
		}
		text, name = decoded, found
	}
	if !readsAsText(text) {
		return "", "", false
	}
	return strings.TrimPrefix(text, byteOrderMark), name, true
}

// readsAsText allows a few odd bytes, as in a log with colours or a file in an old character set.
func readsAsText(data string) bool {
	start, odd := data[:min(len(data), sample)], 0
	for _, r := range start {
		switch {
		case r == utf8.RuneError:
			odd++
		case r < ' ' && !strings.ContainsRune("\t\n\r\f\b\a\x1b", r):
			odd += 4
		}
	}
	// Exports and crashes leave stray NULs. A few are allowed, if the text is otherwise clean.
	zeros := strings.Count(data, "\x00")
	if zeros > 0 && (zeros*100 > len(data) || odd*20 > len(start) || !utf8.ValidString(data)) {
		return false
	}
	return odd*5 <= len(start)*2 && !strings.HasPrefix(data, "%PDF-")
}
