package secrets

import "strings"

// keywordPairs are the two-letter parts of password, secret, token, key, Bearer and IDENTIFIED BY that are rarest
// in other text. Find looks for a keyword only where it meets one.
var keywordPairs = []string{"sw", "SW", "cr", "CR", "ok", "OK", "ey", "EY", "Be", "BY"}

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
	start := s.span(i+1, longestName, func(b byte) bool { return isBlank(b) || b == '|' })
	value := s.valueAt(start)
	mayBeBare := s.text[i] == ' ' && (s.syntax != code || name == "Bearer")
	if strings.Contains(value.text, `\`) || !value.quoted && (!mayBeBare || !all(value.text, isTokenByte)) {
		return Match{}
	}
	if token := s.vendorToken(value.start); token.Kind != "" {
		return token
	}
	tooShort := kind != password && len(value.text) < 16
	if tooShort || !looksRandom(value.text) || isIdentifier(value.text) || !value.isSecret(name, kind, prose) {
		return Match{}
	}
	return Match{value.start, value.end(), kind}
}

// runs reports whether a program is named before i, on the same line or one that it continues.
func (s *scanner) runs(program string, i int) bool {
	before := strings.ReplaceAll(s.textBefore(i), "\\\n", "")
	return strings.Contains(before[strings.LastIndexByte(before, '\n')+1:], program)
}

// followsUserFlag holds at the colon of curl -u user:password.
func (s *scanner) followsUserFlag(colon int) bool {
	before := s.textBefore(colon)
	flag := before[:max(strings.LastIndexByte(before, ' '), 0)]
	return (strings.HasSuffix(flag, " -u") || strings.HasSuffix(flag, " --user")) && s.runs("curl ", colon)
}

// mysqlPassword finds what is joined to the -p at i.
func (s *scanner) mysqlPassword(i int) Match {
	if i+2 == len(s.text) || !s.runs("mysql", i) {
		return Match{}
	}
	return s.commandPassword(i + 2)
}

func (s *scanner) commandPassword(i int) Match {
	value := s.valueAt(i)
	if len(value.text) < 6 || isPlaceholder(value.text) || !some(value.text, isLetter) {
		return Match{}
	}
	return Match{value.start, value.end(), password}
}
