package paint

// List is the cursor and the scroll position of a list of rows. The zero value is at the top.
//
// Its owner calls Scroll whenever the cursor, the number of rows or the height has changed. Drawing changes nothing.
type List struct {
	Cursor int
	top    int // the first row that shows
}

// Move shifts the cursor by rows, within count rows.
func (l *List) Move(rows, count int) { l.Cursor = max(0, min(l.Cursor+rows, count-1)) }

// Scroll keeps the cursor within count rows, and scrolls as little as it takes for the cursor to show in height.
func (l *List) Scroll(count, height int) {
	l.Move(0, count)
	l.top = max(0, min(max(l.top, l.Cursor-height+1), l.Cursor, count-height))
}

// View draws the rows that show in height. The cursor's row is always among them.
func (l List) View(count, height int, row func(i int, current bool) Line) []Line {
	l.Scroll(count, height) // on a copy
	var lines []Line
	for i := l.top; i < min(count, l.top+height); i++ {
		lines = append(lines, row(i, i == l.Cursor))
	}
	return lines
}

// Click puts the cursor on the row that shows at y, if there is one.
func (l *List) Click(y, count int) {
	if y >= 0 && l.top+y < count {
		l.Cursor = l.top + y
	}
}
