package bundle

import (
	"regexp"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/resource"
)

// longestStart is how much of a text tells whether it is a context.
const longestStart = 4 << 10

// savedContextStart matches the start of the output in each format. The last two are as the first release wrote it.
var savedContextStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(?:` +
		`<documents>\n(?:<part>\d+ of \d+|<map>|<document source=".*">\n<document_content>)` +
		`|` + markdownHead +
		`|\[\s*\{\s*"type": "(?:resource|text)",\s*"_meta": \{\s*"` + resource.MetaPrefix + `(?:server|note)": ` +
		`|<documents>\n<document>\n<source>.*</source>\n<server>` +
		"|## `.*`\n\n- server: `)")
})

// isSavedContext reports whether text is this package's own output. Packing it would repeat old copies of every item.
func isSavedContext(text string) bool {
	if text == "" || !strings.ContainsAny(text[:1], "<#[") {
		return false
	}
	start := text[:min(len(text), longestStart)]
	return savedContextStart().MatchString(strings.ReplaceAll(start, "\r\n", "\n"))
}
