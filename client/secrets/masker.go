package secrets

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// shortestKnown keeps words such as "true" from being masked wherever they occur.
const shortestKnown = 6

var secretWords = []string{"auth", "key", "token", "secret", "pass", "pwd", "credential", "cookie", "sig"}

// Setting is something that a server is given, such as a header, a variable or a flag. Name may be empty.
type Setting struct{ Name, Value string }

// Masker masks all that Masked does, and also the secrets among a server's settings, which servers like to repeat
// in their errors and logs. The zero value knows no settings.
type Masker struct{ known *strings.Replacer }

// NewMasker takes for secret the values of settings with names such as "token", and the passwords in URLs.
func NewMasker(settings []Setting) Masker {
	var values []string
	for _, setting := range settings {
		name, value := strings.ToLower(setting.Name), setting.Value
		if slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(name, word) }) {
			afterScheme := value[strings.LastIndexByte(value, ' ')+1:]
			values = append(values, value, afterScheme, url.QueryEscape(value))
		}
		if address, err := url.Parse(value); err == nil {
			password, _ := address.User.Password()
			values = append(values, password)
		}
	}
	// The longest go first, so that one which holds another is masked whole.
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, value := range values {
		if len(value) >= shortestKnown {
			pairs = append(pairs, value, "[hidden]")
		}
	}
	return Masker{strings.NewReplacer(pairs...)}
}

// Mask returns text without its secrets.
func (m Masker) Mask(text string) string {
	if m.known != nil {
		text = m.known.Replace(text)
	}
	return Masked(text)
}
