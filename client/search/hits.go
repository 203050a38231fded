package search

import (
	"cmp"
	"context"
	"iter"
	"math"
	"strings"

	"github.com/mcpview/mcpview/client/content"
)

// blockSize is about how much text is scanned at a time. It stays in the processor's cache for all probes.
const blockSize = 128 << 10

// line is a line of a part: its number, and its place with its line break.
type line struct{ number, start, end int }

// lineAt returns the line that starts at an offset.
func lineAt(text string, number, start int) line {
	length := strings.IndexByte(text[start:], '\n') + 1
	if length == 0 {
		length = len(text) - start
	}
	return line{number, start, start + length}
}

func (l line) next(text string) line { return lineAt(text, l.number+1, l.end) }

func (l line) previous(text string) line {
	return line{l.number - 1, strings.LastIndexByte(text[:l.start-1], '\n') + 1, l.start}
}

// in is the line's text, without its line break.
func (l line) in(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text[l.start:l.end], "\n"), "\r")
}

// matchingLines yields each line that matches, with its first match. It leaps to the lines that have the literals.
func (m *Matcher) matchingLines(ctx context.Context, text string) iter.Seq2[line, []int] {
	return func(yield func(line, []int) bool) {
		var tried line // the last one
		for offset := 0; offset < len(text) && ctx.Err() == nil; {
			block := text[offset:lineAt(text, 0, min(offset+blockSize, len(text))).end]
			probes := m.probesIn(block)
			for from := 0; from < len(block); from = tried.end - offset {
				if probes != nil {
					found, _ := nextPlace(probes, block, from)
					if found < 0 {
						break
					}
					from += strings.LastIndexByte(block[from:found], '\n') + 1
				}
				tried = lineAt(text, tried.number+1+strings.Count(text[tried.end:offset+from], "\n"), offset+from)
				if matches := m.Find(tried.in(text), 1); matches != nil && !yield(tried, matches[0]) {
					return
				}
			}
			offset += len(block)
		}
	}
}

// linesOf yields the matching lines from first to last, and with no match the lines around them.
func (q Query) linesOf(ctx context.Context, text string, first, last int) iter.Seq2[line, []int] {
	return func(yield func(line, []int) bool) {
		// sent is the last line that was yielded, and owedUntil the number of the last that must follow its match.
		var sent line
		owedUntil := 0
		sendUntil := func(number int) bool {
			for sent.number < number && sent.end < len(text) {
				sent = sent.next(text)
				if !yield(sent, nil) {
					return false
				}
			}
			return true
		}
		for found, match := range q.matchingLines(ctx, text) {
			if found.number > last {
				break
			}
			if found.number < first {
				continue
			}
			if !sendUntil(min(owedUntil, found.number-1)) {
				return
			}
			start := found
			for start.number > max(found.number-q.Before, sent.number+1, first) {
				start = start.previous(text)
			}
			sent = line{number: start.number - 1, end: start.start}
			if !sendUntil(found.number-1) || !yield(found, match) {
				return
			}
			sent, owedUntil = found, min(found.number+q.After, last)
		}
		sendUntil(owedUntil)
	}
}

func (q Query) hits(ctx context.Context, page Page) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		earlier := 0 // the lines of earlier parts
		for part, text := range page.Parts {
			if part > 0 {
				earlier += content.CountLines(page.Parts[part-1])
			}
			for l, match := range q.linesOf(ctx, text, page.From-earlier, cmp.Or(page.To, math.MaxInt)-earlier) {
				// The line is copied, so that a hit does not keep its whole page in memory.
				hit := Hit{
					Line: earlier + l.number, Part: part, PartLine: l.number, Text: strings.Clone(l.in(text)),
					IsContext: match == nil,
				}
				if match != nil {
					hit.Start, hit.End = match[0], match[1]
				}
				if match != nil && page.Where != nil {
					hit.Place = page.Where(part, l.number, hit.Start)
				}
				if !yield(hit) {
					return
				}
			}
		}
	}
}
