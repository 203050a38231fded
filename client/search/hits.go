package search

import (
	"context"
	"iter"
	"strings"
)

func (q Query) hits(ctx context.Context, page Page) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		// The line is copied, so that a hit does not keep its whole page in memory.
		send := func(hit Hit) bool {
			hit.Text = strings.Clone(hit.Text)
			return yield(hit)
		}
		earlier := 0 // the lines of earlier parts
		for part, text := range page.Parts {
			if part == len(page.Parts)-1 && !q.needle.in(text) {
				return
			}
			// before has the last lines that were not sent, and after counts those that the last match is still owed.
			var before []Hit
			number, after := 0, 0
			for line := range strings.Lines(text) {
				number++
				if number%1024 == 0 && ctx.Err() != nil || page.To > 0 && earlier+number > page.To {
					return
				}
				if earlier+number < page.From {
					continue
				}
				line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
				found := q.Find(line, 1)
				if found == nil && after == 0 && q.Before == 0 {
					continue
				}
				hit := Hit{Line: earlier + number, Part: part, PartLine: number, Text: line, IsContext: found == nil}
				switch {
				case found == nil && after == 0:
					before = append(before[max(0, len(before)-q.Before+1):], hit)
					continue
				case found == nil:
					after--
				default:
					hit.Start, hit.End, after = found[0][0], found[0][1], q.After
					if page.Where != nil {
						hit.Place = page.Where(part, number, hit.Start)
					}
				}
				for _, each := range before {
					if !send(each) {
						return
					}
				}
				before = before[:0]
				if !send(hit) {
					return
				}
			}
			earlier += number
		}
	}
}
