package bundle

import "strings"

func writeXML(out *strings.Builder, s section) int {
	out.Grow(len(s.text) + wrapperRoom)
	out.WriteString("<document>\n")
	writeElement(out, "source", s.source)
	for _, f := range s.fields() {
		writeElement(out, f.name, f.value)
	}
	start := out.Len()
	writeElement(out, "document_content", s.text)
	out.WriteString("</document>\n")
	return start
}

// writeElement adds no white space, so that a parser gives back exactly text.
func writeElement(out *strings.Builder, name, text string) {
	write(out, "<", name, ">")
	for {
		// Parsers turn a literal CR into a line feed, even in CDATA.
		line, rest, hasCR := strings.Cut(text, "\r")
		writeCharacters(out, line)
		if !hasCR {
			break
		}
		out.WriteString("&#13;")
		text = strings.TrimPrefix(rest, "\n")
		if text != rest {
			out.WriteByte('\n')
		}
	}
	write(out, "</", name, ">\n")
}

func writeCharacters(out *strings.Builder, text string) {
	if !strings.Contains(text, "<") && !strings.Contains(text, "&") && !strings.Contains(text, "]]>") {
		out.WriteString(text)
		return
	}
	write(out, "<![CDATA[", strings.ReplaceAll(text, "]]>", "]]]]><![CDATA[>"), "]]>")
}
