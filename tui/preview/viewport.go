package preview

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/mcpview/mcpview/tui/preview/page"
)

// spot is a row of the screen: a row of the page, and the offset at which a wrapped piece of it starts.
type spot struct{ row, at int }

func (s spot) compare(other spot) int {
	return cmp.Or(cmp.Compare(s.row, other.row), cmp.Compare(s.at, other.at))
}

// position is where the user is in a page.
type position struct {
	top, cursor spot
	left        int // columns scrolled sideways
	folds       folds
	// centre asks for top to be put half a screen above the cursor.
	centre bool
}

// lowestTop is a row that the top of the screen is not below.
func (p *position) lowestTop() int {
	if p.centre {
		return p.cursor.row
	}
	return p.top.row
}

func (p position) scaled(rows, rowsBefore int) position {
	scale := func(s spot) spot { return spot{row: int(int64(s.row) * int64(rows) / int64(rowsBefore))} }
	return position{top: scale(p.top), cursor: scale(p.cursor)}
}

const (
	// wrapBlock is the stretch of a long line that is wrapped by itself, so that
	// any place in it can be found without reading all that comes before.
	wrapBlock = 8 << 10
	// maxLeft is how far text scrolls sideways.
	maxLeft = 8000
	// scrollMargin is how many rows are kept in sight past the cursor.
	scrollMargin = 2
)

// viewport moves through a page by rows of the screen. Nothing here costs more than a few screens.
type viewport struct {
	position
	body          *page.Page
	columns, rows int
	wraps         bool
	breaks        map[spot][]int // by the start of a block
}

func (v *viewport) open(body *page.Page, place position) {
	v.body, v.position, v.breaks = body, place, nil
	v.folds.attach(body)
}

func (v *viewport) empty() bool { return v.body == nil || v.body.Len() == 0 }

// resize sets the room for text, and brings the position back within the page.
func (v *viewport) resize(columns, rows int, wrap bool) {
	columns, wrap = max(columns, 1), wrap && !v.body.Grid
	if columns != v.columns || wrap != v.wraps {
		v.breaks = nil
	}
	if v.columns, v.rows, v.wraps = columns, max(rows, 1), wrap; wrap {
		v.left = 0
	}
	if v.empty() {
		return
	}
	v.top, v.cursor = v.snap(v.top), v.snap(v.cursor)
	if v.centre {
		v.top, v.centre = v.walk(v.cursor, -v.rows/2), false
	}
	v.fill()
	v.show(v.cursor)
}

func (v *viewport) hang(line string) string { return page.Hang(line, v.body.Prose, v.columns) }

// piece returns the row's text and the stretch of it that is on the same row of the screen as s.
func (v *viewport) piece(s spot) (line string, from, to int) {
	line = v.body.Line(s.row)
	if !v.wraps || line == "" {
		return line, 0, len(line)
	}
	blockStart := func(block int) int {
		at := min(block*wrapBlock, len(line))
		for back := 0; back < utf8.UTFMax-1 && at > 0 && at < len(line) && !utf8.RuneStart(line[at]); back++ {
			at--
		}
		return at
	}
	at := min(s.at, len(line)-1)
	block := at / wrapBlock
	if at >= blockStart(block+1) {
		block++
	}
	key := spot{s.row, blockStart(block)}
	breaks := v.breaks[key]
	if breaks == nil {
		breaks = v.wrap(line, key.at, blockStart(block+1))
		if v.breaks == nil || len(v.breaks) > 4*v.rows {
			v.breaks = map[spot][]int{}
		}
		v.breaks[key] = breaks
	}
	i, _ := slices.BinarySearch(breaks, at+1)
	return line, breaks[i-1], breaks[i]
}

func (v *viewport) wrap(line string, from, to int) []int {
	breaks, hang := []int{from}, utf8.RuneCountInString(v.hang(line))
	for from < to {
		from = page.Break(line, from, to, v.columns-min(from, 1)*hang)
		breaks = append(breaks, from)
	}
	return breaks
}

