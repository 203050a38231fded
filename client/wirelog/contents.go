package wirelog

import (
	"encoding/base64"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/secrets"
)

// maskContents masks the resources in the start of a message as a context would: decoded, and as the kind of file
// that they are. The message may be cut anywhere. uri is the resource that was asked for, or "".
func maskContents(message, uri string) string {
	if uri == "" {
		for start, end := range valuesOf(message, `"uri"`) {
			uri = message[start:end]
			break
		}
	}
	if uri == "" {
		return message
	}
	message = replaceValues(message, `"text"`, func(text string) string {
		masked, _ := secrets.MaskFile(uri, text)
		return masked
	})
	return replaceValues(message, `"blob"`, func(blob string) string {
		data, _ := base64.StdEncoding.DecodeString(blob) // It gives all that comes before a cut.
		// Secrets are ASCII, which is the same in every encoding once its zero bytes are gone.
		text := strings.ToValidUTF8(strings.ReplaceAll(string(data), "\x00", ""), "")
		for match := range secrets.Find(uri, text) {
			return "[masked base64 with a secret: " + match.Kind + "]"
		}
		return blob
	})
}

// replaceValues changes the strings that a quoted name has. What is not changed keeps its spelling.
func replaceValues(message, name string, change func(string) string) string {
	var out strings.Builder
	done := 0
	for start, end := range valuesOf(message, name) {
		// A broken escape gives an error, and the text before it.
		decoded, _ := jsontext.AppendUnquote(nil, `"`+message[start:end]+`"`)
		if changed := change(string(decoded)); changed != string(decoded) {
			quoted, _ := jsontext.AppendQuote(nil, changed) // invalid UTF-8 is replaced
			out.WriteString(message[done:start])
			out.Write(quoted[1 : len(quoted)-1])
			done = end
		}
	}
	if done == 0 {
		return message
	}
	return out.String() + message[done:]
}

// valuesOf yields the bounds, inside their quotes, of the strings that a quoted name has.
func valuesOf(message, name string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for rest := message; rest != ""; {
			_, rest, _ = strings.Cut(rest, name)
			value, isMember := strings.CutPrefix(strings.TrimLeft(rest, " \t\r\n"), ":")
			value, isString := strings.CutPrefix(strings.TrimLeft(value, " \t\r\n"), `"`)
			if !isMember || !isString {
				continue
			}
			length := 0
			for ; length < len(value) && value[length] != '"'; length++ {
				if value[length] == '\\' {
					length++
				}
			}
			length = min(length, len(value))
			start := len(message) - len(value)
			if !yield(start, start+length) {
				return
			}
			rest = value[length:]
		}
	}
}
