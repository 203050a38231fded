package paint

import "github.com/mcpview/mcpview/client/content"

// KeepEnd shortens a path from the front, since the file name is the most useful part.
func KeepEnd(path string, width int) string {
	runes := []rune(path[max(0, len(path)-(max(width, 0)+1)*bytesPerCell):])
	if cut := Overflow(runes, width); cut > 0 {
		return "…" + string(runes[cut:])
	}
	return path
}

// Overflow is how many leading runes must be replaced by an ellipsis for the rest to fit in width.
func Overflow(runes []rune, width int) int {
	fits := func(from, width int) bool { return cells(content.Safe(string(runes[from:]))) <= width }
	if len(runes) <= 2*width && fits(0, width) {
		return 0
	}
	cut := min(max(1, len(runes)-width+1), len(runes))
	for cut < len(runes) && !fits(cut, width-1) {
		cut++
	}
	return cut
}