// snap returns the row of the screen that holds s, or is nearest.
func (v *viewport) snap(s spot) spot {
	if row := v.folds.visible(min(s.row, v.body.Len()-1)); row != s.row {
		s = spot{row: row}
	}
	if !v.wraps {
		return spot{row: s.row}
	}
	_, from, _ := v.piece(s)
	return spot{s.row, from}
}

// next returns s itself at the end of the page, as previous does at its start.
func (v *viewport) next(s spot) spot {
	if v.wraps {
		if line, _, to := v.piece(s); to < len(line) {
			return spot{s.row, to}
		}
	}
	if row := v.folds.last(s.row) + 1; row < v.body.Len() {
		return spot{row: row}
	}
	return s
}

func (v *viewport) previous(s spot) spot {
	switch {
	case s.at > 0:
		return v.snap(spot{s.row, s.at - 1})
	case s.row > 0:
		return v.snap(spot{v.folds.visible(s.row - 1), toTheEnd})
	}
	return s
}

func (v *viewport) walk(s spot, rows int) spot {
	switch {
	case rows >= toTheEnd:
		return v.snap(spot{v.folds.visible(v.body.Len() - 1), toTheEnd})
	case rows <= -toTheEnd:
		return spot{}
	}
	step := v.next
	if rows < 0 {
		step, rows = v.previous, -rows
	}
	for ; rows > 0; rows-- {
		next := step(s)
		if next == s {
			break
		}
		s = next
	}
	return s
}

// inSight returns the rows of the screen.
func (v *viewport) inSight() []spot {
	if v.empty() {
		return nil
	}
	spots := append(make([]spot, 0, v.rows), v.top)
	for s := v.next(v.top); len(spots) < v.rows && s != spots[len(spots)-1]; s = v.next(s) {
		spots = append(spots, s)
	}
	return spots
}

func (v *viewport) bottom() spot { return v.walk(v.top, v.rows-1) }

// fill scrolls back if the screen reaches past the end.
func (v *viewport) fill() {
	if bottom := v.bottom(); v.next(bottom) == bottom {
		v.top = v.walk(bottom, 1-v.rows)
	}
}

// show scrolls as little as it takes to have s in sight.
func (v *viewport) show(s spot) {
	if s.compare(v.top) < 0 {
		v.top = s
	} else if s.compare(v.bottom()) > 0 {
		v.top = v.walk(s, 1-v.rows)
	}
}

// move takes the cursor up or down. A longer step takes the screen along.
func (v *viewport) move(rows int) {
	if v.empty() {
		return
	}
	if v.cursor = v.walk(v.cursor, rows); rows > 1 || rows < -1 {
		v.top = v.walk(v.top, rows)
		v.fill()
	}
	v.show(v.walk(v.cursor, cmp.Compare(rows, 0)*min(scrollMargin, v.rows/2)))
	v.show(v.cursor)
}

// scroll moves the screen, and the cursor only if it would be left behind.
func (v *viewport) scroll(rows int) {
	if v.empty() {
		return
	}
	v.top = v.walk(v.top, rows)
	v.fill()
	if bottom := v.bottom(); v.cursor.compare(bottom) > 0 {
		v.cursor = bottom
	} else if v.cursor.compare(v.top) < 0 {
		v.cursor = v.top
	}
}

// jump puts the cursor on s, unfolding what hides it, and centres it unless it is in sight.
func (v *viewport) jump(s spot) {
	if v.empty() {
		return
	}
	s.row = min(s.row, v.body.Len()-1)
	v.folds.reveal(s.row)
	v.cursor = v.snap(s)
	if v.cursor.compare(v.top) < 0 || v.cursor.compare(v.bottom()) > 0 {
		v.top = v.walk(v.cursor, -v.rows/2)
		v.fill()
	}
}

// slide scrolls sideways, as far as the widest row in sight reaches.
func (v *viewport) slide(columns int) {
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
	for _, s := range v.inSight() {
		measure(v.body.Line(s.row))
	}
	v.left = min(left, max(widest-v.columns, min(v.left, left), 0))
}

// slideTo scrolls sideways until a stretch of the cursor's row is in sight. It reports false if that is too far.
func (v *viewport) slideTo(from, to int) bool {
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
