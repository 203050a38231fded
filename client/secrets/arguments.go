package secrets

import "strings"

// keywordPairs are the two-letter parts of password, secret, token, key, Bearer, IDENTIFIED BY, requirepass and PASS
// that are rarest in other text. Find looks for a keyword only where it meets one.
var keywordPairs = []string{"sw", "SW", "cr", "CR", "ok", "OK", "ey", "EY", "Be", "BY", "ep", "PA"}

// afterKeyword finds a secret that follows its name as an argument does: --token X, #define API_KEY "X",
// getenv("API_KEY", "X"). In a sentence, an ordinary word follows the name, so the value must look random.
func (s *scanner) afterKeyword(inName int) Match {
	i := s.span(s.span(inName, len("Bearer"), isLetter), 1, isQuote)
	if i == len(s.text) || s.text[i] != ' ' && s.text[i] != ',' && s.text[i] != '(' {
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
	start := s.span(i+1, longestName, func(b byte) bool { return isBlank(b) || b == '|' || b == '?' })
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
	if !isRandom && (kind != password || !s.introducesPassword(name, i, value)) {
		return Match{}
	}
	value.quoted = true // its place shows that it is a literal
	if !value.isSecret(name, kind, s.syntax) {
		return Match{}
	}
	return value.match(kind)
}

// introducesPassword holds where a password that a person chose may follow the name, which ends at i.
func (s *scanner) introducesPassword(name string, i int, v value) bool {
	line := strings.TrimLeft(s.lineBefore(i), " \t")
	switch {
	case !v.quoted: // a line of a settings file, a Dockerfile or a .netrc
		isSetting := line == name || line == "ENV "+name || strings.HasPrefix(line, "machine ")
		return isSetting && v.endsLine && (s.syntax == settings && s.language != yamlFile || isUnlikeName(v.text))
	case s.text[i] == ' ': // SQL, #define, or env.PASSWORD || "X"
		return !some(name, isLower) || endsWithAny(line, "with password")
	case s.text[i] == '(':
		return strings.HasPrefix(name, "set") && isUnlikeName(v.text)
	}
	// getenv("PASSWORD", "X"), and not a list of names.
	beforeName := strings.TrimSuffix(strings.TrimRight(line, `"'\`), name)
	return !some(name, isLower) && some(v.text, isLower) && strings.HasSuffix(strings.TrimRight(beforeName, `"'\ `), "(")
}
