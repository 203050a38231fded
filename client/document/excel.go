package document

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var excelKind = officeKind{
	mainPart: "xl/workbook.xml", typeWord: "spreadsheetml",
	extensions: []string{".xlsx", ".xlsm", ".xltx", ".xltm"},
}

var excelFormat = Format{
	Name: "Excel", Unit: "sheet", MIMEType: "text/csv", Matches: excelKind.matches,
	Convert: excelKind.convert(readWorkbook),
}

// sheetColumns is how many columns a sheet can have.
const sheetColumns = 16384

// workbook has what its sheets share.
type workbook struct {
	*officeFile
	texts []string
	// formats has the number format of each cell style.
	formats  []numberFormat
	from1904 bool
	// people has the names of those who wrote comments, by id.
	people map[string]string
}

func readWorkbook(f *officeFile) error {
	if path.Ext(f.main) == ".bin" {
		return errors.New("it has the binary format .xlsb; save it as .xlsx")
	}
	root, err := f.read(f.main)
	if err != nil {
		return err
	}
	links := f.relationsOf(f.main)
	book := &workbook{officeFile: f, from1904: root.child("workbookPr").flag("date1904"), people: map[string]string{}}
	book.formats = readCellFormats(f.optional(links.first("styles")))
	for person := range f.optional(links.first("person")).all("person") {
		book.people[person.attr("id")] = person.attr("displayName")
	}
	if part := links.first("sharedStrings"); f.archive.Has(part) {
		_, err := f.stream(part, "sst", func(_, item *element) error {
			book.texts = append(book.texts, unescapeCell(item.plainText()))
			return nil
		})
		if err != nil {
			return err
		}
	}
	sheets := root.child("sheets").elements()
	for i, sheet := range sheets {
		hidden := cmp.Or(sheet.attr("state"), "visible") != "visible"
		f.out.StartSection(Place{Number: i + 1, Total: len(sheets), Name: sheet.attr("name"), Hidden: hidden})
		problem := book.writeSheet(links.byID[sheet.relationID()])
		if err := f.out.Err(); err != nil {
			return err
		}
		f.out.EndSection(problem)
	}
	return nil
}

func readCellFormats(styles *element) (formats []numberFormat) {
	byID := map[int]numberFormat{}
	for format := range styles.child("numFmts").all("numFmt") {
		byID[format.number("numFmtId", -1)] = parseNumberFormat(format.attr("formatCode"))
	}
	for style := range styles.child("cellXfs").all("xf") {
		id := style.number("numFmtId", 0)
		if byID[id] == nil {
			byID[id] = parseNumberFormat(builtInFormat(id))
		}
		formats = append(formats, byID[id])
	}
	return formats
}

// sheetWriter writes the rows of one sheet.
type sheetWriter struct {
	*workbook
	// hiddenColumns is filled at the first row.
	hiddenColumns []bool
	number        int
	wroteRows     bool
}

func (b *workbook) writeSheet(part string) error {
	w := sheetWriter{workbook: b}
	sheet, err := b.stream(part, "sheetData", w.writeRow)
	if err != nil {
		return err
	}
	b.out.EndParagraph()
	blocks := b.besideCells(sheet, b.relationsOf(part))
	writeBlocks(b.out, blocks)
	if !w.wroteRows && blocks == nil {
		return ErrBlank
	}
	return nil
}

func hiddenColumnsOf(sheet *element) []bool {
	hidden := make([]bool, sheetColumns)
	next := 0 // the ranges are in order
	for columns := range sheet.child("cols").all("col") {
		if columns.flag("hidden") {
			next = max(next, columns.number("min", 1)-1)
			for ; next < min(columns.number("max", 0), sheetColumns); next++ {
				hidden[next] = true
			}
		}
	}
	return hidden
}

func (w *sheetWriter) writeRow(sheet, row *element) error {
	if w.hiddenColumns == nil {
		w.hiddenColumns = hiddenColumnsOf(sheet)
	}
	w.number = row.number("r", w.number+1)
	var cells []string
	column, size, anyHidden := -1, 0, false
	for _, cell := range row.children {
		column = columnOf(cell.attr("r"), column+1)
		if column >= sheetColumns {
			return errors.New("it has a cell past the last column")
		}
		text, hidden := w.cellText(cell)
		if text == "" {
			continue
		}
		size += len(text)
		if size > MaxText { // many cells may share one long text
			return errTooMuchText
		}
		if hidden || w.hiddenColumns[column] {
			text, anyHidden = "[hidden: "+text+"]", true
		}
		cells = append(cells, make([]string, max(column+1-len(cells), 0))...)
		cells[column] = text
	}
	if cells != nil {
		w.wroteRows = true
		w.out.SheetRow(w.number, cells, row.flag("hidden"))
	}
	if anyHidden {
		w.out.MarkLine(Hidden)
	}
	return w.out.Err()
}

