package secrets

import (
	"slices"
	"strings"
)

// Bounds on what is looked at around one separator.
const (
	longestName  = 64
	longestValue = 4096
)

// afterSeparator finds the secret that the ':' or '=' at i introduces.
func (s *scanner) afterSeparator(i int) Match {
	if strings.HasPrefix(s.text[i:], "://") {
		return s.urlPassword(i + 3)
	}
	name := s.nameBefore(i)
	kind := kindOfName(name)
	if kind == "" {
		return Match{}
	}
	start := i + 1
	switch s.text[i : i+2] {
	case "==", "::":
		return Match{}
	case ":=", "=>":
		start++
	}
	start = s.span(start, longestName, isBlank)
	value := s.valueAt(start)
	value.tight = start == i+1 && s.text[i] == '=' && isWord(s.text[i-1])
	if kind == authorization {
		return s.credentials(value.start)
	}
	if token := s.vendorToken(value.start); token.Kind != "" && token.End >= value.start+len(value.text) {
		return token
	}
	if !value.isSecret(name, kind, s.syntax) {
		return Match{}
	}
	return Match{value.start, value.start + len(value.text), kind}
}

// element finds the secret in <name>value</name>, given the first '>'.
func (s *scanner) element(i int) Match {
	name := s.nameBefore(i)
	kind := kindOfName(name)
	if kind == "" || kind == authorization || !strings.HasSuffix(s.text[:i-len(name)], "<") {
		return Match{}
	}
	end := s.span(i+1, longestValue, func(b byte) bool { return b != '<' && b != '\n' })
	if !strings.HasPrefix(s.text[end:], "</"+name) || !(value{text: s.text[i+1 : end], quoted: true}).isSecret(name, kind, s.syntax) {
		return Match{}
	}
	return Match{i + 1, end, kind}
}

// nameBefore returns the name in `name =`, `"name":` or `["name"] =`.
func (s *scanner) nameBefore(separator int) string {
	end, limit := separator, max(separator-2*longestName, 0)
	for end > limit && isBlank(s.text[end-1]) {
		end--
	}
	for end > limit && (isQuote(s.text[end-1]) || s.text[end-1] == ']' || s.text[end-1] == '\\') {
		end--
	}
	start := end
	for start > limit && isWord(s.text[start-1]) {
		start--
	}
	if name := s.text[start:end]; start > 1 && (name == "str" || name == "string" || name == "String") {
		return s.nameBeforeType(start)
	}
	return s.text[start:end]
}

// nameBeforeType returns the name in `name: string =` or `name string =`.
func (s *scanner) nameBeforeType(typeStart int) string {
	before := strings.TrimRight(s.text[max(typeStart-longestName, 0):typeStart], " :&")
	start := len(before)
	for start > 0 && isWord(before[start-1]) {
		start--
	}
	return before[start:]
}

// The kinds of secret that a name can announce.
const (
	password      = "password"
	secret        = "secret"
	token         = "token"
	authorization = "authorization"
)

// kindOfName judges a name by its last words, since tokenCount and password_file hold no secret.
func kindOfName(name string) string {
	name, last := cutLastWord(name)
	is := func(word string, choices ...string) bool {
		return slices.ContainsFunc(choices, func(choice string) bool {
			return len(word) >= len(choice) && strings.EqualFold(word[len(word)-len(choice):], choice)
		})
	}
	if len(last) < 3 {
		return ""
	}
	_, before := cutLastWord(name)
	switch {
	case is(last, "password", "passwd", "passphrase"), before != "" && len(last) <= 4 && is(last, "pass", "pwd"), last == "Pwd":
		return password
	case is(last, "secret", "apikey", "secretkey", "accesskey"),
		is(last, "key") && is(before, "api", "secret", "access", "private", "auth", "account", "signing", "encryption", "master", "license", "app"),
		is(last, "base") && is(before, "key"):
		return secret
	case is(last, "token") && !is(before, "page", "next", "continuation", "sync", "progress", "request", "key"),
		is(last, "credential", "credentials"), len(last) == 4 && is(last, "auth"):
		return token
	case is(last, authorization):
		return authorization
	}
	return ""
}

