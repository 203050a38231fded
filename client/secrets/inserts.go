package secrets

import (
	"slices"
	"strings"
)

// insertedRows finds the secrets in SQL's (columns) VALUES (row), (row), given the start of the keyword.
// It adds them itself, since there may be many.
func (s *scanner) insertedRows(i int) Match {
	const keyword = "values"
	if !isSpace(s.at(i-1)) && s.at(i-1) != ')' {
		return Match{}
	}
	closing := s.spanBack(i, longestName, isSpace) - 1
	if s.at(closing) != ')' || !endsWithAny(s.text[i:min(i+len(keyword), len(s.text))], keyword) {
		return Match{}
	}
	var kinds []string
	opening := s.spanBack(closing, longestValue, func(b byte) bool { return b != '(' && b != ')' })
	for column := range strings.SplitSeq(s.text[opening:closing], ",") {
		kinds = append(kinds, kindOfHeading(strings.Trim(column, " \t\r\n\"`[]")))
	}
	if !slices.ContainsFunc(kinds, func(kind string) bool { return kind != "" }) {
		return Match{}
	}
	depth, column := 0, 0
	for i += len(keyword); i < len(s.text) && i >= s.rowsFrom; i++ {
		switch b := s.text[i]; {
		case b == '(':
			depth++
		case depth == 0 && b != ',' && !isSpace(b):
			return Match{}
		case b == ')':
			depth--
		case b == ',' && depth == 0:
			column = 0
		case b == ',' && depth == 1:
			column++
		case b == '\'':
			cell := value{start: i + 1, quoted: true}
			i = s.endOfSQLString(i + 1)
			cell.text = s.text[cell.start:i]
			if column < len(kinds) && kinds[column] != "" && cell.isSecret("", kinds[column], code) &&
				!strings.Contains(cell.text, "\n") {
				s.add(cell.match(kinds[column]))
			}
		}
		s.rowsFrom = i
	}
	return Match{}
}

func (s *scanner) endOfSQLString(i int) int {
	for ; i < len(s.text); i++ {
		if strings.HasPrefix(s.text[i:], "''") || s.text[i] == '\\' {
			i++
		} else if s.text[i] == '\'' {
			return i
		}
	}
	return len(s.text)
}