// columnOf counts the column of a reference such as B7 from 0. A cell need not have one.
func columnOf(reference string, otherwise int) int {
	column := 0
	for _, letter := range []byte(strings.ToUpper(reference)) {
		if 'A' <= letter && letter <= 'Z' && column <= sheetColumns {
			column = column*26 + int(letter-'A') + 1
		}
	}
	if column == 0 {
		return otherwise
	}
	return column - 1
}

// cellText is what a cell shows. If its format shows nothing, it is the value, and hidden.
func (b *workbook) cellText(cell *element) (text string, hidden bool) {
	value, kind := cell.child("v").ownText(), cell.attr("t")
	var format numberFormat
	if style := cell.number("s", 0); style >= 0 && style < len(b.formats) {
		format = b.formats[style]
	}
	switch formula := cell.child("f"); {
	case kind == "inlineStr" && cell.child("is") != nil:
		value = unescapeCell(cell.child("is").plainText())
	case value == "" && formula != nil && (kind != "str" || cell.child("v") == nil):
		b.out.Note("some formulas have no stored value, and are shown as written")
		return "=" + cmp.Or(formula.text, "…"), false // a copy of another cell's formula has no text
	case value == "" || kind == "e":
		return value, false
	case kind == "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || index < 0 || index >= len(b.texts) {
			b.out.Note("the text of some cells is missing from the file")
			return "", false
		}
		value = b.texts[index]
	case kind == "b" && (value == "0" || value == "false"):
		return "FALSE", false
	case kind == "b":
		return "TRUE", false
	case kind == "d":
		return formatISODate(value, format), false
	case kind == "str" || kind == "inlineStr":
		value = unescapeCell(value)
	default:
		if text := format.number(value, b.from1904); text != "" {
			return text, false
		}
		value = numberFormat(nil).number(value, false)
		if value == "0" { // many formats leave a zero blank
			return "", false
		}
		return value, true
	}
	text = format.text(value)
	return cmp.Or(text, value), text == ""
}

// formatISODate shows a date as strict files store it.
func formatISODate(value string, format numberFormat) string {
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly, time.TimeOnly} {
		date, err := time.Parse(layout, strings.TrimSuffix(value, "Z"))
		if err == nil && len(format) > 0 && format[0].isDate && !format[0].has(elapsedToken) {
			return format[0].formatTime(date.Round(format[0].precision()), 0)
		}
	}
	return value
}

var cellEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`_x[[:xdigit:]]{4}_`) })

// unescapeCell decodes the characters that XML cannot hold, such as _x000D_.
func unescapeCell(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return cellEscape().ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}

// besideCells returns a sheet's links, comments, text boxes and charts.
func (b *workbook) besideCells(sheet *element, links relations) (blocks []officeBlock) {
	add := func(reference string, span Span) {
		blocks = append(blocks, officeBlock{spans: []Span{{reference + ": ", Style{Role: Remark}}, span}})
	}
	for link := range sheet.child("hyperlinks").all("hyperlink") {
		if target := links.byID[link.relationID()]; IsExternalLink(target) {
			add(link.attr("ref"), Span{target, Style{Role: Link}})
		}
	}
	inThread := map[string]bool{} // a thread is stored as a plain comment too
	for comment := range b.optional(links.first("threadedComment")).all("threadedComment") {
		inThread[comment.attr("ref")] = true
		add(comment.attr("ref"), commentSpan(b.people[comment.attr("personId")], comment.child("text").ownText()))
	}
	comments := b.optional(links.first("comments"))
	authors := comments.child("authors").elements()
	for comment := range comments.all("comment") {
		var author string
		if i := comment.number("authorId", -1); i >= 0 && i < len(authors) {
			author = authors[i].text
		}
		if !inThread[comment.attr("ref")] {
			add(comment.attr("ref"), commentSpan(author, unescapeCell(comment.plainText())))
		}
	}
	for _, part := range links.byKind["drawing"] {
		blocks = append(blocks, drawingReader{b.officeFile, b.relationsOf(part)}.shapes(b.optional(part), 0)...)
	}
	return blocks
}
