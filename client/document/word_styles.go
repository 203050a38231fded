package document

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"
)

// wordSwitch is a property that is on, off or, if zero, inherited.
type wordSwitch uint8

const (
	off wordSwitch = iota + 1
	on
)

func readSwitch(e *element) wordSwitch {
	switch {
	case e == nil:
		return 0
	case e.attr("val") == "" || e.flag("val"):
		return on
	}
	return off
}

// wordRun is the formatting of text.
type wordRun struct {
	mark                         Mark
	bold, italic, struck, hidden wordSwitch
	position                     string
	// white and tiny text is hidden too, the first only if it is not shaded.
	white, tiny, shaded wordSwitch
}

func readWordRun(properties *element) wordRun {
	return wordRun{
		bold: readSwitch(properties.child("b")), italic: readSwitch(properties.child("i")),
		struck: max(readSwitch(properties.child("strike")), readSwitch(properties.child("dstrike"))),
		hidden: readSwitch(properties.child("vanish")), position: properties.value("vertAlign"),
		white:  switchOf(properties.child("color"), isWhite(properties.value("color"))),
		tiny:   switchOf(properties.child("sz"), properties.child("sz").number("val", 0) <= 4), // in half points
		shaded: max(shadingOf(properties), switchOf(properties.child("highlight"), true)),
	}
}

// switchOf is inherited if there is no element.
func switchOf(e *element, isOn bool) wordSwitch {
	switch {
	case e == nil:
		return 0
	case isOn:
		return on
	}
	return off
}

func isWhite(hex string) bool {
	return hex != "" && looksSame(parseHexColour(hex).RGBA, colornames.White)
}

// shadingOf is on if a run or paragraph has a colour behind it, and else inherited.
func shadingOf(properties *element) wordSwitch {
	if fill := properties.child("shd").attr("fill"); fill != "" && fill != "auto" && !isWhite(fill) {
		return on
	}
	return 0
}

func (r wordRun) with(over wordRun) wordRun {
	return wordRun{
		mark: r.mark, bold: cmp.Or(over.bold, r.bold), italic: cmp.Or(over.italic, r.italic),
		struck: cmp.Or(over.struck, r.struck), hidden: cmp.Or(over.hidden, r.hidden),
		position: cmp.Or(over.position, r.position),
		white:    cmp.Or(over.white, r.white), tiny: cmp.Or(over.tiny, r.tiny), shaded: cmp.Or(over.shaded, r.shaded),
	}
}

func (r wordRun) style() Style {
	style := Style{
		Mark: r.mark, Bold: r.bold == on, Italic: r.italic == on, Struck: r.struck == on,
		Superscript: r.position == "superscript", Subscript: r.position == "subscript",
	}
	if (r.hidden == on || r.tiny == on || r.white == on && r.shaded != on) && r.mark != Deleted {
		style.Mark = Hidden
	}
	return style
}

// wordStyle is what a named style means for the text, with all that it inherits.
type wordStyle struct {
	run     wordRun
	heading int
	isQuote bool
	// list and level are as the file spells them, and empty if they are not set.
	list, level string
}

func (s wordStyle) withParagraph(properties *element) wordStyle {
	if outline := properties.child("outlineLvl").number("val", -1); outline >= 0 {
		s.heading = (min(outline, listLevels) + 1) % (listLevels + 1) // the level after the last is body text
	}
	s.run.shaded = cmp.Or(shadingOf(properties), s.run.shaded)
	s.list = cmp.Or(properties.value("numPr", "numId"), s.list)
	s.level = cmp.Or(properties.value("numPr", "ilvl"), s.level)
	return s
}

// wordStyles has the styles by their ids, which are in the author's language. Their names are in English.
type wordStyles struct {
	defined  map[string]*element
	resolved map[string]wordStyle
}

func readWordStyles(root *element) wordStyles {
	styles := wordStyles{defined: map[string]*element{}, resolved: map[string]wordStyle{}}
	for style := range root.all("style") {
		styles.defined[style.attr("styleId")] = style
	}
	return styles
}

func (s wordStyles) get(id string) wordStyle {
	style, known := s.resolved[id]
	if known || id == "" {
		return style
	}
	s.resolved[id] = style // in case it is based on itself
	definition := s.defined[id]
	style = s.get(definition.value("basedOn"))
	name := strings.ToLower(cmp.Or(definition.value("name"), id))
	number, isHeading := strings.CutPrefix(name, "heading")
	level, err := strconv.Atoi(strings.TrimSpace(number))
	switch {
	case isHeading && err == nil:
		style.heading = listLevel(level-1) + 1
	case name == "title":
		style.heading = 1
	case name == "subtitle" || name == "author" || name == "date": // these are often based on the title
		style.heading = 0
	case name == "quote" || name == "intense quote" || name == "block text" || name == "quotations":
		style.isQuote = true
	}
	style = style.withParagraph(definition.child("pPr"))
	style.run = style.run.with(readWordRun(definition.child("rPr")))
	s.resolved[id] = style
	return style
}
