package secrets

import "strings"

// object is a map of YAML or JSON that is still being read. Its kind may come after its data.
type object struct {
	indent           int
	isSecret, isData bool
	data             []Match
}

// openObjects are the maps around a position, outermost first.
type openObjects []object

// close ends the innermost map.
func (s *scanner) close(open openObjects) openObjects {
	if last := open[len(open)-1]; last.isSecret {
		s.found = append(s.found, last.data...)
	}
	return open[:len(open)-1]
}

func isDataName(name string) bool { return name == "data" || name == "stringData" }

// addKubernetesData finds all values in the data of a Secret, whatever they are called.
func (s *scanner) addKubernetesData() {
	for i := 0; ; i++ {
		next := strings.Index(s.text[i:], "Secret")
		if next < 0 {
			return
		}
		i += next
		separator := s.spanBack(i, longestName, func(b byte) bool { return oneOf(b, ` "'\`) }) - 1
		if s.at(separator) == ':' && s.saysSecret(separator) {
			s.addIndentedData()
			s.valueFrom = 0
			s.addBracedData()
			return
		}
	}
}

// saysSecret holds at the colon of "kind: Secret".
func (s *scanner) saysSecret(colon int) bool {
	start := s.span(colon+1, longestName, func(b byte) bool { return oneOf(b, ` "'\`) })
	return s.text[start:s.span(start, longestName, isWord)] == "Secret" && s.nameBefore(colon) == "kind"
}

func appendData(data []Match, v value) []Match {
	if v.text == "" || oneOf(v.text[0], "$<") || strings.Contains(v.text, "{{") || strings.HasPrefix(v.text, "ENC[") ||
		strings.HasPrefix(v.text, wordMaskPrefix) || !v.quoted && oneOf(v.text[0], "#*&![{") {
		return data
	}
	return append(data, v.match(secret))
}

// addBracedData reads JSON, also inside a string, and YAML's flow style.
func (s *scanner) addBracedData() {
	var open openObjects
	name := ""
	for i := 0; i < len(s.text); i++ {
		switch last := len(open) - 1; {
		case s.text[i] == '{':
			open, name = append(open, object{isData: isDataName(name)}), ""
		case last < 0:
		case s.text[i] == '}':
			open = s.close(open)
		case s.text[i] != ':':
		case open[last].isData && last > 0:
			open[last-1].data, i = s.appendMember(open[last-1].data, i)
		default:
			name = s.nameBefore(i)
			open[last].isSecret = open[last].isSecret || s.saysSecret(i)
		}
	}
	for len(open) > 0 {
		open = s.close(open)
	}
}

// appendMember takes the value after a colon between braces, and returns its last position.
func (s *scanner) appendMember(data []Match, colon int) ([]Match, int) {
	v := s.valueAt(s.span(colon+1, longestName, isBlank))
	if !v.quoted && s.language != yamlFile {
		return data, colon
	}
	if end := strings.IndexAny(v.text, ",}"); end >= 0 && !v.quoted {
		v.text = v.text[:end]
	}
	return appendData(data, v), max(v.end()-1, colon)
}

// addIndentedData reads YAML's block style, line by line, so that a template which is not yet YAML is read too.
func (s *scanner) addIndentedData() {
	var open openObjects
	end, keyIndent := 0, 0
	for line := range strings.Lines(s.text) {
		start, indent := end, indentOf(line)
		end += len(line)
		content := strings.TrimRight(line[indent:], " \t\r\n")
		endsDocument := strings.HasPrefix(line, "---")
		if !endsDocument && (content == "" || content[0] == '#' || strings.HasPrefix(content, "{{")) {
			continue
		}
		opensItem := strings.Contains(line[:indent], "-")
		for len(open) > 0 && endsObject(open[len(open)-1], indent, opensItem, endsDocument) {
			open = s.close(open)
		}
		if len(open) > 0 && open[len(open)-1].isData && indent > open[len(open)-1].indent {
			if keyIndent == 0 {
				keyIndent = indent
			}
			s.addDataLine(&open[len(open)-1], start+len(line)-len(strings.TrimLeft(line, " \t")), indent == keyIndent)
			continue
		}
		if endsDocument {
			continue
		}
		if len(open) == 0 || open[len(open)-1].indent < indent {
			open = append(open, object{indent: indent})
		}
		name, rest, hasColon := strings.Cut(content, ":")
		current, colon := &open[len(open)-1], start+indent+len(name)
		current.isData, keyIndent = isDataName(name), 0
		current.isSecret = current.isSecret || hasColon && s.saysSecret(colon)
		if current.isData && strings.HasPrefix(rest, " {") {
			for i := colon + 1; i < end; i++ {
				if s.text[i] == ':' {
					current.data, i = s.appendMember(current.data, i)
				}
			}
		}
	}
	for len(open) > 0 {
		open = s.close(open)
	}
}

func endsObject(o object, indent int, opensItem, endsDocument bool) bool {
	return endsDocument || indent < o.indent || indent == o.indent && opensItem
}

// addDataLine takes the value from a line of the data that has a key, and all of a line that continues a value.
func (s *scanner) addDataLine(owner *object, i int, hasKey bool) {
	line := strings.TrimRight(s.text[i:s.endOfLine(i, len(s.text))], " \t")
	if !hasKey {
		// The lines of one value are one secret.
		if last := len(owner.data) - 1; last >= 0 && all(s.text[owner.data[last].End:i], isSpace) {
			owner.data[last].End = i + len(line)
		} else if !strings.Contains(line, "{{") && !strings.HasPrefix(line, wordMaskPrefix) {
			owner.data = append(owner.data, value{start: i, text: line}.match(secret))
		}
		return
	}
	_, rest, _ := strings.Cut(line, ": ")
	rest = strings.TrimLeft(rest, " ")
	v := value{start: i + len(line) - len(rest)}
	switch {
	case rest == "" || oneOf(rest[0], "|>"):
	case isQuote(rest[0]) && strings.LastIndexByte(rest, rest[0]) > 0:
		v = value{start: v.start + 1, text: rest[1:strings.LastIndexByte(rest, rest[0])], quoted: true}
	default:
		v.text, _, _ = strings.Cut(rest, " #")
	}
	owner.data = appendData(owner.data, v)
}
