package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// wordField is a field, such as a link or a page number. Its result is text like any other.
type wordField struct {
	instruction []byte
	// start is where its result begins among the spans of a paragraph.
	start int
}

// inline adds the text of a paragraph's elements to spans.
func (r *wordReader) inline(spans []Span, elements []*element, run wordRun) []Span {
	for _, e := range elements {
		style := run.style()
		switch e.name {
		case "pPr", "rPr", "sdtPr", "rt":
		case "r":
			properties := e.child("rPr")
			spans = r.inline(spans, e.children, run.with(r.styles.get(properties.value("rStyle")).run).with(
				readWordRun(properties)))
		case "t", "delText":
			spans = append(spans, Span{onOneLine(e.text), style})
		case "tab", "ptab":
			spans = append(spans, Span{"\t", Style{Mark: style.Mark}})
		case "br", "cr":
			spans = append(spans, Span{"\n", Style{Mark: style.Mark}})
		case "noBreakHyphen":
			spans = append(spans, Span{"-", style})
		case "sym":
			spans = append(spans, Span{symbolText(e), style})
		case "oMath", "oMathPara":
			spans = append(spans, Span{equationText(e), style})
		case "footnoteReference", "endnoteReference", "commentReference":
			spans = r.cite(spans, wordNoteID{strings.TrimSuffix(e.name, "Reference"), e.attr("id")}, style.Mark)
		case "drawing", "pict", "object":
			spans = r.drawing(spans, e, style.Mark)
		case "hyperlink", "fldSimple":
			target := cmp.Or(r.links.byID[e.relationID()], fieldTarget(e.attr("instr")))
			if anchor := e.attr("anchor"); anchor != "" {
				target += "#" + anchor
			}
			spans = append(spans, linked(r.inline(nil, e.children, run), target)...)
		case "fldChar", "instrText":
			spans = r.field(spans, e)
		default:
			inner := run
			inner.mark = max(run.mark, changeMarks[e.name])
			spans = r.inline(spans, e.children, inner)
		}
	}
	return spans
}

// symbolText gives a character of a symbol font. Most are in a private range, and mean nothing without the font.
func symbolText(symbol *element) string {
	code, _ := strconv.ParseUint(symbol.attr("char"), 16, 16)
	letter := rune(code &^ 0xf000)
	const latin, greek = "ABGDEZHQIKLMNXOPRSTUFCYWabgdezhqiklmnxoprstufcyw£³±´¸¹°®¥",
		"ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρστυφχψω≤≥±×÷≠°→∞"
	if i := slices.Index([]rune(latin), letter); i >= 0 && symbol.attr("font") == "Symbol" {
		return string([]rune(greek)[i])
	}
	if code > 0xff && code < 0xd800 {
		return string(rune(code))
	}
	return "[symbol]"
}

func (r *wordReader) cite(spans []Span, id wordNoteID, mark Mark) []Span {
	note := r.notes[id]
	switch {
	case note == nil:
		return spans
	case id.kind == "comment":
		delete(r.notes, id)
		return append(spans, Span{Text: " "}, commentSpan(note.body.attr("author"), note.body.plainText()))
	case note.number == 0:
		r.cited = append(r.cited, note)
		note.number, note.mark = len(r.cited), mark
	}
	return append(spans, Span{strconv.Itoa(note.number), Style{Role: FootnoteMark, Mark: mark}})
}

func (r *wordReader) drawing(spans []Span, drawing *element, mark Mark) []Span {
	properties := drawing.find("docPr")
	if properties.flag("hidden") {
		mark = Hidden
	}
	before := len(r.floating)
	for box := range drawing.all("txbxContent") {
		r.backdrops++
		blocks := r.blocks(box.children, mark)
		r.backdrops--
		r.floating = append(r.floating, blocks...)
	}
	r.floating = append(r.floating, r.graphic(drawing.find("graphicData"), mark)...)
	if art := drawing.find("textpath").attr("string"); art != "" { // such as a watermark
		return append(spans, Span{art, Style{Mark: mark}})
	}
	if len(r.floating) == before && (drawing.find("blip") != nil || drawing.find("imagedata") != nil) {
		return append(spans, pictureSpan(properties.attr("descr"), mark))
	}
	return spans
}

// field follows the pieces of a field, and makes the result of a HYPERLINK a link.
func (r *wordReader) field(spans []Span, e *element) []Span {
	kind, last := e.attr("fldCharType"), len(r.fields)-1
	switch {
	case kind == "begin":
		r.fields = append(r.fields[max(len(r.fields)-maxElementDepth, 0):], wordField{start: len(spans)})
		if box := e.child("ffData", "checkBox"); box != nil {
			if readSwitch(cmp.Or(box.child("checked"), box.child("default"))) == on {
				return append(spans, Span{Text: "☒"})
			}
			return append(spans, Span{Text: "☐"})
		}
	case last < 0:
	case kind == "end":
		field := r.fields[last]
		r.fields = r.fields[:last]
		start := min(field.start, len(spans)) // it may have begun in an earlier paragraph
		return append(spans[:start], linked(spans[start:], fieldTarget(string(field.instruction)))...)
	case e.name == "instrText":
		r.fields[last].instruction = append(r.fields[last].instruction, e.text...)
	}
	return spans
}

// fieldTarget is the address in an instruction such as HYPERLINK "https://example.com" \o "A tip", or "".
func fieldTarget(instruction string) string {
	rest, isLink := strings.CutPrefix(strings.TrimSpace(instruction), "HYPERLINK ")
	rest = strings.TrimSpace(rest)
	if !isLink || strings.HasPrefix(rest, `\`) {
		return ""
	}
	end := " "
	if strings.HasPrefix(rest, `"`) {
		rest, end = rest[1:], `"`
	}
	target, _, _ := strings.Cut(rest, end)
	return target
}
