package secrets

import "strings"

// urlPassword finds the password in the URL whose scheme ends at the colon.
func (s *scanner) urlPassword(colon int) Match {
	i := colon + len("://")
	if s.at(colon+2) != '/' {
		return Match{}
	}
	inAuthority := func(b byte) bool { return b > ' ' && !isQuote(b) && !oneOf(b, `/\<>`) }
	authority := s.text[i:s.span(i, longestValue, inAuthority)]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return Match{}
	}
	user, word, hasPassword := strings.Cut(authority[:at], ":")
	if !hasPassword && len(user) >= 20 && all(user, isWord) && looksRandom(user) {
		return matchOf(i, i+at, token)
	}
	// In host:8080?to=a@b, what looks like a password is a port and a query.
	afterPort := strings.TrimLeft(word, "0123456789")
	isPort := afterPort != word && (strings.HasPrefix(afterPort, "?") || strings.HasPrefix(afterPort, "#"))
	if len(word) < 4 || isPort || strings.ContainsAny(user, "?#[") || isPlaceholder(word) {
		return Match{}
	}
	return matchOf(i+at-len(word), i+at, password)
}

// loginBeforeHost finds the password in a connection string that has no scheme, given its '@':
// user:X@tcp(db)/shop, user:X@db:5432, and Oracle's user/X@db.
func (s *scanner) loginBeforeHost(at int) Match {
	start := s.spanBack(at, longestName*2, func(b byte) bool { return b > ' ' && !isQuote(b) && !oneOf(b, `:/\<>`) })
	if at-start < 4 || !oneOf(s.at(start-1), ":/") {
		return Match{}
	}
	userStart := s.spanBack(start-1, longestName, isDotted)
	before := s.at(userStart - 1)
	if !isLetter(s.text[userStart]) || !isSpace(before) && !isQuote(before) && !oneOf(before, "=:>,([") {
		return Match{}
	}
	hostEnd := s.span(at+1, longestName, isDotted)
	user, word, host := s.text[userStart:start-1], s.text[start:at], s.text[at+1:hostEnd]
	isLogin := false
	switch after := s.at(hostEnd); {
	case s.at(start-1) == '/':
		isLogin = strings.HasSuffix(s.text[:userStart], ":thin:") || s.runs(userStart, "sqlplus", "expdp", "impdp")
	case host == "sha256" || host == "sha512" || user == "mailto" || user == "npm" || user == "sip":
	case after == '(':
		isLogin = host == "" || host == "tcp" || host == "unix" || host == "cloudsql"
	case after == ':' && isDigit(s.at(hostEnd+1)), host == "" && after == '/':
		isLogin = isUnlikeName(word)
	default: // It may be a label and an e-mail address.
		isLogin = isLower(s.at(at+1)) && len(word) >= 8 && looksRandom(word) && !strings.ContainsAny(word, ".,;=(")
	}
	if !isLogin || isPlaceholder(word) || !some(word, isLower) {
		return Match{}
	}
	return matchOf(start, at, password)
}
