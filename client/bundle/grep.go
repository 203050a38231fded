package bundle

import (
	"context"
	"iter"
	"regexp"
	"strings"

	"github.com/mcpview/mcpview/client/ordered"
)

// Hit is a line that matches.
type Hit struct {
	// Line is counted from 1 through all text parts.
	Line int
	// Part is the index of the part that has it, and PartLine its number there.
	Part, PartLine int
	// Text is the line without its line break, and Text[Start:End] its first match.
	Text       string
	Start, End int
}

// Searched is the outcome for one item.
type Searched struct {
	Item Item
	Hits []Hit
	// Missing says what was not searched, if the server gave only a part.
	Missing string
	Err     error
}

// Grep reads items side by side and yields, in order, the lines of each that match.
// Binary content has no lines. It stops early when ctx ends.
func Grep(ctx context.Context, pattern *regexp.Regexp, items iter.Seq[Item]) iter.Seq[Searched] {
	needle := requiredText(pattern)
	return ordered.Map(ctx, Reads, items, func(ctx context.Context, item Item) Searched {
		reading, err := item.read(ctx)
		if err != nil {
			return Searched{Item: item, Err: err}
		}
		parts := decode(reading)
		searched := Searched{Item: item, Missing: Missing(reading)}
		for i, part := range parts {
			for _, hit := range search(ctx, pattern, needle, part) {
				hit.Part, hit.PartLine = i, hit.Line-part.firstLine+1
				searched.Hits = append(searched.Hits, hit)
			}
		}
		return searched
	})
}

func search(ctx context.Context, pattern *regexp.Regexp, needle needle, part decoded) (hits []Hit) {
	if !needle.in(part.text) {
		return nil
	}
	number := part.firstLine - 1
	for line := range strings.Lines(part.text) {
		if number++; number%1024 == 0 && ctx.Err() != nil {
			return nil
		}
		if !needle.in(line) {
			continue
		}
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if at := pattern.FindStringIndex(line); at != nil {
			// A copy, so that a hit does not keep its whole resource in memory.
			hits = append(hits, Hit{Line: number, Text: strings.Clone(line), Start: at[0], End: at[1]})
		}
	}
	return hits
}
