package document

import (
	"slices"
	"strconv"
	"strings"
)

// officeBlock is a paragraph, or a table if it has rows.
type officeBlock struct {
	spans []Span
	// heading is the level of a heading, or 0.
	heading int
	// margin is set for a quotation or an item of a list, and level is how deep that is.
	margin *Block
	level  int
	rows   [][]Cell
}

func hasText(spans []Span) bool {
	return slices.ContainsFunc(spans, func(span Span) bool { return strings.TrimSpace(span.Text) != "" })
}

// blockWriter nests the items of lists, which Office files have as a flat run of paragraphs.
type blockWriter struct {
	out *Writer
	// levels are those of the open items.
	levels []int
}

func (w *blockWriter) write(blocks []officeBlock) {
	for _, block := range blocks {
		switch {
		case block.rows != nil:
			w.end()
			w.out.Table(block.rows)
		case !hasText(block.spans):
		case block.margin == nil || block.heading > 0:
			w.end()
			w.writeParagraph(block)
			w.out.EndParagraph()
		default:
			w.closeItems(block.level)
			w.out.Indent(*block.margin)
			w.levels = append(w.levels, block.level)
			w.writeParagraph(block)
		}
	}
}

func (w *blockWriter) writeParagraph(block officeBlock) {
	if block.heading == 0 {
		for _, span := range block.spans {
			w.out.Text(span)
		}
		w.out.EndLine()
		return
	}
	for _, span := range flatten([]officeBlock{block}) {
		span.Text, span.Bold = onOneLine(span.Text), false
		if span.Role == Plain && block.heading <= 2 {
			span.Role = Heading
		} else if span.Role == Plain {
			span.Role = MinorHeading
		}
		w.out.Text(span)
	}
	w.out.EndHeading(block.heading)
}

func (w *blockWriter) closeItems(fromLevel int) {
	for len(w.levels) > 0 && w.levels[len(w.levels)-1] >= fromLevel {
		w.levels = w.levels[:len(w.levels)-1]
		w.out.Outdent()
	}
}

// end closes any list.
func (w *blockWriter) end() {
	if len(w.levels) > 0 {
		w.closeItems(0)
		w.out.EndParagraph()
	}
}

// writeBlocks writes blocks whose lists end with them.
func writeBlocks(out *Writer, blocks []officeBlock) {
	w := blockWriter{out: out}
	w.write(blocks)
	w.end()
}

// flatten puts blocks on one line, as a table's cell needs them.
func flatten(blocks []officeBlock) (line Cell) {
	size := 0
	add := func(separator string, spans []Span) {
		if !hasText(spans) {
			return
		}
		if len(line) > 0 {
			last := strings.TrimSpace(line[len(line)-1].Text)
			if last != strings.TrimRight(last, ".,:;!?") {
				separator = " "
			}
			line = append(line, Span{Text: separator})
		}
		for _, span := range spans {
			if size <= MaxText { // the Writer takes no more, and says so
				line, size = append(line, span), size+len(span.Text)
			}
		}
	}
	for _, block := range blocks {
		if block.margin != nil && block.margin.Kind == NumberedItem && hasText(block.spans) {
			block.spans = slices.Concat([]Span{{Text: block.margin.Margin()}}, block.spans)
		}
		add("; ", block.spans)
		for _, row := range block.rows {
			separator := "; "
			for _, cell := range row {
				add(separator, cell)
				separator = ", "
			}
		}
	}
	return line
}

// officeTable gathers rows. A short merged cell is repeated in each of its rows, and in the header in each of its
// columns, so that every row can be read alone.
type officeTable struct {
	rows  [][]Cell
	cells int
	// cut is set if a limit left out cells.
	cut bool
}

func (t *officeTable) startRow() { t.rows = append(t.rows, nil) }

// add adds a cell that is some columns wide. It may be the continuation of the cell above.
func (t *officeTable) add(cell Cell, columns int, continues bool) {
	last := len(t.rows) - 1
	for i := range columns {
		column := len(t.rows[last])
		if column == MaxColumns || t.cells == maxElements {
			t.cut = true
			return
		}
		var next Cell
		switch {
		case continues && last > 0 && column < len(t.rows[last-1]) && !hasText(cell):
			next = repeated(t.rows[last-1][column])
		case i == 0:
			next = cell
		case last == 0:
			next = repeated(cell)
		}
		t.rows[last] = append(t.rows[last], next)
		t.cells++
	}
}

// repeated is a cell if it is short enough to stand in several places, and otherwise empty.
func repeated(cell Cell) Cell {
	room := 200
	for _, span := range cell {
		room -= 1 + len(span.Text)
		if room < 0 {
			return nil
		}
	}
	return cell
}

// blocks cuts a long table into pieces that a Writer can hold.
func (t *officeTable) blocks(out *Writer) (blocks []officeBlock) {
	if t.cut {
		out.Note("a table is too large, and some of its cells were left out")
	}
	cells := MaxTableCells
	for _, row := range t.rows {
		if !slices.ContainsFunc(row, func(cell Cell) bool { return hasText(cell) }) {
			continue
		}
		if cells+len(row) > MaxTableCells {
			blocks, cells = append(blocks, officeBlock{}), 0
		}
		cells += len(row)
		blocks[len(blocks)-1].rows = append(blocks[len(blocks)-1].rows, row)
	}
	return blocks
}

// commentSpan is a comment with its author, who may be unknown.
func commentSpan(author, text string) Span {
	const longestName = 200
	if author != "" && len(author) <= longestName && !strings.HasPrefix(text, author+":") {
		text = author + ": " + text
	}
	return Span{strings.Join(strings.Fields(text), " "), Style{Mark: Comment}}
}

// linked makes spans a link.
func linked(spans []Span, target string) []Span {
	if !IsExternalLink(target) || !hasText(spans) {
		return spans
	}
	for i := range spans {
		if spans[i].Role == Plain {
			spans[i].Role = Link
		}
	}
	if join(spans) == target {
		return spans
	}
	return append(spans, Span{target, Style{Role: LinkTarget, Mark: spans[len(spans)-1].Mark}})
}

// pictureSpan is the placeholder of a picture.
func pictureSpan(description string, mark Mark) Span {
	if description != "" {
		description = ": " + onOneLine(description)
	}
	return Span{"[image" + description + "]", Style{Role: Remark, Mark: mark}}
}

// spellNumber writes the number of a list's item. Any format that it does not know is decimal.
func spellNumber(n int, format string) string {
	const longest = 4000
	if n < 1 || n >= longest {
		return strconv.Itoa(n)
	}
	switch format {
	case "upperLetter": // after Z come AA and BB
		return strings.Repeat(string(rune('A'+(n-1)%26)), (n-1)/26+1)
	case "upperRoman":
		return romanNumeral(n)
	case "lowerLetter", "lowerRoman":
		return strings.ToLower(spellNumber(n, "upper"+strings.TrimPrefix(format, "lower")))
	case "decimalZero":
		if n < 10 {
			return "0" + strconv.Itoa(n)
		}
	}
	return strconv.Itoa(n)
}
