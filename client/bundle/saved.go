package bundle

import (
	"regexp"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/resource"
)

// savedContextStart matches the start of the output in each format, up to the first item's server.
var savedContextStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(?:` +
		`<documents>\n<document>\n<source>.*</source>\n<server>` +
		"|## `.*`\n\n- server: `" +
		`|\[\s*\{\s*"type": "resource",\s*"_meta": \{\s*"` + resource.MetaServer + `": )`)
})

// savedContextFinding reports a context that was saved earlier. Packing it would repeat old copies of every item.
var savedContextFinding = Finding{Kind: LeftOut, Detail: "left out: it is a saved context; name it to include it"}

// isSavedContext reports whether the content is this package's own output.
func isSavedContext(parts []decodedPart) bool {
	const longestStart = 4 << 10
	if len(parts) != 1 || parts[0].text == "" || !strings.ContainsAny(parts[0].text[:1], "<#[") {
		return false
	}
	start := parts[0].text[:min(len(parts[0].text), longestStart)]
	return savedContextStart().MatchString(strings.ReplaceAll(start, "\r\n", "\n"))
}

// LeftOut reports whether the item was kept out of the context, for its audience or for its content.
func (d *Document) LeftOut() bool { return len(d.Findings) > 0 && d.Findings[0].Kind == LeftOut }
