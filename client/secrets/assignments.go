package secrets

import "strings"

// Bounds on what is looked at around one separator.
const (
	longestName  = 64
	longestValue = 4096
)

// afterSeparator finds the secret that the ':' or '=' at i introduces.
func (s *scanner) afterSeparator(i int) Match {
	start := i + 1
	switch s.text[i : i+2] {
	case "==", "::":
		return Match{}
	case ":=", "=>":
		start++
	}
	name := s.nameBefore(i)
	if len(name) < 2 {
		return Match{}
	}
	start = s.span(start, longestName, isBlank)
	kind := kindOfName(name)
	if kind == "" && isGeneralName(name) && (s.syntax != code || isQuote(s.at(start))) {
		name, kind = s.nameFromElsewhere(name, i)
	}
	if oneOf(s.at(start), "[{\r\n") {
		s.addListed(name, i, start)
	}
	switch kind {
	case "":
		return s.afterPlainName(name, i)
	case authorization:
		return s.credentials(s.valueAt(s.pastOpening(start)).start)
	}
	value := s.assignedValue(i, start)
	if token := s.vendorToken(value.start); token.Kind != "" && token.End >= value.end() {
		return token
	}
	if !value.isSecret(name, kind, s.syntax) {
		return Match{}
	}
	return value.match(kind)
}

// assignedValue reads the value that starts at or below start, and notes how it stands beside its name.
func (s *scanner) assignedValue(separator, start int) value {
	if fallback, ok := s.fallbackOfVariable(separator, start); ok {
		return fallback
	}
	// In ["password:",1,"a"], the quote closes a string.
	if start == separator+1 && isQuote(s.at(start)) && oneOf(s.at(start+1), ",:)]}") {
		return value{start: start}
	}
	line := s.lineBefore(separator)
	key := strings.TrimRight(strings.TrimLeft(line, " \t-#;\"'"), " \t\"'")
	isKey := all(strings.TrimPrefix(key, "export "), isDotted)
	isInString := strings.Count(line, `"`)+strings.Count(line, "'") == 1
	start = s.pastOpening(start)
	v := s.valueAt(start)
	v.opensLine = all(line, isWord)
	v.unspaced = start == separator+1 && s.text[separator] == '=' && isWord(s.text[separator-1])
	switch {
	case v.quoted || v.text == "":
	case s.syntax == settings && isKey && !isInString:
		v.text, v.endsLine = s.restOfSetting(v), true
	case s.language == yamlFile && strings.ContainsAny(line, "[{"):
		if end := strings.IndexAny(v.text, ",]}"); end >= 0 {
			v.text, v.endsLine = v.text[:end], true
		}
	case s.syntax != code:
		v.dropPunctuation()
	}
	followsJSONName := s.at(separator-1) == '"' && s.at(separator-2) != '\\'
	followsTOMLName := s.language == tomlFile && (isKey || !v.unspaced)
	v.isNumber = !v.quoted && all(v.text, isDigit) && (followsJSONName || followsTOMLName)
	return v
}

// restOfSetting is a bare value that has its line to itself, and so may hold blanks, quotes and punctuation.
func (s *scanner) restOfSetting(v value) string {
	text := s.text[v.start:s.endOfLine(v.start, longestValue)]
	for _, after := range []string{" #", "\t#", " ;", " \\", " &&"} {
		text, _, _ = strings.Cut(text, after)
	}
	first, rest, _ := strings.Cut(text, " ")
	isCommand := v.unspaced && (s.language == yamlFile || !isPassPhrase(text))
	if isCommand || strings.ContainsAny(rest, "=:") || looksRandom(first) {
		text = first // another setting, or a command, follows
	}
	text = strings.TrimRight(text, " \t")
	if s.language == yamlFile && !strings.ContainsAny(text, "[{") {
		return strings.TrimRight(text, ",]}") // the end of a line in a flow collection
	}
	return text
}

