package preview

import (
	"github.com/mcpview/mcpview/tui/preview/page"
)

// scrollSideways scrolls sideways, as far as the widest visible row reaches.
func (v *viewport) scrollSideways(columns int) {
	left, widest := max(v.left+columns, 0), 0
	if !v.body.Grid {
		left = min(left, maxLeft)
	}
	measure := func(line string) {
		if widest < left+v.columns {
			_, cells := page.Measure(line, left+2*v.columns)
			widest = max(widest, cells)
		}
	}
	if header := v.body.Header; header != nil {
		measure(header.Line(header.Len() - 1))
	}
	for _, s := range v.visibleRows() {
		measure(v.body.Line(s.row))
	}
	v.left = min(left, max(widest-v.columns, min(v.left, left), 0))
}

// scrollSidewaysTo makes a stretch of the cursor's row visible. It reports false if that is too far.
func (v *viewport) scrollSidewaysTo(from, to int) bool {
	if v.wraps {
		return true
	}
	if from > maxLeft && !v.body.Grid {
		return false
	}
	line := v.body.Line(v.cursor.row)
	_, start := page.Measure(line[:from], toTheEnd>>8)
	if _, cells := page.Measure(line[from:to], v.columns); start < v.left || start+cells > v.left+v.columns {
		v.left = 0
		if start+cells > v.columns {
			v.left = start - (v.columns-cells)/2
		}
	}
	return true
}

func (v *viewport) sidewaysStep() int { return max(v.columns/4, 1) }

// leftward is the left key: it scrolls back, or else folds the block, or else goes to its parent.
func (v *viewport) leftward() {
	switch row := v.cursor.row; {
	case v.left > 0:
		v.scrollSideways(-v.sidewaysStep())
	case v.folds.foldable(row) && !v.folds.closed(row):
		v.folds.toggle(row)
	case v.body.Outline != nil:
		if parents := v.body.Outline.Parents(row); len(parents) > 0 {
			v.jump(screenRow{row: parents[len(parents)-1]})
		}
	}
}

// rightward is the right key: it unfolds the block, or else scrolls on.
func (v *viewport) rightward() {
	if v.folds.closed(v.cursor.row) {
		v.folds.toggle(v.cursor.row)
	} else if !v.wraps {
		v.scrollSideways(v.sidewaysStep())
	}
}
