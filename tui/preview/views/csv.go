package views

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

var csvView = View{Name: "a table", Applies: isCSV, Render: renderCSV, HeadAbove: largeText}

func isCSV(in *Input) bool {
	if in.IsDeclaredAs("text/csv", "application/csv", "text/tab-separated-values", ".csv", ".tsv", ".tab") {
		return strings.TrimSpace(in.Text) != "" && !content.LooksLikeJSON(in.Text)
	}
	// A few sentences with a comma each resemble CSV too.
	if !in.LooksLike("text/csv", "text/tab-separated-values") {
		return false
	}
	_, columns := chooseDelimiter(in.Text)
	return strings.Count(in.Head().Text, "\n") >= 3 && (columns >= 3 || in.Declared == "")
}

// maxCaptions is how many lines may come before the header.
const maxCaptions = 5

func renderCSV(ctx context.Context, in *Input) (*page.Page, error) {
	text := in.Text
	onlyReturns := !strings.Contains(text, "\n") && strings.Contains(text, "\r") // as Excel for the Mac saves
	if onlyReturns {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	for line := range strings.Lines(text) {
		if len(line) > maxRecord { // before it is split, which takes fifty times its size
			return nil, errWideTable
		}
	}
	delimiter, usual := chooseDelimiter(text)
	sheet := &records{source: text}
	sheet.cells = func(row int) []string { return splitRecord(sheet.text(row, row), delimiter) }

	var captions []string
	reader := newCSVReader(in.Reader(ctx, text), delimiter)
	for {
		start := int(reader.InputOffset())
		cells, err := reader.Read()
		end := int(reader.InputOffset())
		start = end - len(strings.TrimLeft(text[start:end], "\r\n"))
		if errors.Is(err, io.EOF) {
			break
		}
		if quoting, ok := errors.AsType[*csv.ParseError](err); ok {
			if quoting.StartLine != quoting.Line {
				return nil, content.SyntaxErrorAt(text, start, "a quotation mark in this row is not closed")
			}
			cells = splitRecord(strings.TrimRight(text[start:end], "\r\n"), delimiter)
		} else if err != nil {
			return nil, err
		}
		switch {
		case end-start > maxRecord || len(cells) > maxColumns:
			return nil, errWideTable
		case sheet.columns != nil:
			if err := sheet.add(start, end, cells); err != nil {
				return nil, err
			}
		case start == 0 && declaredDelimiter(text) != 0:
		case len(captions) < maxCaptions && isCaption(cells, usual):
			if caption := strings.TrimRight(text[start:end], string(delimiter)+" \r\n"); caption != "" {
				captions = append(captions, caption)
			}
		default:
			for _, name := range cells {
				sheet.addColumn(name)
			}
		}
	}
	if sheet.columns == nil {
		return nil, errDeclined
	}
	rendered := sheet.page("Table", captions...)
	if onlyReturns {
		rendered.SourceLines = nil
	}
	return rendered, nil
}

func newCSVReader(from io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(from)
	reader.Comma = delimiter
	reader.FieldsPerRecord = -1 // rows may differ in length
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = delimiter != '\t'
	return reader
}

// buffers keeps csv.NewReader from allocating a large buffer for each short record.
var buffers = sync.Pool{New: func() any { return bufio.NewReader(nil) }}

// splitRecord reads one record. Quotes that break the rules are kept as text.
func splitRecord(record string, delimiter rune) []string {
	read := func(lazy bool) ([]string, error) {
		buffer := buffers.Get().(*bufio.Reader)
		defer buffers.Put(buffer)
		buffer.Reset(strings.NewReader(record))
		reader := newCSVReader(buffer, delimiter)
		reader.LazyQuotes = lazy
		return reader.Read()
	}
	cells, err := read(false)
	if errors.Is(err, csv.ErrBareQuote) {
		cells, err = read(true)
	}
	if err != nil {
		return strings.Split(record, string(delimiter))
	}
	return cells
}

// isCaption recognises a title or a comment above the header.
func isCaption(cells []string, usual int) bool {
	filled := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
	return filled <= 1 && (len(cells) < usual || usual >= 3) || strings.HasPrefix(cells[0], "#") && len(cells) != usual
}

const delimiters = "\t;,|"

// declaredDelimiter reads Excel's "sep=;" line.
func declaredDelimiter(text string) rune {
	rest, ok := strings.CutPrefix(text, "sep=")
	if ok && len(rest) > 1 && strings.Contains(delimiters, rest[:1]) && rest[1] < ' ' {
		return rune(rest[0])
	}
	return 0
}

// chooseDelimiter finds the one that splits most of the first records alike, and into how many columns.
func chooseDelimiter(text string) (delimiter rune, columns int) {
	const sampled = 50
	candidates := delimiters
	delimiter, columns = ',', 1
	if declared := declaredDelimiter(text); declared != 0 {
		delimiter, candidates = declared, string(declared)
	}
	best := 0
	for _, candidate := range candidates {
		reader, records := newCSVReader(strings.NewReader(text[:min(len(text), maxRecord)]), candidate), map[int]int{}
		for range sampled {
			cells, err := reader.Read()
			if err != nil || len(cells) < 2 {
				continue
			}
			records[len(cells)]++
			if alike := records[len(cells)]; alike > best || alike == best && len(cells) > columns {
				delimiter, columns, best = candidate, len(cells), alike
			}
		}
	}
	return delimiter, columns
}
