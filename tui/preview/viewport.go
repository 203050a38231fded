package preview

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/mcpview/mcpview/tui/preview/page"
)

// screenRow is a row of the screen: a row of the page, and the byte offset at which this wrapped piece of it starts.
type screenRow struct{ row, offset int }

func (s screenRow) compare(other screenRow) int {
	return cmp.Or(cmp.Compare(s.row, other.row), cmp.Compare(s.offset, other.offset))
}

// position is where the user is in a page.
type position struct {
	top, cursor screenRow
	left        int // columns scrolled sideways
	folds       folds
	// centre asks for top to be put half a screen above the cursor.
	centre bool
}

// lowestTop is the last row that can be at the top of the screen. Before centring, the exact row is not known.
func (p *position) lowestTop() int {
	if p.centre {
		return p.cursor.row
	}
	return p.top.row
}

// scaled keeps the position at the same share of a page whose number of rows has changed.
func (p position) scaled(rows, rowsBefore int) position {
	scale := func(s screenRow) screenRow {
		return screenRow{row: int(int64(s.row) * int64(rows) / int64(rowsBefore))}
	}
	return position{top: scale(p.top), cursor: scale(p.cursor)}
}

const (
	// wrapBlock is the stretch of a long line that is wrapped by itself, so that
	// any place in it can be found without reading all that comes before.
	wrapBlock = 8 << 10
	// maxLeft is how far text scrolls sideways.
	maxLeft = 8000
	// scrollMargin is how many rows are kept visible past the cursor.
	scrollMargin = 2
)

// viewport moves through a page by rows of the screen. Nothing here costs more than a few screens.
type viewport struct {
	position
	body          *page.Page
	columns, rows int
	wraps         bool
	// breaks caches where rows wrap, by the start of each wrapBlock.
	breaks map[screenRow][]int
}

func (v *viewport) open(body *page.Page, place position) {
	v.body, v.position, v.breaks = body, place, nil
	v.folds.carryOver(body)
}

func (v *viewport) empty() bool { return v.body == nil || v.body.Len() == 0 }

// resize sets the room for text, and brings the position back within the page.
func (v *viewport) resize(columns, rows int, wrap bool) {
	columns, wrap = max(columns, 1), wrap && !v.body.Grid
	if columns != v.columns || wrap != v.wraps {
		v.breaks = nil
	}
	v.columns, v.rows, v.wraps = columns, max(rows, 1), wrap
	if wrap {
		v.left = 0
	}
	if v.empty() {
		return
	}
	v.top, v.cursor = v.nearestRow(v.top), v.nearestRow(v.cursor)
	if v.centre {
		v.top, v.centre = v.walk(v.cursor, -v.rows/2), false
	}
	v.clampToEnd()
	v.scrollTo(v.cursor)
}

func (v *viewport) wrapIndent(line string) string {
	return page.WrapIndent(line, v.body.Prose, v.columns)
}

// wrappedPiece returns the row's text and the stretch of it that is on the same row of the screen as s.
func (v *viewport) wrappedPiece(s screenRow) (line string, from, to int) {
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
	at := min(s.offset, len(line)-1)
	block := at / wrapBlock
	if at >= blockStart(block+1) {
		block++
	}
	key := screenRow{s.row, blockStart(block)}
	breaks := v.breaks[key]
	if breaks == nil {
		breaks = v.wrap(line, key.offset, blockStart(block+1))
		if v.breaks == nil || len(v.breaks) > 4*v.rows {
			v.breaks = map[screenRow][]int{}
		}
		v.breaks[key] = breaks
	}
	i, _ := slices.BinarySearch(breaks, at+1)
	return line, breaks[i-1], breaks[i]
}

func (v *viewport) wrap(line string, from, to int) []int {
	breaks, indent := []int{from}, utf8.RuneCountInString(v.wrapIndent(line))
	for from < to {
		width := v.columns
		if from > 0 {
			width -= indent
		}
		from = page.Break(line, from, to, width)
		breaks = append(breaks, from)
	}
	return breaks
}

// nearestRow returns the row of the screen that holds s, or is nearest.
func (v *viewport) nearestRow(s screenRow) screenRow {
	if row := v.folds.visible(min(s.row, v.body.Len()-1)); row != s.row {
		s = screenRow{row: row}
	}
	if !v.wraps {
		return screenRow{row: s.row}
	}
	_, from, _ := v.wrappedPiece(s)
	return screenRow{s.row, from}
}

// next returns the following row of the screen, or s itself at the end of the page.
func (v *viewport) next(s screenRow) screenRow {
	if v.wraps {
		if line, _, to := v.wrappedPiece(s); to < len(line) {
			return screenRow{s.row, to}
		}
	}
	if row := v.folds.last(s.row) + 1; row < v.body.Len() {
		return screenRow{row: row}
	}
	return s
}

// previous returns the row of the screen before s, or s itself at the start of the page.
func (v *viewport) previous(s screenRow) screenRow {
	switch {
	case s.offset > 0:
		return v.nearestRow(screenRow{s.row, s.offset - 1})
	case s.row > 0:
		return v.nearestRow(screenRow{v.folds.visible(s.row - 1), toTheEnd})
	}
	return s
}

// walk returns the row of the screen that is some rows below s, or above it if rows is negative.
func (v *viewport) walk(s screenRow, rows int) screenRow {
	switch {
	case rows >= toTheEnd:
		return v.nearestRow(screenRow{v.folds.visible(v.body.Len() - 1), toTheEnd})
	case rows <= -toTheEnd:
		return screenRow{}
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

// visibleRows returns the rows of the screen.
func (v *viewport) visibleRows() []screenRow {
	if v.empty() {
		return nil
	}
	rows := append(make([]screenRow, 0, v.rows), v.top)
	for s := v.next(v.top); len(rows) < v.rows && s != rows[len(rows)-1]; s = v.next(s) {
		rows = append(rows, s)
	}
	return rows
}

func (v *viewport) bottom() screenRow { return v.walk(v.top, v.rows-1) }

// clampToEnd scrolls back if the screen reaches past the end.
func (v *viewport) clampToEnd() {
	if bottom := v.bottom(); v.next(bottom) == bottom {
		v.top = v.walk(bottom, 1-v.rows)
	}
}

// scrollTo scrolls as little as it takes to have s visible.
func (v *viewport) scrollTo(s screenRow) {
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
	v.cursor = v.walk(v.cursor, rows)
	if rows > 1 || rows < -1 {
		v.top = v.walk(v.top, rows)
		v.clampToEnd()
	}
	v.scrollTo(v.walk(v.cursor, cmp.Compare(rows, 0)*min(scrollMargin, v.rows/2)))
	v.scrollTo(v.cursor)
}

// scroll moves the screen, and the cursor only if it would be left behind.
func (v *viewport) scroll(rows int) {
	if v.empty() {
		return
	}
	v.top = v.walk(v.top, rows)
	v.clampToEnd()
	if bottom := v.bottom(); v.cursor.compare(bottom) > 0 {
		v.cursor = bottom
	} else if v.cursor.compare(v.top) < 0 {
		v.cursor = v.top
	}
}

// jump puts the cursor on s, unfolding what hides it, and centres it unless it is visible.
func (v *viewport) jump(s screenRow) {
	if v.empty() {
		return
	}
	s.row = min(s.row, v.body.Len()-1)
	v.folds.reveal(s.row)
	v.cursor = v.nearestRow(s)
	if v.cursor.compare(v.top) < 0 || v.cursor.compare(v.bottom()) > 0 {
		v.top = v.walk(v.cursor, -v.rows/2)
		v.clampToEnd()
	}
}
