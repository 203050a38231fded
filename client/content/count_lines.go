package content

import "strings"

// CountLines counts a last line that has no line break too.
func CountLines(text string) int {
	lines := strings.Count(text, "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		lines++
	}
	return lines
}
