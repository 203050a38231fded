package paint

// List is a cursor in a scrolling list of rows.
type List struct {
	Cursor int
	top    int
}

// Move shifts the cursor within count rows.
func (l *List) Move(rows, count int) { l.Cursor = max(0, min(l.Cursor+rows, count-1)) }

// Draw scrolls so that the cursor shows, and draws the rows that fit in height.
func (l *List) Draw(count, height int, row func(i int, current bool) Line) []Line {
	l.Move(0, count)
	l.top = max(0, min(max(l.top, l.Cursor-height+1), l.Cursor, count-height))
	var lines []Line
	for i := l.top; i < min(count, l.top+height); i++ {
		lines = append(lines, row(i, i == l.Cursor))
	}
	return lines
}

// Click puts the cursor on the row last drawn at y, if there is one.
func (l *List) Click(y, count int) {
	if y >= 0 && l.top+y < count {
		l.Cursor = l.top + y
	}
}
