package bundle

import (
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// markdownHead tells a saved context from any other Markdown that starts with a heading and a fence.
const markdownHead = "<!-- mcpview context -->\n\n"

var convertedLanguages = map[string]string{"text/csv": "csv", "text/markdown": "md"}

var noteHeadings = map[noteKind]string{partNote: "Part", mapNote: "Map", omittedNote: "Omitted", taskNote: "Task"}

func writeMarkdown(out *strings.Builder, s Section) int {
	out.Grow(len(s.Text) + wrapperRoom)
	heading := codeSpan(s.source)
	if s.note != "" {
		heading = noteHeadings[s.note]
	}
	write(out, "## ", heading, "\n")
	if s.note == partNote || s.note == taskNote { // These have no server's text in them, and are read as prose.
		start := out.Len()
		write(out, "\n", strings.TrimRight(s.Text, "\n"), "\n\n")
		return start
	}
	for _, f := range s.leanFields() {
		write(out, "- ", f.name, ": ", codeSpan(f.value), "\n")
	}
	lineBreak := ""
	if s.Text != "" && !strings.HasSuffix(s.Text, "\n") {
		lineBreak = "\n" // a fence needs a line of its own
		out.WriteString("- no final line break\n")
	}
	fence := strings.Repeat("`", max(longestBackticks(s.Text)+1, 3))
	info := language(s.uri)
	if s.convertedFrom != "" {
		info = convertedLanguages[s.mimeType]
	}
	write(out, "\n", fence, info, "\n")
	start := out.Len()
	write(out, s.Text, lineBreak, fence, "\n\n")
	return start
}

// codeSpan keeps metadata on its line, and keeps it from being read as Markdown.
func codeSpan(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r", `\r`), "\n", `\n`)
	longest := longestBackticks(text)
	if longest > 0 || text == "" {
		text = " " + text + " "
	}
	ticks := strings.Repeat("`", longest+1)
	return ticks + text + ticks
}

func longestBackticks(text string) (longest int) {
	for {
		start := strings.IndexByte(text, '`')
		if start < 0 {
			return longest
		}
		rest := strings.TrimLeft(text[start:], "`")
		longest, text = max(longest, len(text)-start-len(rest)), rest
	}
}

// language is the extension of a URI, when it can serve as a fence's info string.
func language(uri string) string {
	extension := strings.TrimPrefix(content.Extension(resource.FileName(uri)), ".")
	if len(extension) > 10 || strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		return ""
	}
	return extension
}
