package document

import (
	"cmp"
	"slices"
	"strings"
)

var wordKind = officeKind{
	mainPart: "word/document.xml", typeWord: "wordprocessingml",
	extensions: []string{".docx", ".docm", ".dotx", ".dotm"},
}

var wordFormat = Format{Name: "Word", Matches: wordKind.matches, Convert: wordKind.convert(readWord)}

// wordReader turns the parts of a Word file into blocks. Its links are those of the part that is being read.
type wordReader struct {
	drawingReader
	styles wordStyles
	lists  *wordLists
	// notes has the footnotes, endnotes and comments that the text has not yet referred to.
	notes map[wordNoteID]*wordNote
	// cited are the footnotes and endnotes, in the order of their numbers.
	cited []*wordNote
	// fields are those that have begun and not ended.
	fields []wordField
	// floating has the text boxes and charts that follow the current paragraph.
	floating []officeBlock
	// dropCap is a large first letter, which is stored as a paragraph before the rest of its word.
	dropCap []Span
	// backdrops counts what may have a colour behind the current paragraph: a page's background, tables and boxes.
	backdrops int
}

type wordNoteID struct{ kind, id string }

type wordNote struct {
	body   *element
	links  relations
	number int
	// mark is that of the text which refers to the note.
	mark Mark
}

func readWord(f *officeFile) error {
	links := f.relationsOf(f.main)
	r := &wordReader{drawingReader: drawingReader{f, links}, notes: map[wordNoteID]*wordNote{}}
	r.styles = readWordStyles(f.optional(links.first("styles")))
	r.lists = readWordLists(f.optional(links.first("numbering")), r.styles)
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		if part := links.first(kind + "s"); part != "" {
			links := f.relationsOf(part)
			for body := range f.optional(part).all(kind) {
				r.notes[wordNoteID{kind, body.attr("id")}] = &wordNote{body: body, links: links}
			}
		}
	}
	if f.optional(links.first("settings")).child("displayBackgroundShape") != nil {
		r.backdrops++
	}
	r.writeMargins("Header: ", links.byKind["header"])
	r.links = links
	w := blockWriter{out: f.out}
	_, err := f.stream(f.main, "body", func(_, child *element) error {
		w.write(r.blocks([]*element{child}, 0))
		return f.out.Err()
	})
	w.end()
	if err != nil {
		return err
	}
	for i := 0; i < len(r.cited) && f.out.Err() == nil; i++ { // a note may cite another
		note := r.cited[i]
		r.links = note.links
		blocks := r.blocks(note.body.children, note.mark)
		if len(blocks) > 0 && len(blocks[0].spans) > 0 {
			blocks[0].spans[0].Text = strings.TrimLeft(blocks[0].spans[0].Text, " \t")
		}
		f.out.Indent(Block{Kind: Footnote, Number: note.number})
		writeBlocks(f.out, blocks)
		f.out.Outdent()
	}
	r.writeMargins("Footer: ", links.byKind["footer"])
	return nil
}

// writeMargins writes each different header or footer once, unless it is only a page number.
func (r *wordReader) writeMargins(label string, parts []string) {
	seen := map[string]bool{}
	for _, part := range parts {
		r.links = r.relationsOf(part)
		line := flatten(r.blocks(r.optional(part).elements(), 0))
		if text := join(line); strings.Trim(text, digits+" \t-") != "" && text != "[image]" && !seen[text] {
			seen[text] = true
			writeBlocks(r.out, []officeBlock{{spans: slices.Insert(line, 0, Span{label, Style{Role: Remark}})}})
		}
	}
}

// changeMarks are the elements that enclose a tracked change.
var changeMarks = map[string]Mark{"ins": Inserted, "moveTo": Inserted, "del": Deleted, "moveFrom": Deleted}

func (r *wordReader) blocks(elements []*element, mark Mark) (blocks []officeBlock) {
	for _, e := range elements {
		switch e.name {
		case "p":
			outer := r.floating
			r.floating = nil
			blocks = append(blocks, r.paragraph(e, mark))
			blocks, r.floating = append(blocks, r.floating...), outer
		case "tbl":
			blocks = append(blocks, r.wordTable(e, mark)...)
		case "altChunk":
			r.out.Note("it includes another file, which was not read; Word merges that in when it saves")
		case "AlternateContent":
			blocks = append(blocks, r.blocks(e.alternative().elements(), mark)...)
		default: // such as a content control
			blocks = append(blocks, r.blocks(e.children, max(mark, changeMarks[e.name]))...)
		}
	}
	return blocks
}

func (r *wordReader) paragraph(p *element, mark Mark) officeBlock {
	properties := p.child("pPr")
	styleID := properties.value("pStyle")
	style := r.styles.get(styleID).withParagraph(properties)
	block := officeBlock{heading: style.heading}
	// A paragraph's style may hide it. Its emphasis is layout, and is left out.
	run := wordRun{mark: mark, hidden: style.run.hidden, shaded: style.run.shaded}
	if r.backdrops > 0 {
		run.shaded = on
	}
	block.spans = r.inline(r.dropCap, p.children, run)
	r.dropCap = nil
	if kind := properties.child("framePr").attr("dropCap"); kind == "drop" || kind == "margin" {
		r.dropCap = block.spans
		return officeBlock{}
	}
	if style.isQuote {
		block.margin = &Block{Kind: Quote}
	}
	isGone := properties.child("rPr", "del") != nil || properties.child("rPr", "moveFrom") != nil
	if item, level := r.lists.next(style, styleID, isGone); item != nil {
		block.margin, block.level = item, level
	}
	return block
}

func (r *wordReader) wordTable(table *element, mark Mark) []officeBlock {
	r.backdrops++
	defer func() { r.backdrops-- }()
	rows := slices.Collect(table.all("tr"))
	if len(rows) == 1 {
		if cells := slices.Collect(rows[0].all("tc")); len(cells) == 1 { // only a frame around text
			return r.blocks(cells[0].children, mark)
		}
	}
	var t officeTable
	for _, row := range rows {
		t.startRow()
		t.add(nil, row.child("trPr", "gridBefore").number("val", 0), false)
		mark := mark
		for _, change := range row.child("trPr").elements() {
			mark = cmp.Or(changeMarks[change.name], mark)
		}
		for cell := range row.all("tc") {
			merge := cell.child("tcPr", "vMerge")
			columns := max(cell.child("tcPr", "gridSpan").number("val", 1), 1)
			t.add(flatten(r.blocks(cell.children, mark)), columns, merge != nil && merge.attr("val") != "restart")
		}
	}
	return t.blocks(r.out)
}
