package secrets

import (
	"slices"
	"strings"
)

// furthestParent bounds the search for a name on an earlier line.
const furthestParent = 400

// isGeneralName holds for a name that leaves it to its neighbour or its parent to say what the value is.
func isGeneralName(name string) bool {
	switch name {
	case "key", "Key", "pass", "pwd":
		return true
	}
	return IsValueOfPair(name)
}

// valuesOfPairs name a value that is masked if its neighbour calls it a secret, as in a table of settings.
var valuesOfPairs = []string{"value", "Value", "default", "Default", "defaultValue", "currentValue", "ParameterValue"}

// IsValueOfPair holds for a name of valuesOfPairs, as it is spelt there.
func IsValueOfPair(name string) bool { return slices.Contains(valuesOfPairs, name) }

// MayBeValueOfPair is IsValueOfPair in any letter case, which is how a filter names a column.
func MayBeValueOfPair(name string) bool {
	return slices.ContainsFunc(valuesOfPairs, func(known string) bool { return strings.EqualFold(known, name) })
}

// parentsOfSecretKeys make a secret of a value that is just called "key".
var parentsOfSecretKeys = append(words("jwt jwtSettings token tokens hmac crypto"), beforeSecretKey...)

// nameFromElsewhere returns the name and kind that a general name stands for, given its separator.
func (s *scanner) nameFromElsewhere(name string, separator int) (realName, kind string) {
	start := s.span(separator+1, longestName, func(b byte) bool { return isBlank(b) || isQuote(b) })
	word := s.text[start:s.span(start, longestName, func(b byte) bool { return b > ' ' && !isQuote(b) })]
	switch name {
	case "pass", "pwd": // It may be a test's result, or a folder.
		isChosen := isQuote(s.at(start-1)) && some(word, isDigit) && some(word, isLetter) && all(word, isNoSlash)
		if isChosen || strings.Contains(s.textBefore(separator), "user") && !strings.HasPrefix(word, "/") {
			return name, password
		}
	case "key", "Key": // In a list of pairs, a key is a name.
		if looksRandom(word) && s.keyIsSecret(separator) {
			return name, secret
		}
	default:
		for _, nameAt := range []func(int) string{s.nameOfPair, s.siblingName, s.parentName} {
			if other := nameAt(separator); kindOfName(other) != "" {
				return other, kindOfName(other)
			}
		}
	}
	return name, ""
}

func isNoSlash(b byte) bool { return b != '/' && b != '\\' }

// keyIsSecret holds for "API key", for jwt.key, under such a parent, and for a line of an INI file.
func (s *scanner) keyIsSecret(separator int) bool {
	line := strings.TrimRight(s.lineBefore(separator), " \t\"'")
	before := strings.TrimRight(line[:max(len(line)-len("key"), 0)], ". ")
	return before == "" && s.syntax == settings && s.text[separator] == '=' ||
		endsWithAny(before, parentsOfSecretKeys...) || endsWithAny(s.parentName(separator), parentsOfSecretKeys...)
}

// nameOfPair returns the NAME in `name: NAME, value:` or `key="NAME" value=`, given the last separator.
func (s *scanner) nameOfPair(separator int) string {
	before := strings.TrimRight(s.textBefore(separator), " \t\"'\\")
	before = strings.TrimSuffix(strings.TrimSuffix(before, lastName(before)), "android:")
	before = strings.TrimRight(before, " \t\r\n\"'\\,")
	return lastName(before)
}

// siblingName returns the NAME of a `name: NAME` that is in the same object as the separator, on a line near it.
func (s *scanner) siblingName(separator int) string {
	own := s.lineBefore(separator)
	if !all(strings.Trim(own, " \t-\"'"), isWord) {
		return ""
	}
	indent := indentOf(own)
	nameIn := func(line string) string {
		label, name, _ := strings.Cut(line[indent:], ":")
		label = strings.Trim(label, `"' `)
		if strings.EqualFold(label, "name") || strings.EqualFold(label, "key") {
			return lastName(strings.TrimRight(name, " \r\"',"))
		}
		return ""
	}
	opensItem := func(line string) bool { return strings.Contains(line[:indent], "-") }
	before := s.text[max(separator-furthestParent, 0) : separator-len(own)]
	for line := own; !opensItem(line) && before != ""; {
		before, line = cutLastLine(before)
		if indentOf(line) != indent {
			break
		}
		if name := nameIn(line); name != "" {
			return name
		}
	}
	_, after, _ := strings.Cut(s.text[separator:min(separator+furthestParent, len(s.text))], "\n")
	for line := range strings.SplitSeq(after, "\n") {
		if indentOf(line) != indent || opensItem(line) {
			break
		}
		if name := nameIn(line); name != "" {
			return name
		}
	}
	return ""
}

