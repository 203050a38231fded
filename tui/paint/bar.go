package paint

import (
	"strings"

	"github.com/mcpview/mcpview/themes"
)

// Bar draws share, a number from 0 to 1, as a bar that is width cells wide. It is exact to half a cell, and any
// share above zero shows. A share that is out of range is drawn as the nearest end, and NaN as zero.
func Bar(share float64, width int, filled, empty themes.Style) Line {
	if width <= 0 {
		return nil
	}
	halves := 0
	if share > 0 {
		halves = max(1, int(min(share, 1)*float64(2*width)))
	}
	done := strings.Repeat("━", halves/2) + strings.Repeat("╸", halves%2)
	return Text(done, filled).Add(strings.Repeat("─", width-(halves+1)/2), empty)
}
