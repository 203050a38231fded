package bundle

import (
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

func writeMarkdown(out *strings.Builder, s section) int {
	out.Grow(len(s.text) + wrapperRoom)
	write(out, "## ", codeSpan(s.source), "\n\n")
	for _, f := range s.fields() {
		write(out, "- ", f.name, ": ", codeSpan(f.value), "\n")
	}
	lineBreak := ""
	if s.text != "" && !strings.HasSuffix(s.text, "\n") {
		lineBreak = "\n" // a fence needs a line of its own
		out.WriteString("- no final line break\n")
	}
	fence := strings.Repeat("`", max(longestBackticks(s.text)+1, 3))
	write(out, "\n", fence, language(s.source), "\n")
	start := out.Len()
	write(out, s.text, lineBreak, fence, "\n\n")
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
