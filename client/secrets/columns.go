package secrets

import "strings"

// delimiter is the one that the first line of a table has most of.
func (s *scanner) delimiter() byte {
	header, _, _ := strings.Cut(s.text[:min(len(s.text), longRun)], "\n")
	best := ","
	for _, other := range []string{";", "\t", "|"} {
		if strings.Count(header, other) > strings.Count(header, best) {
			best = other
		}
	}
	return best[0]
}

// endOfCell finds the closing quote, or else the delimiter or line break.
func endOfCell(text string, i int, delimiter byte, isQuoted bool) int {
	for ; i < len(text); i++ {
		switch b := text[i]; {
		case !isQuoted && (b == delimiter || b == '\n' || b == '\r'):
			return i
		case isQuoted && strings.HasPrefix(text[i:], `""`):
			i++
		case isQuoted && b == '"':
			return i
		}
	}
	return i
}

// addColumns finds the cells below a heading that names a secret.
func (s *scanner) addColumns() {
	switch {
	case s.language == csvFile:
		s.addCells(len(s.text)-len(strings.TrimPrefix(s.text, byteOrderMark)), len(s.text), s.delimiter(), nil)
	case s.language == pgpassFile:
		s.addCells(0, len(s.text), ':', []string{4: password})
	case s.syntax == prose && s.language == otherFile:
		s.addTablesInProse()
	}
}

// addTablesInProse reads Markdown's tables, and CSV in a text that has no name, such as a converted sheet.
func (s *scanner) addTablesInProse() {
	start, tableStart, delimiter := 0, 0, byte(0)
	mayStartCSV := true
	for line := range strings.Lines(s.text) {
		if delimiter != 0 && strings.IndexByte(line, delimiter) < 0 {
			s.addCells(tableStart, start, delimiter, nil)
			delimiter = 0
		}
		switch {
		case delimiter != 0:
		case line[0] == '|':
			tableStart, delimiter = start, '|'
		case mayStartCSV && mayBeHeadings(line):
			tableStart, delimiter = start, ','
		}
		mayStartCSV = isSpace(line[0]) && len(line) <= 2 || line[0] == '`' || line[0] == '#'
		start += len(line)
	}
	if delimiter != 0 {
		s.addCells(tableStart, start, delimiter, nil)
	}
}

func mayBeHeadings(line string) bool {
	return strings.Contains(line, ",") && !strings.Contains(line, ", ") && !strings.ContainsAny(line, "{(=:")
}

// addCells reads the table between i and end. Without kinds, its first row is the headings.
func (s *scanner) addCells(i, end int, delimiter byte, kinds []string) {
	text, isHeader, hasSecrets := s.text[:end], kinds == nil, kinds != nil
	for column := 0; i < end; i++ {
		cell := value{start: i, quoted: true}
		isQuoted := text[i] == '"' && delimiter != '|'
		if isQuoted {
			cell.start++
		}
		i = endOfCell(text, cell.start, delimiter, isQuoted)
		whole := text[cell.start:i]
		cell.start += len(whole) - len(strings.TrimLeft(whole, " `"))
		cell.text = strings.Trim(whole, " `")
		if isHeader {
			kinds = append(kinds, kindOfHeading(cell.text))
			hasSecrets = hasSecrets || kinds[column] != ""
		} else if column < len(kinds) && kinds[column] != "" && s.isSecretCell(cell, kinds[column]) {
			s.add(cell.match(kinds[column]))
		}
		i = endOfCell(text, i, delimiter, false)
		column++
		if s.at(i) != delimiter {
			if !hasSecrets {
				return
			}
			column, isHeader = 0, false
		}
	}
}

// IsSecretColumn reports whether the values in a table's column are masked for the sake of its name.
func IsSecretColumn(name string) bool { return kindOfHeading(name) != "" || kindOfName(name) != "" }

func kindOfHeading(heading string) string {
	if strings.EqualFold(heading, "pass") || strings.EqualFold(heading, "pwd") {
		return password
	}
	kind := kindOfName(strings.Trim(heading, "*"))
	if kind == authorization || strings.Count(heading, " ") > 3 {
		return ""
	}
	return kind
}

func (s *scanner) isSecretCell(cell value, kind string) bool {
	if s.language == otherFile { // a manual's table describes passwords
		return isUnlikeName(cell.text) && cell.isSecret("", kind, s.syntax)
	}
	return cell.isSecret("", kind, s.syntax) || kind == password && len(cell.text) >= 4 && !isPlaceholder(cell.text)
}
