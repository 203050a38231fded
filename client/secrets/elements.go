package secrets

import "strings"

const cdata = "<![CDATA["

// element finds the secret in <name>value</name>, given the '<' of the closing tag or of a CDATA section.
func (s *scanner) element(i int) Match {
	start := s.spanBack(i, longestValue, func(b byte) bool { return b != '>' && b != '<' })
	tagEnd, end := start-1, i
	if strings.HasPrefix(s.text[i:], cdata) {
		start = i + len(cdata)
		end = s.span(start, longRun, func(b byte) bool { return b != '\n' && b != '[' })
		end = start + strings.Index(s.text[start:end], "]]>")
	}
	if end-start < 6 || s.at(tagEnd) != '>' {
		return Match{}
	}
	name := s.nameOfElement(tagEnd)
	kind := kindOfName(name)
	start = s.span(start, end-start, isSpace)
	inside := value{start: start, text: strings.TrimRight(s.text[start:end], " \t\r\n"), quoted: true}
	if kind == "" || kind == authorization || strings.Contains(inside.text, "\n") ||
		!inside.isSecret(name, kind, s.syntax) {
		return Match{}
	}
	return inside.match(kind)
}

// nameOfElement names what follows the tag that ends at i. The name is the tag's own, that in
// <entry key="NAME">, or that before a general tag, as in <key>NAME</key><string>.
func (s *scanner) nameOfElement(i int) string {
	start := s.spanBack(i, 2*longestName, func(b byte) bool { return b != '<' && b != '>' })
	if s.at(start-1) != '<' || s.at(start) == '/' || s.at(i-1) == '/' {
		return ""
	}
	tag, attributes, _ := strings.Cut(s.text[start:i], " ")
	if kindOfName(lastName(tag)) != "" {
		return lastName(tag)
	}
	if attributes != "" {
		// In HTML and in Android's strings, a name such as "password" is that of a label.
		isLabel := tag == "string" && !looksRandom(s.text[i+1:s.span(i+1, longestName, isTokenByte)])
		if s.language != xmlFile || isLabel {
			return ""
		}
		return nameInAttributes(attributes)
	}
	if !strings.EqualFold(tag, "value") && tag != "string" {
		return ""
	}
	before := strings.TrimRight(s.textBefore(start-1), " \t\r\n")
	bracket := strings.LastIndexByte(before, '<')
	text, previousTag := before[:max(bracket, 0)], before[bracket+1:]
	if endsWithAny(previousTag, "/key>", "/name>") {
		return lastName(text)
	}
	return nameInAttributes(previousTag)
}

func nameInAttributes(attributes string) string {
	for _, label := range []string{`name="`, `key="`, `Name="`, `Key="`} {
		if _, rest, ok := strings.Cut(attributes, label); ok {
			name, _, _ := strings.Cut(rest, `"`)
			return lastName(name)
		}
	}
	return ""
}
