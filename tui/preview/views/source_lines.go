package views

import (
	"github.com/mcpview/mcpview/tui/preview/page"
)

// reindentedSourceLines is the SourceLines of a layout that differs from its source only in white space.
func reindentedSourceLines(source string, laidOut *page.Text) func(first, last int) (int, int) {
	return func(first, last int) (int, int) {
		return matchSourceLines(source, laidOut.String(), laidOut.Offset(first), laidOut.Offset(last+1))
	}
}

// matchSourceLines returns the lines of source that hold laidOut[from:to], by counting the bytes that are not space.
func matchSourceLines(source, laidOut string, from, to int) (first, last int) {
	nonSpace := func(text string) (count int) {
		for i := range len(text) {
			if text[i] > ' ' {
				count++
			}
		}
		return count
	}
	skip := nonSpace(laidOut[:from])
	end := skip + nonSpace(laidOut[from:to])
	for i, seen, line := 0, 0, 1; i < len(source) && seen < end; i++ {
		if source[i] == '\n' {
			line++
		} else if source[i] > ' ' {
			if seen == skip {
				first = line
			}
			seen, last = seen+1, line
		}
	}
	if first == 0 {
		return 0, 0
	}
	return first, last
}
