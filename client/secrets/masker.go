package secrets

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// shortestKnown keeps words such as "true" from being masked wherever they occur.
const shortestKnown = 6

// Setting is something that a server is given, such as a header, a variable or a flag. Name may be empty.
type Setting struct{ Name, Value string }

// Masker makes a server's text fit for a log or an error. It masks all that Masked does, and also the secrets that it
// was told of, which servers like to repeat. It finds both inside escaped JSON too. The zero value was told of none.
type Masker struct{ known *strings.Replacer }

// NewMasker takes for secret the value of each setting with a secret name, and the passwords in URLs.
func NewMasker(settings []Setting) Masker {
	var values []string
	for _, setting := range settings {
		value := setting.Value
		if IsSecretName(setting.Name) {
			afterScheme := value[strings.LastIndexByte(value, ' ')+1:] // as in "Bearer TOKEN"
			values = append(values, value, afterScheme)
		}
		if address, err := url.Parse(value); err == nil {
			password, _ := address.User.Password()
			values = append(values, password)
		}
	}
	return MaskerOf(slices.DeleteFunc(values, func(value string) bool {
		return len(url.QueryEscape(value)) < shortestKnown // in its longest spelling
	})...)
}

// MaskerOf takes each value for a secret, however short it is.
func MaskerOf(values ...string) Masker {
	var spellings []string
	for _, value := range values {
		if value != "" {
			spellings = append(spellings, value, url.QueryEscape(value))
		}
	}
	if spellings == nil {
		return Masker{}
	}
	// The longest go first, so that one which holds another is masked whole.
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, spelling := range spellings {
		pairs = append(pairs, spelling, "[hidden]")
	}
	return Masker{strings.NewReplacer(pairs...)}
}

// HideKnown hides only the secrets that the masker was told of. Unlike Mask, it is fit for content.
func (m Masker) HideKnown(text string) string {
	if m.known == nil {
		return text
	}
	return maskEscaped(m.known.Replace(text), m.known.Replace, deepestEscaping)
}

// Mask returns text without its secrets.
func (m Masker) Mask(text string) string {
	return maskEscaped(Masked(m.HideKnown(text)), maskedAsAnyFile, deepestEscaping)
}

// maskedAsAnyFile masks all that a context would, whichever kind of file the text came from.
func maskedAsAnyFile(text string) string { return maskedAs(format{syntax: settings}, Masked(text)) }

// deepestEscaping allows for a JSON file, in a tool's JSON result, in a JSON message.
const deepestEscaping = 3

// maskEscaped undoes the JSON escapes in text, applies mask, and escapes again what that changed. It takes each run
// between quotes alone, so the text need not be whole or valid JSON.
func maskEscaped(text string, mask func(string) string, depth int) string {
	if depth == 0 || !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	done := 0
	for start := 0; start < len(text); {
		end, hasEscape := endOfString(text, start)
		if hasEscape {
			// A broken escape gives an error, and the text before it.
			decoded, err := jsontext.AppendUnquote(nil, `"`+text[start:end]+`"`)
			plain := string(decoded)
			if masked := maskEscaped(mask(plain), mask, depth-1); masked != plain {
				if err != nil {
					masked += "…"
				}
				quoted, _ := jsontext.AppendQuote(nil, masked) // invalid UTF-8 is replaced
				out.WriteString(text[done:start])
				out.Write(quoted[1 : len(quoted)-1])
				done = end
			}
		}
		start = end + 1
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// endOfString finds the first byte from start on that could not be inside a JSON string.
func endOfString(text string, start int) (end int, hasEscape bool) {
	for end = start; end < len(text) && text[end] != '"' && text[end] >= ' '; end++ {
		if text[end] == '\\' {
			hasEscape = true
			end++
		}
	}
	return min(end, len(text)), hasEscape
}

// MaskerOfEnvironment knows the secrets among KEY=VALUE pairs. It goes by the standard for content, because most of
// an environment is meant for other programs, and a name such as DESKTOP_SESSION is not enough.
func MaskerOfEnvironment(variables []string) Masker {
	var values []string
	for _, variable := range variables {
		for _, match := range find(format{syntax: settings}, variable) {
			if match.End-match.Start >= shortestKnown {
				values = append(values, variable[match.Start:match.End])
			}
		}
	}
	return MaskerOf(values...)
}
