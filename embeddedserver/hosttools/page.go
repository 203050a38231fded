package hosttools

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/tokens"
)

// The limits of a page leave room for its notes, and for a host whose vocabulary needs more tokens than ours.
// A test holds them below what package hostlimits knows.
const (
	maxTokens = 7000 // Claude Code warns at 10,000, well before it cuts.
	maxBytes  = 32_000
	maxLines  = 1800

	// maxRow is the most bytes of a URI, an error or a piece of a long line. An empty page has room for three.
	maxRow = 2000
	// maxDetail is the most bytes of a name, a description or a line that was found.
	maxDetail = 300
)

// page collects the text of one result, for as long as hosts will pass it on whole.
type page struct {
	text  strings.Builder // since the last block
	lines int
	bytes int
	// tokens is the count of all but uncounted. Small results are never counted, which saves loading the vocabulary.
	tokens    int
	uncounted []string

	blocks []mcp.Content
}

// add appends the row, unless that would pass a limit.
func (p *page) add(ctx context.Context, row string) bool {
	lines, bytes := p.lines+strings.Count(row, "\n"), p.bytes+len(row)
	if lines > maxLines || bytes > maxBytes {
		return false
	}
	if bytes <= maxTokens { // a token has at least one byte
		p.uncounted = append(p.uncounted, row)
	} else {
		count, err := tokens.Count(ctx, strings.Join(p.uncounted, "")+row)
		if err != nil || p.tokens+count > maxTokens {
			return false
		}
		p.tokens, p.uncounted = p.tokens+count, nil
	}
	p.lines, p.bytes = lines, bytes
	p.text.WriteString(row)
	return true
}

// endBlock makes what was added since the last call a block of its own, and returns its text.
func (p *page) endBlock() string {
	text := p.text.String()
	p.text.Reset()
	if text != "" {
		p.blocks = append(p.blocks, mcp.NewTextContent(text))
	}
	return text
}

// finish returns the result. The notes are a block of their own, so that they are not taken for content.
func (p *page) finish(notes ...string) []mcp.Content {
	p.endBlock()
	if len(notes) > 0 {
		p.blocks = append(p.blocks, mcp.NewTextContent("["+strings.Join(notes, " ")+"]"))
	}
	return p.blocks
}

// characterStart returns the start of the character at the offset, or the end of the text if that comes first.
func characterStart(text string, offset int) int {
	if offset >= len(text) {
		return len(text)
	}
	for start := offset; start >= max(0, offset-utf8.UTFMax+1); start-- {
		if utf8.RuneStart(text[start]) {
			return start
		}
	}
	return offset
}

// shorten makes text one line of at most about limit bytes.
func shorten(text string, limit int) string {
	if len(text) > limit {
		text = text[:characterStart(text, limit)] + "…"
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r", " "), "\n", " ")
}
