package secrets

import "strings"

// keywordPairs are the two-letter parts of password, secret, token, key, Bearer, IDENTIFIED BY, requirepass and PASS
// that are rarest in other text. Find looks for a keyword only where it meets one.
var keywordPairs = []string{"sw", "SW", "cr", "CR", "ok", "OK", "ey", "EY", "Be", "BY", "ep", "PA"}

// afterKeyword finds a secret that follows its name as an argument does: --token X, #define API_KEY "X",
// getenv("API_KEY", "X"). In a sentence, an ordinary word follows the name, so the value must look random.
func (s *scanner) afterKeyword(inName int) Match {
	i := s.span(s.span(inName, len("Bearer"), isLetter), 1, isQuote)
	if !oneOf(s.at(i), " ,()]") {
		return Match{}
	}
	name := s.nameBefore(i)
	kind := kindOfName(name)
	switch {
	case name == "Bearer":
		kind = token
	case strings.HasSuffix(s.textBefore(i), "IDENTIFIED BY"):
		kind = password
	case kind == "" || kind == authorization:
		return Match{}
	}
	start, link := s.pastLink(i + 1)
	if oneOf(s.text[i], ")]") && (link == "" || link == "is ") {
		return Match{}
	}
	value := s.valueAt(start)
	mayBeBare := s.text[i] == ' ' && (s.syntax != code || name == "Bearer")
	isBareWord := all(value.text, isTokenByte) || kind == password && !strings.ContainsAny(value.text, "()[]{}<>,")
	if strings.Contains(value.text, `\`) || !value.quoted && (!mayBeBare || !isBareWord) {
		return Match{}
	}
	if token := s.vendorToken(value.start); token.Kind != "" {
		return token
	}
	isRandom := looksRandom(value.text) && !isIdentifier(value.text) && (kind == password || len(value.text) >= 16)
	if !isRandom && (kind != password || !s.introducesPassword(name, link, i, value)) {
		return Match{}
	}
	value.quoted = true // its place shows that it is a literal
	if !value.isSecret(name, kind, s.syntax) {
		return Match{}
	}
	return value.match(kind)
}

// links may stand between a name and its value: in a table, before a default, or in a sentence.
var links = []string{"|| ", "| ", "?? ", "?: ", "or ", "{ ", "is "}

func (s *scanner) pastLink(i int) (start int, link string) {
	i = s.span(i, longestName, isBlank)
	for _, link := range links {
		if strings.HasPrefix(s.text[i:], link) {
			return s.span(i+len(link), longestName, isBlank), link
		}
	}
	return i, ""
}

// introducesPassword holds where a password that a person chose may follow the name, which ends at i.
func (s *scanner) introducesPassword(name, link string, i int, v value) bool {
	line := strings.TrimLeft(s.lineBefore(i), " \t")
	switch {
	case link == "is ":
		return isUnlikeName(v.text) && some(v.text, isLetter) && some(v.text, isDigit) && !isIdentifier(v.text)
	case !v.quoted: // a line of a settings file, a Dockerfile or a .netrc
		isSetting := line == name || line == "ENV "+name || strings.HasPrefix(line, "machine ")
		return isSetting && v.endsLine && (s.syntax == settings && s.language != yamlFile || isUnlikeName(v.text))
	case s.text[i] == ' ' || link != "": // SQL, #define, Gradle, or env.PASSWORD || "X"
		return !some(name, isLower) || line == name && link == "" || endsWithAny(line, "with password")
	case s.text[i] == '(':
		return strings.HasPrefix(name, "set") && isUnlikeName(v.text)
	}
	// getenv("PASSWORD", "X"), and not a list of names.
	nameStart := s.spanBack(i, 2*longestName, func(b byte) bool { return isDotted(b) || oneOf(b, `"'\ `) })
	isFirstArgument := isQuote(s.at(i-1)) && s.at(nameStart-1) == '('
	return isFirstArgument && some(v.text, isLower) && (!some(name, isLower) || isUnlikeName(v.text))
}
