package main

import (
	"bufio"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/mcpview/mcpview/client/content"
)

// column describes one column of a table.
type column struct {
	title      string
	alignRight bool
	// optional is for detail that is cut or left out when the terminal is too narrow.
	optional bool
}

const (
	columnGap = 2
	// minOptionalWidth is the least of a column that is worth showing.
	minOptionalWidth = 12
	// maxPadding keeps one long cell from spreading every row.
	maxPadding = 100
)

// printTable prints aligned rows, made safe. A column with nothing in it is left out.
func (a *app) printTable(columns []column, rows [][]string) error {
	if len(rows) == 0 {
		return nil
	}
	widths, titles := make([]int, len(columns)), make([]string, len(columns))
	for _, row := range rows {
		for i := range row {
			row[i] = content.Safe(row[i])
			if row[i] != "" {
				widths[i] = min(max(widths[i], ansi.StringWidth(row[i]), len(columns[i].title)), maxPadding)
			}
			titles[i] = columns[i].title
		}
	}
	if screen, _, err := term.GetSize(a.stdout.Fd()); err == nil && screen > 0 {
		fitColumns(columns, widths, screen)
	}
	line := func(row []string) string {
		var text strings.Builder
		for i, cell := range row {
			if widths[i] == 0 {
				continue
			}
			if columns[i].optional && a.onTerminal {
				cell = ansi.Truncate(cell, widths[i], "…")
			}
			padding := strings.Repeat(" ", max(0, widths[i]-ansi.StringWidth(cell)))
			if columns[i].alignRight {
				cell, padding = padding+cell, ""
			}
			text.WriteString(cell + padding + strings.Repeat(" ", columnGap))
		}
		return strings.TrimRight(text.String(), " ")
	}
	out := bufio.NewWriter(a.stdout)
	_, _ = out.WriteString(a.styled(styleFaint, line(titles)) + "\n")
	for _, row := range rows {
		_, _ = out.WriteString(line(row) + "\n") // Flush returns the first error.
	}
	return out.Flush()
}

// fitColumns narrows the optional columns, from the right, until the table fits.
func fitColumns(columns []column, widths []int, screen int) {
	excess := -columnGap - screen
	for _, width := range widths {
		if width > 0 {
			excess += width + columnGap
		}
	}
	for i, width := range slices.Backward(widths) {
		switch {
		case excess <= 0 || width == 0 || !columns[i].optional:
		case width-excess >= minOptionalWidth:
			widths[i], excess = width-excess, 0
		default:
			widths[i], excess = 0, excess-width-columnGap
		}
	}
}
