package content

import (
	"context"
	"strings"
)

// startsComment reports whether a "//" or "/*" comment starts at an offset.
func startsComment(text string, at int) bool {
	return text[at] == '/' && at+1 < len(text) && (text[at+1] == '/' || text[at+1] == '*')
}

// commentEnd returns where the comment at start ends. A line comment's line end is not part of it.
func commentEnd(text string, start int) int {
	if text[start+1] == '/' {
		line, _, _ := strings.Cut(text[start:], "\n")
		return start + len(strings.TrimRight(line, " \t\r"))
	}
	if length := strings.Index(text[start+2:], "*/"); length >= 0 {
		return start + length + len("/**/")
	}
	return len(text)
}

// BlankJSONComments returns text with spaces in place of its comments. Offsets and line ends stay as they were.
func BlankJSONComments(text string) string { return blankJSON(text, false) }

// CheckJSONWithComments is CheckJSON that allows comments and trailing commas, as in tsconfig.json. It reports
// whether the document is valid without that.
func CheckJSONWithComments(ctx context.Context, text string) (values int, isStrict bool, err error) {
	values, err = CheckJSON(ctx, text)
	if err == nil || ctx.Err() != nil {
		return values, true, err
	}
	values, err = CheckJSON(ctx, StandardJSON(text))
	return values, false, err
}

// StandardJSON returns text with spaces in place of its comments and trailing commas.
func StandardJSON(text string) string { return blankJSON(text, true) }

func blankJSON(text string, trailingCommas bool) string {
	blanked := []byte(text)
	// last is the offset of the last token that is not a comment, and afterValue says what came before that.
	last, afterValue := -1, false
	for at, end := 0, 0; at < len(text); at = end {
		end = JSONTokenEnd(text, at)
		switch b := text[at]; {
		case isJSONSpace(b):
		case startsComment(text, at):
			if text[at+1] == '*' && !strings.HasSuffix(text[at+2:end], "*/") {
				return string(blanked) // a comment that is not closed stays, to be reported
			}
			for i := at; i < end; i++ {
				if text[i] != '\n' {
					blanked[i] = ' '
				}
			}
		default:
			if trailingCommas && (b == '}' || b == ']') && afterValue && text[last] == ',' {
				blanked[last] = ' '
			}
			last, afterValue = at, last >= 0 && strings.IndexByte("[{,:", text[last]) < 0
		}
	}
	return string(blanked)
}
