package document

import (
	"cmp"
	"slices"
	"strings"
)

// drawingReader reads shapes, tables, charts and diagrams, which all three programs describe alike.
type drawingReader struct {
	*officeFile
	links relations
}

// shapes reads the shapes in a group, in the order of the file.
func (r drawingReader) shapes(group *element, mark Mark) (blocks []officeBlock) {
	for _, shape := range group.elements() {
		mark := mark
		var properties *element
		if first := shape.elements(); len(first) > 0 {
			properties = first[0].child("cNvPr")
		}
		if properties.flag("hidden") {
			mark = Hidden
		}
		switch shape.name {
		case "sp", "cxnSp":
			blocks = append(blocks, r.shape(shape, mark)...)
		case "pic":
			blocks = append(blocks, officeBlock{spans: []Span{pictureSpan(properties.attr("descr"), mark)}})
		case "graphicFrame":
			blocks = append(blocks, r.graphic(shape.find("graphicData"), mark)...)
		default:
			blocks = append(blocks, r.shapes(shape, mark)...)
		}
	}
	return blocks
}

func (r drawingReader) shape(shape *element, mark Mark) []officeBlock {
	placeholder := shape.child("nvSpPr", "nvPr", "ph")
	switch kind := placeholder.attr("type"); kind {
	case "sldNum":
		return nil
	case "title", "ctrTitle":
		return []officeBlock{{heading: 1, spans: flatten(r.paragraphs(shape.child("txBody"), mark, false))}}
	default:
		bulleted := placeholder != nil && (kind == "" || kind == "body" || kind == "obj")
		return r.paragraphs(shape.child("txBody"), mark, bulleted)
	}
}

// paragraphs reads a shape's text. If bulleted, a paragraph has a bullet unless it says otherwise.
func (r drawingReader) paragraphs(body *element, mark Mark, bulleted bool) (blocks []officeBlock) {
	var counts [listLevels]int
	for paragraph := range body.all("p") {
		properties := paragraph.child("pPr")
		block := officeBlock{spans: r.runs(paragraph, mark), level: listLevel(properties.number("lvl", 0))}
		if !hasText(block.spans) {
			continue
		}
		count := counts[block.level]
		clear(counts[block.level:])
		switch numbering := properties.child("buAutoNum"); {
		case numbering != nil:
			counts[block.level] = count + 1
			label := autoNumber(numbering.number("startAt", 1)+count, numbering.attr("type"))
			block.margin = &Block{Kind: NumberedItem, Label: label}
		case properties.child("buNone") != nil:
		case bulleted || properties.child("buChar") != nil || properties.child("buBlip") != nil:
			block.margin = &Block{Kind: BulletItem}
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// autoNumber spells a number by a scheme such as alphaLcParenR.
func autoNumber(n int, scheme string) string {
	formats := map[string]string{
		"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman",
	}
	number := spellNumber(n, formats[scheme[:min(len(scheme), len("alphaLc"))]])
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + number + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		return number + ")"
	}
	return number + "."
}

func (r drawingReader) runs(paragraph *element, mark Mark) (spans []Span) {
	for _, run := range paragraph.children {
		properties := run.child("rPr")
		baseline := strings.TrimRight(properties.attr("baseline"), "0%")
		style := Style{
			Mark: mark, Bold: properties.flag("b"), Italic: properties.flag("i"),
			Struck:      slices.Contains([]string{"sngStrike", "dblStrike"}, properties.attr("strike")),
			Superscript: baseline != "" && baseline[0] != '-', Subscript: strings.HasPrefix(baseline, "-"),
		}
		switch run.name {
		case "r", "fld":
			var target string
			if link := properties.child("hlinkClick"); link.attr("action") == "" { // an action leads to a slide
				target = r.links.byID[link.relationID()]
			}
			spans = append(spans, linked([]Span{{run.child("t").ownText(), style}}, target)...)
		case "br":
			spans = append(spans, Span{Text: "\n"})
		case "m":
			spans = append(spans, Span{equationText(run), style})
		}
	}
	return spans
}

// graphic reads a table, a chart or a diagram.
func (r drawingReader) graphic(data *element, mark Mark) (blocks []officeBlock) {
	if table := data.child("tbl"); table != nil {
		return r.table(table, mark)
	}
	if chart := data.child("chart"); chart != nil {
		return r.chart(r.optional(r.links.byID[chart.relationID()]), mark)
	}
	for point := range r.optional(r.links.byID[data.child("relIds").attr("dm")]).all("pt") {
		blocks = append(blocks, r.paragraphs(point.child("t"), mark, true)...)
	}
	return blocks
}

func (r drawingReader) table(table *element, mark Mark) []officeBlock {
	var t officeTable
	for row := range table.all("tr") {
		t.startRow()
		covered := 0 // the columns of a wide cell follow it as cells too
		for cell := range row.all("tc") {
			if covered > 0 && cell.flag("hMerge") {
				covered--
				continue
			}
			covered = max(cell.number("gridSpan", 1), 1) - 1
			t.add(flatten(r.paragraphs(cell, mark, false)), covered+1, cell.flag("vMerge"))
		}
	}
	return t.blocks(r.out)
}

// chart gives a chart's titles, and the values that the file keeps with it as a table with a column for each series.
func (r drawingReader) chart(chart *element, mark Mark) []officeBlock {
	style := Style{Mark: mark}
	caption := []Span{{"[chart]", Style{Role: Remark, Mark: mark}}}
	for title := range chart.all("title") {
		if text := cmp.Or(title.plainText(), title.find("v").ownText()); text != "" {
			caption = append(caption, Span{" " + text, style})
		}
	}
	t := officeTable{rows: [][]Cell{{nil}}}
	rowOf := map[string]int{} // by a point's index
	for series := range chart.all("ser") {
		column := len(t.rows[0])
		if column == MaxColumns {
			t.cut = true
			break
		}
		t.rows[0] = append(t.rows[0], Cell{{series.child("tx").find("v").ownText(), style}})
		set := func(column int, points *element) {
			code := points.find("formatCode") // only numbers have one
			format := parseNumberFormat(code.ownText())
			for point := range points.all("pt") {
				if column*len(t.rows) > maxElements {
					t.cut = true
					return
				}
				index := point.attr("idx")
				if rowOf[index] == 0 {
					rowOf[index], t.rows = len(t.rows), append(t.rows, nil)
				}
				row := &t.rows[rowOf[index]]
				*row = append(*row, make([]Cell, max(column+1-len(*row), 0))...)
				text := point.child("v").ownText()
				if code != nil {
					text = format.number(text, false)
				}
				if (*row)[column] == nil {
					(*row)[column] = Cell{{text, style}}
				}
			}
		}
		set(0, cmp.Or(series.child("cat"), series.child("xVal")))
		set(column, cmp.Or(series.child("val"), series.child("yVal")))
	}
	if !hasText(flatten([]officeBlock{{rows: t.rows[:1]}})) {
		t.rows[0][0] = Cell{{"Category", Style{Role: Remark}}} // or the first values would be the header
	}
	if len(t.rows) == 1 {
		t.rows = nil
	}
	return append([]officeBlock{{spans: caption}}, t.blocks(r.out)...)
}
