package details

import (
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/tokensum"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

// Totals is the count and size of what is beneath row i.
func Totals(layout *catalog.Layout, i int) string {
	row, noun := &layout.Rows[i], "resource"
	switch row.Kind {
	case catalog.Branch:
		noun = layout.Rows[i+1].Kind.String()
	case catalog.Server:
		noun = "item"
	}
	totals := content.Count(row.Group.Count, noun)
	if row.Group.Bytes > 0 {
		totals += " · " + content.Size(row.Group.Bytes)
	}
	return totals
}

// Tokens spells a sum with its unit. It is "" if there is nothing to count.
func Tokens(sum tokensum.Sum) string {
	switch figure := sum.Exact(); figure {
	case "":
		return ""
	case "1":
		return "1 token"
	default:
		return figure + " tokens"
	}
}

// Children sums up the rows directly beneath row i: each with its share of the whole, or its description.
// With tokens, the figures and bars are those of the tree.
func Children(theme *themes.Theme, layout *catalog.Layout, tokens *tokensum.Tree, i, width, height int) []paint.Line {
	parent := layout.Rows[i].Group
	var lines []paint.Line
	for child := i + 1; child < int(parent.End); child++ {
		row := &layout.Rows[child]
		if len(lines) >= height-1 && child+1 < int(parent.End) {
			rest := layout.Rows[i+1].Rank + parent.Count - row.Rank
			return append(lines, paint.Text("   … and "+content.Number(rest)+" more", theme.Muted))
		}
		label, _ := layout.Label(child)
		name, count, bytes := paint.Text("   ", theme.Muted).Add(label, themes.Style{}), int32(1), int64(0)
		figures, first := "", child
		if row.Group != nil {
			name = paint.Text(" ▸ ", theme.Muted).Add(label, theme.Folder)
			count, bytes = row.Group.Count, row.Group.Bytes
			figures = Totals(layout, child)
			child = int(row.Group.End) - 1
		} else if row.Entry.Size >= 0 {
			bytes = row.Entry.Size
			figures = content.Size(bytes)
		}
		share := float64(count) / float64(parent.Count)
		if parent.Bytes > 0 {
			share = float64(bytes) / float64(parent.Bytes)
		}
		if tokens != nil && tokens.Sum(first).Resources() > 0 {
			figures, share = Tokens(tokens.Sum(first)), tokens.Share(first)
		}
		if figures == "" {
			lines = append(lines, name.Add("  "+paint.OneLine(row.Entry.Description), theme.Muted))
			continue
		}
		bar := paint.Bar(share, width/6, theme.Accent, theme.Border)
		right := append(paint.Text(" "+figures+"  ", theme.Muted), bar...).Add(" ", theme.Border)
		lines = append(lines, paint.Spread(name, right, width))
	}
	return lines
}