// fallbackOfVariable reads the X of ${NAME:-X} or ${NAME:X}, whether the separator is its colon or comes before it.
func (s *scanner) fallbackOfVariable(separator, start int) (value, bool) {
	colon := separator
	if opening := s.span(start, 1, isQuote); strings.HasPrefix(s.text[opening:], "${") {
		colon = s.span(opening+2, longestName, isDotted)
	}
	if s.at(colon) != ':' || !strings.HasSuffix(s.text[:s.spanBack(colon, longestName, isDotted)], "${") {
		return value{}, false
	}
	start = s.span(colon+1, 1, func(b byte) bool { return b == '-' || b == '=' })
	end := s.span(start, longRun, func(b byte) bool { return b > ' ' && b != '}' && !isQuote(b) })
	if s.at(end) != '}' || oneOf(s.at(start), "?+$") {
		return value{start: start}, true
	}
	return value{start: start, text: s.text[start:end], quoted: true}, true
}

// afterPlainName finds the secrets whose name is not enough to tell.
func (s *scanner) afterPlainName(name string, i int) Match {
	before := s.text[:max(i-len(name), 0)]
	switch {
	case s.text[i] == '=' && isCredentialParameter(before, name):
		end := s.span(i+1, longestValue, func(b byte) bool { return isTokenByte(b) || b == '%' })
		if end-i > 20 && looksRandom(s.text[i+1:end]) {
			return matchOf(i+1, end, token)
		}
	case s.text[i] == ':' && strings.HasPrefix(s.text[i+1:], "AA") && len(name) >= 8 && isDigit(s.text[i-1]):
		if end := s.span(i+1, longestName, isWord); end-i-1 == 35 {
			return matchOf(i+1, end, "Telegram token")
		}
	case s.syntax == prose && strings.EqualFold(name, "login"):
		return s.afterUserAndSlash(i + 1)
	case name == "Private-Lines":
		return s.keyBody(s.span(i+1, longestName, func(b byte) bool { return isBlank(b) || isDigit(b) }))
	}
	return Match{}
}

// afterUserAndSlash finds the X of a note such as "Login: ann / X".
func (s *scanner) afterUserAndSlash(i int) Match {
	userEnd := s.span(s.span(i, longestName, isBlank), longestName, func(b byte) bool { return b > ' ' })
	if !strings.HasPrefix(s.text[userEnd:], " / ") {
		return Match{}
	}
	if word := s.commandWord(userEnd + len(" / ")); isUnlikeName(word.text) {
		return s.optionPassword(word)
	}
	return Match{}
}

// isCredentialParameter holds for a query's key or signature, and for a session's cookie.
func isCredentialParameter(before, name string) bool {
	switch name {
	case "key", "sig", "Signature", "X-Amz-Signature", "X-Goog-Signature":
		return strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&")
	case "sid", "session", "sessionid", "session_id", "JSESSIONID", "PHPSESSID":
		return true
	}
	return strings.HasSuffix(name, "_session") || strings.HasSuffix(name, "_SessionId")
}

// pastOpening skips what may stand between a separator and its value: Markdown's
// emphasis, the start of a YAML block, or a bracket and a line break before a string.
func (s *scanner) pastOpening(i int) int {
	if strings.HasPrefix(s.text[i:], "** ") {
		return i + 3
	}
	if s.language == yamlFile && (s.at(i) == '&' || strings.HasPrefix(s.text[i:], "!!")) { // an anchor or a type
		i = s.span(s.span(i+2, longestName, isWord), longestName, isBlank)
	}
	marked := s.span(i, 2, func(b byte) bool { return oneOf(b, "|>-(") })
	next := s.span(marked, 2*longestName, isSpace)
	if !strings.Contains(s.text[marked:next], "\n") || next == len(s.text) {
		return i
	}
	if marked > i && s.text[i] != '(' && s.syntax == settings {
		return next
	}
	// A string with a colon after it is the next name.
	below := s.valueAt(next)
	if below.quoted && s.at(below.end()+1) != ':' {
		return next
	}
	isIndented := len(s.lineBefore(next)) > indentOf(s.lineBefore(i))
	if s.language == yamlFile && isIndented && below.endsLine && !strings.HasSuffix(below.text, ":") {
		return next
	}
	return i
}

// credentials finds the value of an Authorization header, less its scheme.
func (s *scanner) credentials(i int) Match {
	start := i
	if schemeEnd := s.span(i, len("Negotiate"), isLetter); isBlank(s.at(schemeEnd)) {
		start = s.span(schemeEnd, longestName, isBlank)
	}
	end := s.span(start, longestValue, isTokenByte)
	if end-start < 12 || !looksRandom(s.text[start:end]) {
		return Match{}
	}
	return matchOf(start, end, token)
}
