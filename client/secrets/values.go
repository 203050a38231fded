package secrets

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// value is what stands after a name that suggests a secret.
type value struct {
	start            int
	text             string
	quoted, endsLine bool
	// opensLine is set if nothing comes before the name.
	opensLine bool
	// unspaced is set for name=value, as in a shell, a query or a connection string.
	unspaced bool
	// isNumber is set for a number in JSON or TOML, whose mask needs quotes.
	isNumber bool
}

func (v value) end() int { return v.start + len(v.text) }

func (v value) match(kind string) Match {
	match := matchOf(v.start, v.end(), kind)
	if v.isNumber {
		match.style = inQuotes
	}
	return match
}

// dropPunctuation leaves out the comma or bracket after a bare value. A variable may stand so too.
func (v *value) dropPunctuation() {
	word := strings.TrimRight(v.text, ",)]}")
	if word != v.text && (v.unspaced || looksRandom(word) || all(word, isDigit)) {
		v.text, v.endsLine = word, true
	}
}

// valueAt reads a quoted string, or else a bare word.
func (s *scanner) valueAt(i int) value {
	if rest := s.text[i:]; len(rest) > 1 && isQuote(rest[1]) && strings.IndexByte("bruL@", rest[0]) >= 0 {
		i++ // b"...", r'...'
	}
	if rest := s.text[i:]; strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''") {
		i += 2
	}
	if curly, ok := s.curlyQuotedAt(i); ok {
		return curly
	}
	opening := s.span(i, 2, func(b byte) bool { return b == '\\' }) // JSON inside a string
	if opening < len(s.text) && isQuote(s.text[opening]) {
		quote, start := s.text[i:opening+1], opening+1
		for end := start; end < min(start+longestValue, len(s.text)) && s.text[end] != '\n'; end++ {
			if s.language == yamlFile && quote == "'" && strings.HasPrefix(s.text[end:], "''") {
				end++
				continue
			}
			if strings.HasPrefix(s.text[end:], quote) {
				return value{start: start, text: s.text[start:end], quoted: true}
			}
			if s.text[end] == '\\' && (s.language != yamlFile || quote != "'") {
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
	endsLine := next == len(s.text) || strings.IndexByte("\r\n#", s.text[next]) >= 0
	return value{start: i, text: s.text[i:end], endsLine: endsLine}
}

// curlyQuotes are what a word processor makes of straight ones.
const curlyQuotes = "“”‘’„‚«»"

func (s *scanner) curlyQuotedAt(i int) (value, bool) {
	if s.at(i) < utf8.RuneSelf {
		return value{}, false
	}
	quote, size := utf8.DecodeRuneInString(s.text[i:])
	if !strings.ContainsRune(curlyQuotes, quote) {
		return value{}, false
	}
	line := s.text[i+size : s.endOfLine(i+size, longRun)]
	end := strings.IndexAny(line, curlyQuotes)
	text := strings.TrimSpace(line[:max(end, 0)]) // French has blanks inside its quotes
	return value{start: i + size + strings.Index(line, text), text: text, quoted: true}, end >= 0
}

// endsBareValue holds at a blank, a quote, a closing tag, and what separates two fields.
func (s *scanner) endsBareValue(i int) bool {
	switch b := s.text[i]; {
	case b <= ' ' || isQuote(b):
		return true
	case b == '<':
		return s.at(i+1) == '/'
	case b == ']':
		return strings.HasPrefix(s.text[i:], "]]>")
	case b == '#':
		return s.language == tomlFile && isDigit(s.at(i-1))
	case b == ',':
		next := s.span(i+1, longestName, isDotted)
		return s.language == csvFile || next > i+2 && s.at(next) == '='
	case b == '&' || b == ';':
		next := s.span(i+1, longestName, isDotted)
		return next == i+1 || next < len(s.text) && strings.IndexByte("=; ", s.text[next]) >= 0 && isLetter(s.text[i+1])
	default:
		return b == '\\'
	}
}

func (v value) isSecret(name, kind string, syntax syntax) bool {
	if len(v.text) < 6 || isPlaceholder(v.text) || isLocation(v.text) || isVersion(v.text) {
		return false
	}
	if !v.quoted && !v.isLiteral(name, syntax) {
		return false
	}
	if strings.ContainsAny(v.text, " \t") {
		return kind == password && isPassPhrase(v.text)
	}
	switch kind {
	case password:
		isLabel := namesSecret(v.text) || slices.Contains(translations, strings.ToLower(v.text))
		return some(v.text, isAlphanumeric) && (some(v.text, isDigit) || !isLabel)
	case secret:
		isMixed := some(v.text, isDigit) && some(v.text, isLetter) && !isIdentifier(v.text)
		return len(v.text) >= 8 && (isMixed || looksRandom(v.text))
	}
	return len(v.text) >= 16 && looksRandom(v.text)
}

// isPassPhrase tells a password with spaces from a label, and from the code between two string literals.
func isPassPhrase(text string) bool {
	isPlain := func(b byte) bool { return isLower(b) || isDigit(b) || b == ' ' }
	if text == "" {
		return false
	}
	isWordList := isLower(text[0]) && strings.Count(text, " ") >= 3 && all(text, isPlain)
	return !namesSecret(text) && (isWordList || isLetter(text[0]) && hasDigitInWord(text))
}

// isLiteral tells a bare value from a variable, a call, a type or the next word of a sentence.
func (v value) isLiteral(name string, syntax syntax) bool {
	if v.isNumber {
		return true
	}
	if syntax == settings {
		return (v.endsLine || v.unspaced || looksRandom(v.text)) && !oneOf(v.text[0], "*&![{")
	}
	if strings.ContainsAny(v.text, "()[]{}<>,") || !isBase64(v.text[0]) {
		return false
	}
	if strings.Contains(v.text, ".") && all(v.text, isDotted) && !looksRandom(v.text) {
		return false
	}
	if v.unspaced && (!some(name, isLower) || syntax == prose && v.opensLine && v.endsLine) {
		return true
	}
	return isUnlikeName(v.text) && (v.unspaced || syntax == prose && (v.endsLine || looksRandom(v.text)))
}

// isUnlikeName holds for what is neither a plain word nor a usual variable.
func isUnlikeName(text string) bool {
	return some(text, isDigit) || strings.ContainsAny(text, "@#$%^") || strings.HasSuffix(text, "!") ||
		looksRandom(text)
}

// hasDigitInWord holds for "w0rd", and not for "at least 8 letters".
func hasDigitInWord(text string) bool {
	for i := 1; i+1 < len(text); i++ {
		if isLetter(text[i-1]) && isDigit(text[i]) && isLetter(text[i+1]) {
			return true
		}
	}
	return false
}

// translations are what a file of translated labels gives for "password".
var translations = []string{
	"contraseña", "kennwort", "wachtwoord", "lösenord", "adgangskode", "passord", "salasana", "hasło", "jelszó",
	"şifre", "parola", "palavra-passe",
}

// isIdentifier holds for the name of a key rather than a key: "tls-cert-2024", "signingKey256".
func isIdentifier(text string) bool {
	isLowerCaseName := strings.ContainsAny(text, "-.") && !some(text, isUpper)
	return all(text, isDotted) && (isLowerCaseName || strings.Contains(text, "Key"))
}

// namesSecret holds for labels and keys: "current-password", "DB_PASSWORD", "Passwort".
func namesSecret(text string) bool {
	return strings.Contains(strings.ToLower(text), "passw") && all(text, func(b byte) bool {
		return isDotted(b) || b == ' ' || b == ':'
	})
}

// isVersion holds for what a package.json gives a dependency such as "reset-password".
func isVersion(text string) bool {
	return strings.Count(text, ".") >= 2 && strings.Trim(text, "^~>=v.0123456789") == ""
}

// isLocation holds for a path or address that says where a secret is kept.
func isLocation(text string) bool {
	return strings.Contains(text, "://") || strings.HasPrefix(text, "./") || strings.HasPrefix(text, "~/") ||
		strings.HasPrefix(text, "arn:") ||
		text[0] == '/' && strings.Count(text, "/") > 1 && !looksRandom(text)
}

// isFiller holds for text that is mostly one character, as in xxxxxxxx.
func isFiller(text string) bool {
	repeats := 0
	for i := 1; i < len(text); i++ {
		if text[i] == text[i-1] {
			repeats++
		}
	}
	return repeats*3 >= len(text)*2
}

var placeholderWords = []string{
	"password", "passwd", "pass", "pword", "secret", "token", "string", "required", "optional", "hidden", "masked",
	"undefined", "changeme", "default", "boolean",
}

// isPlaceholder holds for a variable, a template's slot, or what documentation puts in a secret's place.
func isPlaceholder(text string) bool {
	switch first, last := text[0], text[len(text)-1]; {
	case oneOf(first, "<{[") && (strings.ContainsAny(text, ">}]") || !looksRandom(text)):
		return true
	case strings.HasPrefix(text, wordMaskPrefix), strings.HasPrefix(text, "$("), strings.HasPrefix(text, "ENC["):
		return true
	case first == '%' && (last == '%' || len(text) < 4 || text[1] == '('):
		return true
	case first == last && (first == '+' || first == '.'): // the code in "password="+p+"&"
		return true
	case first == '$' && len(text) > 1 && !isDigit(text[1]) && all(text[1:], isDotted) && !looksRandom(text):
		return true
	}
	lower := strings.ToLower(text)
	contains := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(lower, part) })
	}
	isExpanded := contains("${", "{{", "#{") || contains("$(") && (len(text) < 32 || !looksRandom(text))
	return isFiller(text) || slices.Contains(placeholderWords, lower) || text == "p@ssword" ||
		isExpanded || contains(`\u`, "...", "…") ||
		contains("your", "example", "placeholder", "redacted", "dummy", "replace", "xxxx", "****", "%s", "%v") &&
			!looksRandom(text)
}
