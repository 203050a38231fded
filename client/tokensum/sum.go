// Package tokensum counts the tokens of many resources, and sums them by folder. The browser and ls both use it.
//
// Read counts resources once, and NewTree adds counts up. A Counter does both in the background, and keeps the tree
// current. What one resource costs is for bundle.Count to say.
package tokensum

import (
	"strings"

	"github.com/mcpview/mcpview/client/content"
)

// Sum is the tokens of one resource, or of several.
type Sum struct {
	Tokens int
	// Each resource is in one of these counts.
	Counted, Uncounted, Failed int32
	// Estimated is set if any count is an estimate, as an image's is.
	Estimated bool
}

// Plus adds two sums.
func (s Sum) Plus(other Sum) Sum {
	return Sum{
		Tokens: s.Tokens + other.Tokens, Estimated: s.Estimated || other.Estimated,
		Counted: s.Counted + other.Counted, Uncounted: s.Uncounted + other.Uncounted, Failed: s.Failed + other.Failed,
	}
}

// Resources is how many resources the sum is about.
func (s Sum) Resources() int32 { return s.Counted + s.Uncounted + s.Failed }

// Partial reports whether Tokens leaves any resource out.
func (s Sum) Partial() bool { return s.Counted < s.Resources() }

// Share is how s compares with the largest sum, from 0 to 1.
func (s Sum) Share(largest Sum) float64 {
	return float64(s.Tokens) / float64(max(largest.Tokens, s.Tokens, 1))
}

// Exact spells the sum in full: "12,345", "~12,345" for an estimate, and "≥12,345" if it is partial. With nothing
// counted it is "?", or "✗" if all reads failed. It is "" if there is nothing to count.
func (s Sum) Exact() string { return s.spell(content.Number(s.Tokens)) }

// Short is Exact in at most five cells: "812", "1.2k", "≥340k".
func (s Sum) Short() string {
	// It is rounded as a size is, less the unit.
	return s.spell(strings.ReplaceAll(strings.TrimSuffix(content.Size(s.Tokens), "B"), " ", ""))
}

func (s Sum) spell(number string) string {
	switch {
	case s.Resources() == 0:
		return ""
	case s.Counted == 0 && s.Uncounted == 0:
		return "✗"
	case s.Counted == 0:
		return "?"
	case s.Partial():
		return "≥" + number
	case s.Estimated:
		return "~" + number
	}
	return number
}
