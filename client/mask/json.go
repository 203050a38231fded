package mask

import (
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/lenient"
)

var measureKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)sha-?\d|md5|crc|hash|digest|checksum|etag|size|length|bytes`)
})

// Meta leaves out of a _meta the members that hold a secret, and those that measure the unmasked content.
func Meta(meta jsontext.Value) jsontext.Value {
	var kept lenient.Object
	for _, member := range lenient.Value(meta).Object() {
		text := string(lenient.Object{member}.Value())
		if !measureKey().MatchString(member.Name) && secrets.Masked(text) == text {
			kept = append(kept, member)
		}
	}
	if kept == nil {
		return nil
	}
	return kept.Value().JSON()
}

// JSON masks valid JSON and keeps it valid. maskText is given each string, since that may be a text of any kind.
// Then the values that only their member's name gives away are masked.
func JSON(value string, maskText func(string) string) string {
	value = mapStrings(value, maskText)
	if masked, found := secrets.MaskFile("value.json", value); len(found) > 0 {
		return string(lenient.Value(masked).JSON())
	}
	return value
}

// mapStrings keeps the spelling of all that change leaves alone.
func mapStrings(value string, change func(string) string) string {
	var out strings.Builder
	done := 0
	for end := 0; ; {
		skipped := strings.IndexByte(value[end:], '"')
		if skipped < 0 {
			break
		}
		start := end + skipped
		end = lenient.ClosingQuote(value, start+1) + 1
		if end == 0 {
			break
		}
		text := lenient.Value(value[start:end]).String()
		if changed := change(text); changed != text {
			out.WriteString(value[done:start])
			out.WriteString(string(lenient.Quote(changed)))
			done = end
		}
	}
	if done == 0 {
		return value
	}
	return out.String() + value[done:]
}