// cutLastWord splits a snake_case, kebab-case or camelCase name, less any number at its end.
func cutLastWord(name string) (rest, word string) {
	end := len(name)
	for end > 0 && !isLetter(name[end-1]) {
		end--
	}
	start := end
	for start > 0 && isLower(name[start-1]) {
		start--
	}
	for capitals := start == end; start > 0 && isUpper(name[start-1]); {
		if start--; !capitals {
			break
		}
	}
	return name[:start], name[start:end]
}

// valueAt reads a quoted string, or else a bare word.
func (s *scanner) valueAt(i int) value {
	opening := s.span(i, 2, func(b byte) bool { return b == '\\' }) // JSON inside a string
	if opening < len(s.text) && isQuote(s.text[opening]) {
		quote, start := s.text[i:opening+1], opening+1
		for end := start; end < min(start+longestValue, len(s.text)) && s.text[end] != '\n'; end++ {
			if strings.HasPrefix(s.text[end:], quote) {
				return value{start: start, text: s.text[start:end], quoted: true}
			}
			if s.text[end] == '\\' {
				end++
			}
		}
		return value{start: start}
	}
	if i < s.valueFrom {
		return value{start: i}
	}
	end := i
	for limit := min(i+longestValue, len(s.text)); end < limit && !s.endsBareValue(end); {
		end++
	}
	if end-i > longRun {
		s.valueFrom = end
	}
	next := s.span(end, longestName, isBlank)
	return value{start: i, text: s.text[i:end], endsLine: next == len(s.text) || strings.IndexByte("\r\n#", s.text[next]) >= 0}
}

// endsBareValue holds at a blank or a quote and, outside a settings file, at what parts one field from the next.
func (s *scanner) endsBareValue(i int) bool {
	switch b := s.text[i]; {
	case b <= ' ' || isQuote(b):
		return true
	case s.syntax == settings:
		return false
	case b == '&' || b == ';':
		next := s.span(i+1, longestName, isDotted)
		return next == i+1 || next < len(s.text) && strings.IndexByte("=; ", s.text[next]) >= 0 && isLetter(s.text[i+1])
	default:
		return b == '\\'
	}
}

// credentials finds what follows the scheme in an Authorization header.
func (s *scanner) credentials(i int) Match {
	schemeEnd := s.span(i, longestName, isLetter)
	scheme := strings.ToLower(s.text[i:schemeEnd])
	if scheme != "bearer" && scheme != "basic" && scheme != "token" {
		return Match{}
	}
	start := s.span(schemeEnd, longestName, isBlank)
	end := s.span(start, longestValue, isOpaque)
	if start == schemeEnd || end-start < 12 || !looksRandom(s.text[start:end]) {
		return Match{}
	}
	return Match{start, end, token}
}

// urlPassword finds the password in the authority that starts at i.
func (s *scanner) urlPassword(i int) Match {
	authority := s.text[i:s.span(i, longestValue, func(b byte) bool { return b > ' ' && !isQuote(b) && !strings.ContainsRune(`/\<>`, rune(b)) })]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return Match{}
	}
	user, word, _ := strings.Cut(authority[:at], ":")
	// In host:8080?to=a@b, what looks like a password is a port and a query.
	afterPort := strings.TrimLeft(word, "0123456789")
	isPort := afterPort != word && (strings.HasPrefix(afterPort, "?") || strings.HasPrefix(afterPort, "#"))
	if len(word) < 4 || isPort || strings.ContainsAny(user, "?#[") || isPlaceholder(word) {
		return Match{}
	}
	return Match{i + at - len(word), i + at, password}
}