// cutLastLine splits off the line that the text's final line break ends.
func cutLastLine(text string) (rest, line string) {
	text = strings.TrimSuffix(text, "\n")
	start := strings.LastIndexByte(text, '\n') + 1
	return text[:start], text[start:]
}

// parentName names the object, block or section that the separator is in.
func (s *scanner) parentName(separator int) string {
	own := s.lineBefore(separator)
	name := func(opening string) string { return lastName(strings.TrimRight(opening, " \t\r\"'\\:={]")) }
	if brace := strings.LastIndexAny(own, "{}"); brace >= 0 {
		if own[brace] == '}' {
			return ""
		}
		return name(own[:brace])
	}
	for before := s.text[max(separator-furthestParent, 0) : separator-len(own)]; before != ""; {
		var line string
		before, line = cutLastLine(before)
		if strings.HasPrefix(line, "[") || indentOf(line) < indentOf(own) && strings.TrimSpace(line) != "" {
			return name(line)
		}
	}
	return ""
}

// addListed finds the values in a list or map whose name, such as api_keys or passwords, says what they are.
// The list starts at start, with a bracket or a line break.
func (s *scanner) addListed(name string, separator, start int) {
	if start < s.listFrom || !endsWithAny(name, "s") {
		return
	}
	kind := kindOfName(name[:len(name)-1])
	if kind == "" || kind == authorization {
		return
	}
	s.listFrom = s.endOfList(separator, start)
	for i := start; i < s.listFrom; i++ {
		if !oneOf(s.text[i], "[,:=-") || s.text[i] == '-' && s.at(i+1) != ' ' || s.text[i] == ':' && isWord(s.at(i+1)) {
			continue
		}
		item := s.valueAt(s.span(i+1, longestName, isSpace))
		if !item.quoted {
			item.text = strings.TrimRight(item.text, ",]}")
		}
		isName := s.at(s.span(item.end(), 1, isQuote)) == ':' || strings.HasSuffix(item.text, ":")
		isLiteral := item.quoted || s.language == yamlFile && !strings.ContainsAny(item.text, ",[{")
		if isName || !isLiteral || item.end() > s.listFrom {
			continue
		}
		isLikely := isListedKey(item.text) || kind == password && isUnlikeName(item.text)
		if isLikely && !endsWithAny(s.nameBefore(i), namesOfLabels...) && item.isSecret(name, kind, settings) {
			s.add(item.match(kind))
		}
		i = max(i, item.end()-1)
	}
}

// isListedKey tells a key from what else a list of "tokens" holds: a lexer's words, checksums, and coins' addresses.
func isListedKey(text string) bool {
	if len(text) < 16 || !all(text, isTokenByte) || strings.HasPrefix(text, "sha") || strings.HasPrefix(text, "0x") {
		return false
	}
	return hasNoWords(text) || looksRandom(text) && hasDigitInWord(text)
}

// namesOfLabels are those members of a list of secrets that only say which secret is meant.
var namesOfLabels = []string{
	"id", "name", "ref", "version", "hash", "sha", "address", "file", "path", "user", "email", "at", "date", "source",
	"checksum", "digest",
}

// endOfList finds the closing bracket, or else the first line that is not indented below the name.
func (s *scanner) endOfList(separator, start int) int {
	text := s.text[start:min(start+longestValue, len(s.text))]
	if oneOf(s.at(start), "[{") {
		depth := 0
		for i := range len(text) {
			if oneOf(text[i], "[{") {
				depth++
			} else if oneOf(text[i], "]}") {
				depth--
			}
			if depth == 0 {
				return start + i
			}
		}
		return start + len(text)
	}
	indent, end := indentOf(s.lineBefore(separator)), start
	for line := range strings.Lines(text) {
		if indentOf(line) <= indent && strings.TrimSpace(line) != "" {
			break
		}
		end += len(line)
	}
	return end
}
