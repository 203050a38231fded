package secrets

import "strings"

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
	if strings.EqualFold(name, "value") {
		name = s.nameOfPair(i)
	}
	kind := kindOfName(name)
	if kind == "" {
		return s.afterPlainName(name, i)
	}
	start := i + 1
	switch s.text[i : i+2] {
	case "==", "::":
		return Match{}
	case ":=", "=>":
		start++
	}
	start = s.span(start, longestName, isBlank)
	value := s.valueAt(s.pastOpening(start))
	value.opensLine = i == len(name) || i > len(name) && s.text[i-len(name)-1] == '\n'
	value.unspaced = start == i+1 && s.text[i] == '=' && isWord(s.text[i-1])
	if kind == authorization {
		return s.credentials(value.start)
	}
	if token := s.vendorToken(value.start); token.Kind != "" && token.End >= value.end() {
		return token
	}
	if !value.isSecret(name, kind, s.syntax) {
		return Match{}
	}
	return Match{value.start, value.end(), kind}
}

// afterPlainName finds the secrets whose name is not enough to tell.
func (s *scanner) afterPlainName(name string, i int) Match {
	before := s.text[:max(i-len(name), 0)]
	switch {
	case s.text[i] == '=' && isCredentialParameter(before, name):
		end := s.span(i+1, longestValue, func(b byte) bool { return isTokenByte(b) || b == '%' })
		if end-i > 20 && looksRandom(s.text[i+1:end]) {
			return Match{i + 1, end, token}
		}
	case s.text[i] == ':' && strings.HasPrefix(s.text[i+1:], "AA") && len(name) >= 8 && isDigit(s.text[i-1]):
		if end := s.span(i+1, longestName, isWord); end-i-1 == 35 {
			return Match{i + 1, end, "Telegram token"}
		}
	case name == "Private-Lines":
		return s.keyBody(s.span(i+1, longestName, func(b byte) bool { return isBlank(b) || isDigit(b) }))
	case s.text[i] == ':' && s.text[i+1] > ' ' && s.followsUserFlag(i):
		return s.commandPassword(i + 1)
	}
	return Match{}
}

// isCredentialParameter holds for a query's key or signature, and for a session's cookie.
func isCredentialParameter(before, name string) bool {
	switch name {
	case "key", "sig", "Signature", "X-Amz-Signature", "X-Goog-Signature":
		return strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&")
	case "session", "sessionid", "JSESSIONID", "PHPSESSID":
		return true
	}
	return false
}

// pastOpening skips what may stand between a separator and its value: Markdown's
// emphasis, the start of a YAML block, or a bracket and a line break before a string.
func (s *scanner) pastOpening(i int) int {
	if strings.HasPrefix(s.text[i:], "** ") {
		return i + 3
	}
	marked := s.span(i, 2, func(b byte) bool { return strings.IndexByte("|>-(", b) >= 0 })
	next := s.span(marked, 2*longestName, isSpace)
	if !strings.Contains(s.text[marked:next], "\n") || next == len(s.text) {
		return i
	}
	if marked > i && s.text[i] != '(' && s.syntax == settings {
		return next
	}
	// A string with a colon after it is the next name.
	if below := s.valueAt(next); below.quoted && !strings.HasPrefix(s.text[below.end()+1:], ":") {
		return next
	}
	return i
}

// element finds the secret in <name>value</name>, given the first '>'.
func (s *scanner) element(i int) Match {
	name := s.nameBefore(i)
	kind := kindOfName(name)
	if kind == "" || kind == authorization || !strings.HasSuffix(s.text[:i-len(name)], "<") {
		return Match{}
	}
	end := s.span(i+1, longestValue, func(b byte) bool { return b != '<' && b != '\n' })
	inside := value{text: s.text[i+1 : end], quoted: true}
	if !strings.HasPrefix(s.text[end:], "</"+name) || !inside.isSecret(name, kind, s.syntax) {
		return Match{}
	}
	return Match{i + 1, end, kind}
}

// credentials finds what follows the scheme in an Authorization header.
func (s *scanner) credentials(i int) Match {
	schemeEnd := s.span(i, longestName, isLetter)
	scheme := strings.ToLower(s.text[i:schemeEnd])
	if scheme != "bearer" && scheme != "basic" && scheme != "token" {
		return Match{}
	}
	start := s.span(schemeEnd, longestName, isBlank)
	end := s.span(start, longestValue, isTokenByte)
	if start == schemeEnd || end-start < 12 || !looksRandom(s.text[start:end]) {
		return Match{}
	}
	return Match{start, end, token}
}

// urlPassword finds the password in the authority that starts at i.
func (s *scanner) urlPassword(i int) Match {
	inAuthority := func(b byte) bool { return b > ' ' && !isQuote(b) && !strings.ContainsRune(`/\<>`, rune(b)) }
	authority := s.text[i:s.span(i, longestValue, inAuthority)]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return Match{}
	}
	user, word, hasPassword := strings.Cut(authority[:at], ":")
	if !hasPassword && len(user) >= 20 && all(user, isWord) && looksRandom(user) {
		return Match{i, i + at, token}
	}
	// In host:8080?to=a@b, what looks like a password is a port and a query.
	afterPort := strings.TrimLeft(word, "0123456789")
	isPort := afterPort != word && (strings.HasPrefix(afterPort, "?") || strings.HasPrefix(afterPort, "#"))
	if len(word) < 4 || isPort || strings.ContainsAny(user, "?#[") || isPlaceholder(word) {
		return Match{}
	}
	return Match{i + at - len(word), i + at, password}
}
