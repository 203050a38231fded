package content

import (
	"strings"
	"unicode/utf8"

	"github.com/mcpview/mcpview/client/resource"
)

// sample is how many leading bytes decide what some content is.
const sample = 4096

func head(data string) []byte { return []byte(data[:min(len(data), sample)]) }

// Decode returns a part's text as UTF-8 without a byte order mark, whether it came as text or in a blob. UTF-8 is
// not copied. Text in an unknown encoding keeps its bytes, which CheckEncoding reports.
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
	if found := encodingOf(part); found != nil && found.name != name {
		decoded, err := found.NewDecoder().String(text)
		if err != nil {
			return "", "", false
		}
		text, name = decoded, found.name
	}
	if !readsAsText(text, part.MIMEType) {
		return "", "", false
	}
	return strings.TrimPrefix(text, byteOrderMark), name, true
}

// readsAsText allows a few odd bytes, and any number that are not UTF-8 if the rest is laid out like text.
func readsAsText(data, mimeType string) bool {
	start := data[:min(len(data), sample)]
	invalid, controls := countOddBytes(start)
	odd := invalid + 4*controls
	// Exports and crashes leave stray NULs. A few are allowed, if the text is otherwise clean.
	zeros := strings.Count(data, "\x00")
	if zeros > 0 && (zeros*100 > len(data) || odd*20 > len(start) || !utf8.ValidString(data)) {
		return false
	}
	if strings.HasPrefix(data, "%PDF-") {
		return false
	}
	if odd*5 <= len(start)*2 {
		return true
	}
	// Nearly every byte of Shift JIS, GBK or Windows-1251 may be invalid. Binary data has control characters too.
	hasWords := strings.ContainsAny(start, " \n") || strings.HasPrefix(MediaType(mimeType), "text/")
	return hasWords && controls*100 <= len(start)
}

// countOddBytes counts the bytes that are not UTF-8, and the control characters that text has no use for.
func countOddBytes(text string) (invalid, controls int) {
	for _, r := range text {
		switch {
		case r == utf8.RuneError:
			invalid++
		case r < ' ' && !strings.ContainsRune("\t\n\r\f\b\a\x1b", r):
			controls++
		}
	}
	return invalid, controls
}

// CountLines counts a last line that has no line break too.
func CountLines(text string) int {
	lines := strings.Count(text, "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		lines++
	}
	return lines
}
