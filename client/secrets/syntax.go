package secrets

import "strings"

// keepSyntax gives each match its style of mask, and ends it where its string, cell or element ends.
func (s *scanner) keepSyntax(sorted []Match) []Match {
	kept := sorted[:0]
	var quotes quoteReader
	for _, match := range sorted {
		quote := quotes.around(s, match.Start)
		if match.style == inBrackets || quote != 0 {
			match.style = s.style
		}
		value := s.text[match.Start:match.End]
		switch {
		case match.Kind == privateKey: // it may go on in the next string
		case s.language == xmlFile && !strings.HasSuffix(s.text[:match.Start], cdata):
			value, _, _ = strings.Cut(value, "<")
		case s.language == csvFile:
			value = value[:endOfCell(value, 0, s.delimiter(), quote != 0)]
		case quote != 0:
			value = value[:s.endOfQuoted(match.Start, match.End, quote)-match.Start]
		}
		match.End = match.Start + len(value)
		if s.language == yamlFile && quote == 0 && !s.bracketsFitYAML(match, quotes.depth > 0) {
			match.style = asWord
		}
		if value != "" {
			kept = append(kept, match)
		}
	}
	return kept
}

// bracketsFitYAML holds if a mask in brackets is the whole of a bare value or, outside a flow collection, comes after
// its start. Anywhere else the brackets would be a list that text runs into.
func (s *scanner) bracketsFitYAML(match Match, inFlow bool) bool {
	if strings.Contains(s.text[match.Start:match.End], "\n") || oneOf(s.at(match.Start-1), "&*!") {
		return false
	}
	start, end := s.spanBack(match.Start, longestName, isBlank), s.span(match.End, longestName, isBlank)
	before, after := s.at(start-1), s.at(end)
	startsValue := before == '\n' || start < match.Start && oneOf(before, ":-")
	endsLine := oneOf(after, "\r\n") || end > match.End && after == '#'
	if inFlow {
		return (startsValue || oneOf(before, "[,")) && (endsLine || oneOf(after, ",]}"))
	}
	// After a blank, the value may yet start here, behind an anchor or a type.
	return endsLine || !startsValue && !strings.ContainsAny(s.lineBefore(match.Start), "&!")
}

// quoteReader follows the strings of a JSON, YAML, TOML or CSV file, from its start onwards.
type quoteReader struct {
	next int
	open byte
	// depth counts the flow collections of YAML that are open.
	depth int
}

// around returns the quote of the string that i is in, or 0. No i may be less than the one before.
func (q *quoteReader) around(s *scanner, i int) byte {
	if s.language == otherFile || s.language == envFile || s.language == xmlFile {
		return 0
	}
	for ; q.next < i; q.next++ {
		switch b := s.text[q.next]; {
		case s.language == csvFile:
			if b == '"' {
				q.open ^= b
			}
		case b == '\n':
			q.open = 0
		case q.open == 0:
			switch {
			case s.opensString(q.next):
				q.open = b
			case oneOf(b, "[{") && (q.depth > 0 || isSpace(s.at(q.next-1))):
				q.depth++
			case oneOf(b, "]}") && q.depth > 0:
				q.depth--
			}
		case s.isEscape(q.next, q.open):
			q.next++
		case b == q.open:
			q.open = 0
		}
	}
	return q.open
}

func (s *scanner) opensString(i int) bool {
	switch b := s.text[i]; {
	case b != '"' && b != '\'':
		return false
	case s.language == yamlFile: // inside a bare value, a quote is a letter like any other
		return oneOf(s.at(s.spanBack(i, longestName, isBlank)-1), ":-[{,\n")
	default:
		return b == '"' || s.language == tomlFile
	}
}

// isEscape holds if the byte at i and the next stand for one character of a string.
func (s *scanner) isEscape(i int, quote byte) bool {
	if quote == '"' {
		return s.text[i] == '\\'
	}
	return s.language == yamlFile && strings.HasPrefix(s.text[i:], "''")
}

// endOfQuoted finds the quote that closes the string which i is in. It stops at end, and never inside an escape.
func (s *scanner) endOfQuoted(i, end int, quote byte) int {
	for ; i < end; i++ {
		isEscape := s.isEscape(i, quote)
		if isEscape && i+1 == end || !isEscape && s.text[i] == quote {
			break
		}
		if isEscape {
			i++
		}
	}
	return i
}
