package hostlimits

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// Cut is where one host cuts a text.
type Cut struct {
	Limit
	// Line is the first that the model does not get whole, counted from 1.
	Line int
	// offset is that of the first byte that is lost.
	offset int
}

// String is such as "VS Code cuts it at line 501 (after 500 lines)".
func (c Cut) String() string {
	line := "line " + content.Number(c.Line)
	switch {
	case c.Tail > 0:
		const format = "%s cuts out its middle from %s (it keeps the first %s and the last %s)"
		return fmt.Sprintf(format, c.Host, line, content.Number(c.Max-c.Tail), content.Count(c.Tail, string(c.Unit)))
	case c.Unit == Tokens:
		line = "about " + line
	}
	return fmt.Sprintf("%s cuts it at %s (after %s)", c.Host, line, content.Count(c.Max, string(c.Unit)))
}

// Describe words cuts as one sentence without its full stop.
func Describe(cuts []Cut) string {
	words := make([]string, len(cuts))
	for i, cut := range cuts {
		words[i] = cut.String()
	}
	return strings.Join(words, "; ")
}

// OfDescription gives the cuts in a tool's description or a server's instructions. Current hosts come first.
func OfDescription(text string) (cuts []Cut) {
	for _, limit := range DescriptionLimits {
		if cut, isCut := limit.cut(text, 0); isCut {
			cuts = append(cuts, cut)
		}
	}
	return cuts
}

// OfResult gives each host's first cut in the text of a tool's result, the earliest first. tokens is the count of that
// text, or 0 if it is not known. The work grows with the limits, and not with the text.
func OfResult(reading *resource.Reading, tokens int) []Cut { return cutsIn(reading, tokens, false) }

// OfResource is OfResult for the content of a resource.
func OfResource(reading *resource.Reading, tokens int) []Cut { return cutsIn(reading, tokens, true) }

func cutsIn(reading *resource.Reading, tokens int, isResource bool) (cuts []Cut) {
	text, size := startOfText(reading.Parts)
	for _, limit := range ResultLimits {
		tested, bytesKept := text, 0
		switch {
		case limit == GeminiResult && len(reading.Parts) > 1:
			continue
		case limit == VSCodeResource && !isResource:
			tested = longestEmbedded(reading.Parts)
		case limit.Unit == Tokens && tokens > limit.Max:
			bytesKept = int(int64(size) * int64(limit.Max) / int64(tokens))
		}
		if cut, isCut := limit.cut(tested, bytesKept); isCut {
			cuts = append(cuts, cut)
		}
	}
	slices.SortStableFunc(cuts, func(x, y Cut) int { return cmp.Compare(x.offset, y.offset) })
	hasCut := map[string]bool{}
	return slices.DeleteFunc(cuts, func(c Cut) bool {
		isLater := hasCut[c.Host]
		hasCut[c.Host] = true
		return isLater
	})
}

// maxScanned is how much of a text is looked at. Only 500 very long lines could reach past it.
const maxScanned = 1 << 20

// startOfText joins the text parts by line breaks, up to maxScanned. size is that of all of them.
func startOfText(parts []resource.Part) (text string, size int) {
	var pieces []string
	for _, part := range parts {
		if part.Blob || part.Link {
			continue
		}
		if size < maxScanned {
			pieces = append(pieces, part.Data[:min(len(part.Data), maxScanned-size)])
		}
		size += len(part.Data) + 1
	}
	return strings.Join(pieces, "\n"), size
}

// longestEmbedded is the start of the largest text resource in a result.
func longestEmbedded(parts []resource.Part) (text string) {
	for _, part := range parts {
		if part.URI != "" && !part.Blob && len(part.Data) > len(text) {
			text = part.Data
		}
	}
	return text[:min(len(text), maxScanned)]
}

// cut applies the limit. For one in tokens, the caller gives how many bytes they are, or 0 if all fit.
func (l Limit) cut(text string, bytesOfTokens int) (cut Cut, isCut bool) {
	offset := len(text)
	switch l.Unit {
	case Bytes:
		offset = l.Max
	case Lines:
		offset = len(text) - len(content.AfterLines(text, l.Max))
	case Tokens:
		if bytesOfTokens > 0 {
			offset = min(bytesOfTokens, len(text)-1)
		}
	case Characters:
		if afterCharacters(text, l.Max) < len(text) {
			offset = afterCharacters(text, l.Max-l.Tail)
		}
	}
	if offset < 0 || offset >= len(text) {
		return Cut{}, false
	}
	return Cut{Limit: l, Line: 1 + strings.Count(text[:offset], "\n"), offset: offset}, true
}

// afterCharacters is the offset of what follows the first count UTF-16 code units.
func afterCharacters(text string, count int) int {
	if len(text) <= count {
		return len(text)
	}
	for offset, r := range text {
		count -= utf16.RuneLen(r)
		if count < 0 {
			return offset
		}
	}
	return len(text)
}
