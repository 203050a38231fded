package textscreen

import (
	"slices"
	"strings"

	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// Help lists the bindings in as many columns as fit, those of one scope first.
func Help(bindings keys.Map, first keys.Scope) Compose {
	const keyWidth, leastColumn = 18, 58
	others := slices.DeleteFunc(slices.Clone(keys.Scopes), func(s keys.Scope) bool { return s == first })
	scopes := append([]keys.Scope{first}, others...)
	return func(theme *themes.Theme, width int) []paint.Line {
		columns := make([][]paint.Line, max(1, width/leastColumn))
		columnWidth, height := width/len(columns), 0
		for _, scope := range scopes {
			section := []paint.Line{paint.Text(" "+string(scope), theme.Title)}
			for _, binding := range bindings.In(scope) {
				key := paint.Text("  "+strings.Join(binding.Keys, " "), theme.Accent)
				for _, row := range paint.Wrap(binding.Help, themes.Style{}, columnWidth-keyWidth-2, 3) {
					section, key = append(section, append(key.Fit(keyWidth).Add(" ", theme.Muted), row...)), nil
				}
			}
			shortest := 0
			for i := range columns {
				if len(columns[i]) < len(columns[shortest]) {
					shortest = i
				}
			}
			columns[shortest] = append(append(columns[shortest], section...), nil)
			height = max(height, len(columns[shortest])-1)
		}
		lines := make([]paint.Line, height)
		for _, column := range columns {
			lines = paint.Beside(lines, paint.Block(column, columnWidth, height))
		}
		return lines
	}
}
