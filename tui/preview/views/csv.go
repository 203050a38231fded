package views

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

var csvView = View{Name: "a table", Applies: isCSV, Render: renderCSV, HeadAbove: largeText}

func isCSV(in *Input) bool {
	if isTSV(in) || in.IsDeclaredAs("text/csv", "application/csv", ".csv") {
		return strings.TrimSpace(in.Text) != "" && !content.LooksLikeJSON(in.Text)
	}
	// A few sentences with a comma each resemble CSV too.
	if !in.LooksLike("text/csv", "text/tab-separated-values") {
		return false
	}
	columns := chooseDialect(in.Text, delimiters).columns
	return strings.Count(in.Head().Text, "\n") >= 3 && (columns >= 3 || in.Declared == "")
}

func isTSV(in *Input) bool { return in.IsDeclaredAs("text/tab-separated-values", ".tsv", ".tab") }

// delimiters are in the order of preference.
const delimiters = "\t;|,"

var delimiterNames = map[rune]string{'\t': "tab", ';': "semicolon", '|': "bar", ',': "comma"}

// NextDelimiter returns the one to try after another.
func NextDelimiter(delimiter rune) rune {
	return rune(delimiters[(strings.IndexRune(delimiters, delimiter)+1)%len(delimiters)])
}

// possibleDelimiters is the one that the user, the text or its label names, or else all.
func possibleDelimiters(in *Input, text string) string {
	switch {
	case in.Delimiter != 0:
		return string(in.Delimiter)
	case declaredDelimiter(text) != "":
		return declaredDelimiter(text)
	case isTSV(in) && strings.Contains(text[:min(len(text), maxRecord)], "\t"):
		return "\t"
	}
	return delimiters
}

// declaredDelimiter reads Excel's "sep=;" line.
func declaredDelimiter(text string) string {
	rest, ok := strings.CutPrefix(text, "sep=")
	if ok && len(rest) > 1 && strings.Contains(delimiters, rest[:1]) && rest[1] < ' ' {
		return rest[:1]
	}
	return ""
}

func renderCSV(ctx context.Context, in *Input) (*page.Page, error) {
	text := in.tableText()
	onlyReturns := !strings.Contains(text, "\n") && strings.Contains(text, "\r") // as Excel for the Mac saves
	if onlyReturns {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	for line := range strings.Lines(text) {
		if len(line) > maxRecord { // before it is split, which takes fifty times its size
			return nil, errWideTable
		}
	}
	format := chooseDialect(text, possibleDelimiters(in, text))
	sheet := &records{source: text}
	sheet.cells = func(row int) []string { return format.split(sheet.text(row, row)) }

	var captions []string
	headerStart := findHeader(text, format)
	for record, err := range format.records(text) {
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			return nil, content.SyntaxErrorAt(text, record.start, err.Error())
		case record.end-record.start > maxRecord || len(record.cells) > maxColumns:
			return nil, errWideTable
		case sheet.columns != nil:
			if err := sheet.add(record.start, record.end, record.cells); err != nil {
				return nil, err
			}
			in.ReportProgress(record.end, len(text))
		case record.start >= headerStart:
			for _, name := range record.cells {
				sheet.addColumn(name)
			}
		case record.start > 0 || declaredDelimiter(text) == "":
			if filled := filledCells(record.cells); len(filled) > 0 {
				captions = append(captions, strings.Join(filled, "  "))
			}
		}
	}
	if sheet.columns == nil {
		return nil, errDeclined
	}
	rendered := sheet.page(in, captions...)
	rendered.Delimiter = format.delimiter
	rendered.Summary += " · " + delimiterNames[format.delimiter] + "-separated"
	if onlyReturns {
		rendered.SourceLines = nil
	}
	return rendered, nil
}

func filledCells(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return strings.TrimSpace(cell) == "" })
}

// maxCaptions is how many records may come before the header.
const maxCaptions = 30

// findHeader returns the offset of the record that names the columns.
func findHeader(text string, format dialect) int {
	sample := format.sample(text)
	if declaredDelimiter(text) != "" && len(sample) > 1 {
		sample = sample[1:]
	}
	sample = sample[:min(len(sample), maxCaptions+1)]
	first := slices.IndexFunc(sample, func(r record) bool { return !isTitle(r.cells, format.columns) })
	if len(sample) == 0 {
		return 0
	}
	if first < 0 {
		return sample[0].start
	}
	// An export may begin with facts, such as "Account:;1234". A fuller row after them is the header.
	for i := len(sample) - 1; i > first; i-- {
		names := filledCells(sample[i].cells)
		afterGap := sample[i].start > sample[i-1].end || len(filledCells(sample[i-1].cells)) == 0
		if len(sample[i].cells) < format.columns-1 || !afterGap && slices.ContainsFunc(names, startsWithNumber) {
			continue
		}
		if !slices.ContainsFunc(sample[first:i], func(r record) bool { return !isFact(r.cells, len(names)) }) {
			return sample[i].start
		}
	}
	return sample[first].start
}

// isTitle recognises a title or a comment above the header.
func isTitle(cells []string, columns int) bool {
	isAlone := len(filledCells(cells)) <= 1 && (len(cells) < columns || columns >= 3)
	return isAlone || strings.HasPrefix(cells[0], "#") && len(cells) != columns
}

// isFact reports whether a record is too short to be the header of that many columns.
func isFact(cells []string, columns int) bool {
	filled := filledCells(cells)
	hasValue := cells[0] != "" && strings.ContainsAny(strings.Join(filled, ""), ":0123456789")
	return len(filled)*2 <= columns || len(filled) < columns && hasValue
}

func startsWithNumber(cell string) bool {
	cell = strings.TrimLeft(cell, "+-")
	return cell != "" && isDigit(cell[0])
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }
