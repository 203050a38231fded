// Package natural orders names as people do: "file2" before "File10".
package natural

import (
	"cmp"
	"strings"
)

// Compare orders numbers by value and ASCII letters without regard to case. Only
// identical strings are equal.
func Compare(a, b string) int {
	same := 0
	for same < len(a) && same < len(b) && a[same] == b[same] {
		same++
	}
	for same > 0 && isDigit(a[same-1]) {
		same--
	}
	x, y := a[same:], b[same:]
	for x != "" && y != "" {
		var order int
		if isDigit(x[0]) && isDigit(y[0]) {
			var m, n string
			m, x = cutNumber(x)
			n, y = cutNumber(y)
			order = len(m) - len(n)
			if order == 0 {
				order = strings.Compare(m, n)
			}
		} else {
			order = lower(x[0]) - lower(y[0])
			x, y = x[1:], y[1:]
		}
		if order != 0 {
			return order
		}
	}
	return cmp.Or(len(x)-len(y), strings.Compare(a, b))
}

// cutNumber splits off leading digits, less their leading zeros.
func cutNumber(text string) (digits, rest string) {
	start := 0
	for start < len(text) && text[start] == '0' {
		start++
	}
	end := start
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[start:end], text[end:]
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func lower(b byte) int {
	if 'A' <= b && b <= 'Z' {
		b += 'a' - 'A'
	}
	return int(b)
}
