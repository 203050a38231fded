package bundle

import "strings"

// attributeEscapes spells out white space too, which a parser would turn into spaces.
var attributeEscapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", `"`, "&quot;", "\n", "&#10;", "\r", "&#13;", "\t", "&#9;",
)

func writeXML(out *strings.Builder, s Section) int {
	out.Grow(len(s.Text) + wrapperRoom)
	start := out.Len()
	if s.note != "" {
		writeElement(out, string(s.note), s.Text)
		out.WriteByte('\n')
		return start
	}
	write(out, `<document source="`, attributeEscapes.Replace(s.source), `"`)
	for _, f := range s.leanFields() {
		write(out, " ", f.name, `="`, attributeEscapes.Replace(f.value), `"`)
	}
	out.WriteString(">\n")
	start = out.Len()
	writeElement(out, "document_content", s.Text)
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
	write(out, "</", name, ">")
}

func writeCharacters(out *strings.Builder, text string) {
	if !strings.Contains(text, "<") && !strings.Contains(text, "&") && !strings.Contains(text, "]]>") {
		out.WriteString(text)
		return
	}
	write(out, "<![CDATA[", strings.ReplaceAll(text, "]]>", "]]]]><![CDATA[>"), "]]>")
}
