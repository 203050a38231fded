package help

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

const (
	// Two columns fit in a terminal of 80. Where there is more room, fewer lines wrap in wider ones.
	narrowColumn, wideColumn = 39, 52
	// The room for a binding's keys in each. Longer ones take more lines.
	narrowKeys, wideKeys = 10, 16
)

// matching returns the bindings that have every word of a search in their keys, help, action or scope. A word of one
// character is a key, since nearly every binding has any letter somewhere.
func matching(bindings keys.Map, search string) keys.Map {
	return slices.DeleteFunc(slices.Clone(bindings), func(b keys.Binding) bool {
		text := strings.ToLower(fmt.Sprintln(b.Help, b.Action, b.Scope, strings.Join(b.Keys, " ")))
		return slices.ContainsFunc(strings.Fields(search), func(word string) bool {
			if len(word) == 1 {
				return !slices.Contains(b.Keys, word)
			}
			return !strings.Contains(text, strings.ToLower(word))
		})
	})
}

// inColumns lists the bindings in as many columns as fit, those of one scope first.
func inColumns(theme *themes.Theme, bindings keys.Map, first keys.Scope, width int) []paint.Line {
	others := slices.DeleteFunc(slices.Clone(keys.Scopes), func(s keys.Scope) bool { return s == first })
	columns := make([][]paint.Line, max(1, min(2, width/narrowColumn), width/wideColumn))
	columnWidth, height := width/len(columns), 0
	for _, scope := range append([]keys.Scope{first}, others...) {
		inScope := bindings.In(scope)
		if len(inScope) == 0 {
			continue
		}
		shortest := 0
		for i := range columns {
			if len(columns[i]) < len(columns[shortest]) {
				shortest = i
			}
		}
		columns[shortest] = append(columns[shortest], paint.Text(" "+string(scope), theme.Title))
		for _, binding := range inScope {
			columns[shortest] = append(columns[shortest], entry(theme, binding, columnWidth)...)
		}
		height = max(height, len(columns[shortest]))
		columns[shortest] = append(columns[shortest], nil)
	}
	lines := make([]paint.Line, height)
	for _, column := range columns {
		lines = paint.Beside(lines, paint.Block(column, columnWidth, height))
	}
	return lines
}

// entry draws a binding's keys with its help beside them.
func entry(theme *themes.Theme, binding keys.Binding, width int) []paint.Line {
	const maxLines = 4
	keyWidth := narrowKeys
	if width >= wideColumn {
		keyWidth = wideKeys
	}
	names := paint.Wrap(strings.Join(binding.Keys, " "), theme.Accent, keyWidth, maxLines)
	help := paint.Wrap(binding.Help, themes.Style{}, width-keyWidth-3, maxLines)
	height := max(len(names), len(help))
	margin := paint.Block(nil, 1, height)
	left := paint.Beside(margin, paint.Block(names, keyWidth+1, height))
	return paint.Beside(left, paint.Block(help, width-keyWidth-2, height))
}
