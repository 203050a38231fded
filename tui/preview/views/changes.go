package views

import (
	"context"
	"iter"
	"strings"

	"github.com/mcpview/mcpview/client/content"
)

// Change says that the lines From up to To took the place of those from OldFrom up to OldTo. They count from 0.
type Change struct{ From, To, OldFrom, OldTo int }

// Changes yields each run of lines that differ between two texts.
func Changes(ctx context.Context, old, new string) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for hunk := range content.Hunks(ctx, old, new) {
			c := Change{hunk.NewStart, hunk.NewStart, hunk.OldStart, hunk.OldStart}
			for line := range strings.Lines(hunk.Body + " ") {
				switch line[0] {
				case '-':
					c.OldTo++
				case '+':
					c.To++
				case ' ':
					if (c.To > c.From || c.OldTo > c.OldFrom) && !yield(c) {
						return
					}
					c = Change{c.To + 1, c.To + 1, c.OldTo + 1, c.OldTo + 1}
				}
			}
		}
	}
}
