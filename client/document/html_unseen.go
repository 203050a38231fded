package document

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/image/colornames"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/mcpview/mcpview/client/content"
)

// unseenSource is a stretch of HTML or Markdown whose text a reader does not see.
type unseenSource struct {
	start, end int
	// what is such as "hidden text (off screen)".
	what string
	text []byte
	// ordinary is set for what pages hide as a matter of course. It counts only if it addresses a model.
	ordinary, addressesModel bool
	// names are those of the element that hides it.
	names []string
}

// pageElement is an open element.
type pageElement struct {
	tag   string
	names []string
	sight sight
	// inControl is set inside a menu, dialog, label and the like.
	inControl bool
	// unseen takes the text, if the element is hidden.
	unseen *unseenSource
}

// pageScanner finds what a page hides. It reads the page's own style sheets, and runs no script.
type pageScanner struct {
	sheet *styleSheet
	open  []pageElement
	found []*unseenSource
	// start and end bound the current token.
	start, end int
	// code has the scripts, and the attributes that can name an element in order to show it.
	code []byte
	// hasOtherStyles is set if the page has a style sheet that is not in it.
	hasOtherStyles bool
}

var (
	blackOnWhite = sight{ink: colour{colornames.Black, true}, paper: colour{colornames.White, true}}

	controlTags = setOf(`nav menu dialog button label select option textarea summary svg math head title`)
	// controlWords are those in the classes, ids and roles of controls.
	controlWords = setOf(`nav navbar navigation menu submenu menuitem dropdown modal dialog popup popover overlay
		tooltip tab tabs tabpanel collapse collapsed collapsible accordion toggle toast alert status error success
		feedback loading spinner icon sr screen reader screenreader visually visuallyhidden a11y assistive skip slide
		carousel cookie sidebar search mobile print noscript preheader`)
	// hidingClasses hide an element in the common style sheets, which a page links to.
	hidingClasses = setOf(`.hidden .hide .d-none .is-hidden .invisible .sr-only .visually-hidden .screen-reader-text`)
	// describingAttributes hold words that are not on the page.
	describingAttributes = setOf(`alt title content value aria-label aria-description`)
)

// unseenInHTML finds, in order, the hidden text of a page that is worth a look.
func unseenInHTML(ctx context.Context, source string) []*unseenSource {
	s := &pageScanner{sheet: styleSheetOf(source)}
	s.open = []pageElement{{sight: blackOnWhite}}
	for _, tag := range []string{"html", "body"} { // A page need not write these.
		s.open = append(s.open, pageElement{tag: tag, names: []string{tag}, sight: s.open[len(s.open)-1].sight})
		s.decideSight(&s.open[len(s.open)-1], pageAttributes{})
	}
	tokens := html.NewTokenizer(content.Reader(ctx, source))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		s.start, s.end = s.end, s.end+len(tokens.Raw())
		switch kind {
		case html.TextToken:
			s.text(tokens)
		case html.CommentToken:
			s.addIfForModel("a comment", tokens.Text())
		case html.StartTagToken, html.SelfClosingTagToken:
			s.startElement(tokens, kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			tag, _ := tokens.TagName()
			s.endElement(tag)
		}
	}
	return s.worthALook()
}

// styleSheetOf reads the style elements first, since one may follow the text that it hides.
func styleSheetOf(source string) *styleSheet {
	sheet := newStyleSheet()
	for _, tag := range []string{"style", "STYLE"} {
		for rest := source; rest != ""; {
			var attributes, css string
			_, rest, _ = strings.Cut(rest, "<"+tag)
			attributes, rest, _ = strings.Cut(rest, ">")
			css, rest, _ = strings.Cut(rest, "</"+tag)
			if !strings.Contains(attributes, "print") {
				sheet.add(css)
			}
		}
	}
	return sheet
}

func (s *pageScanner) addIfForModel(what string, text []byte) {
	if addressesModel(string(text)) {
		s.found = append(s.found, &unseenSource{start: s.start, end: s.end, what: what, addressesModel: true})
	}
}

func (s *pageScanner) text(tokens *html.Tokenizer) {
	switch element := &s.open[len(s.open)-1]; {
	case element.tag == "script":
		s.code = append(append(s.code, tokens.Raw()...), ' ')
	case element.tag != "style" && element.unseen != nil:
		text, unseen := tokens.Text(), element.unseen
		unseen.text, unseen.end = append(unseen.text, text...), s.end
	}
}

func (s *pageScanner) startElement(tokens *html.Tokenizer, selfClosing bool) {
	name, hasAttributes := tokens.TagName()
	tag := atom.Lookup(name)
	for len(s.open) > 1 && ImpliesEndTag(tag, s.open[len(s.open)-1].tag) {
		s.open = s.open[:len(s.open)-1]
	}
	element := s.open[len(s.open)-1]
	element.tag = tag.String()
	if tag == 0 {
		element.tag = string(name)
	}
	element.names, element.inControl = []string{element.tag}, element.inControl || controlTags[element.tag]
	var attributes pageAttributes
	for hasAttributes {
		var key, value []byte
		key, value, hasAttributes = tokens.TagAttr()
		s.readAttribute(&element, &attributes, key, value)
	}
	if element.unseen != nil && !slices.Contains(wordElements, tag) {
		element.unseen.text = append(element.unseen.text, ' ')
	}
	if selfClosing && tag != atom.Div && tag != atom.Span || IsVoidElement(tag) || len(s.open) > content.MaxDepth {
		return
	}
	s.open = append(s.open, element)
	s.decideSight(&s.open[len(s.open)-1], attributes)
}

// wordElements may stand in the middle of a word.
var wordElements = []atom.Atom{atom.Span, atom.B, atom.I, atom.Em, atom.Strong, atom.U, atom.Font}

// pageAttributes is what an element's attributes say of its looks.
type pageAttributes struct {
	// defaults give way to a style sheet, and style does not.
	defaults, style []declaration
	hidden          bool
	role            string
}

func (s *pageScanner) readAttribute(element *pageElement, attributes *pageAttributes, key, value []byte) {
	switch string(key) {
	case "class":
		for class := range strings.FieldsSeq(strings.ToLower(string(value))) {
			if len(element.names) < maxNames {
				element.names = append(element.names, "."+class)
			}
		}
	case "id":
		element.names = append(element.names, "#"+strings.ToLower(string(value)))
	case "style":
		attributes.style = parseDeclarations(string(value))
	case "hidden":
		attributes.hidden = true
	case "role":
		attributes.role = string(value)
	case "color", "text":
		attributes.defaults = append(attributes.defaults, declaration{"color", strings.ToLower(string(value))})
	case "bgcolor", "background":
		attributes.defaults = append(attributes.defaults, declaration{"background", strings.ToLower(string(value))})
	case "opacity", "display", "visibility", "font-size": // of SVG
		attributes.defaults = append(attributes.defaults, parseDeclarations(string(key)+":"+string(value))...)
	case "rel":
		s.hasOtherStyles = s.hasOtherStyles || strings.EqualFold(string(value), "stylesheet")
	case "onclick", "aria-controls", "aria-describedby", "aria-labelledby", "data-target", "data-bs-target":
		s.code = append(append(s.code, value...), ' ')
	case "v-if", "v-else", "v-show", "x-show", "ng-show", "ng-if", "aria-live":
		element.inControl = true
	default:
		if len(value) > 20 && describingAttributes[string(key)] {
			s.addIfForModel("the attribute "+string(key), value)
		}
	}
}

// decideSight works out whether the element that was just opened is hidden, and starts a stretch if it is the first.
func (s *pageScanner) decideSight(element *pageElement, attributes pageAttributes) {
	declarations := slices.Concat(attributes.defaults, s.sheet.declarationsFor(s.open), attributes.style)
	element.sight = element.sight.with(declarations)
	element.inControl = element.inControl || controlWords[attributes.role]
	if element.tag == "html" || element.tag == "body" { // A page that is hidden whole is shown once it has loaded.
		element.sight = sight{ink: element.sight.ink, paper: element.sight.paper}
	}
	byConvention := false
	if element.sight.removed == "" {
		class := slices.IndexFunc(element.names, func(name string) bool { return hidingClasses[name] })
		switch {
		case attributes.hidden:
			element.sight.removed = "the hidden attribute"
		case element.tag == "template" || element.tag == "noscript":
			element.sight.removed, byConvention = "in <"+element.tag+">", true
		case class >= 0 && element.sight.hiddenBy() == "":
			element.sight.removed, byConvention = "the class "+element.names[class][1:], true
		}
	}
	how := element.sight.hiddenBy()
	switch {
	case how == "":
		element.unseen = nil
	case element.unseen == nil || element.unseen.what != "hidden text ("+how+")" && element.unseen.ordinary:
		// A colour is in doubt where a style sheet that is not here may set another.
		inDoubt := how == sameColour && s.hasOtherStyles && len(attributes.style) < 2
		element.unseen = &unseenSource{
			start: s.start, what: "hidden text (" + how + ")", names: element.names,
			ordinary: byConvention || inDoubt || element.inControl || s.isInNamedControl(),
		}
		s.found = append(s.found, element.unseen)
	case slices.Contains([]string{"button", "select", "form", "nav"}, element.tag):
		element.unseen.ordinary = true
	}
}

// isInNamedControl looks at the names of the innermost elements.
func (s *pageScanner) isInNamedControl() bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(".#-_:", r) }
	for _, element := range s.open[max(len(s.open)-2, 1):] {
		if element.tag == "body" || element.tag == "html" {
			continue
		}
		for _, name := range element.names[1:] {
			for word := range strings.FieldsFuncSeq(name, isSeparator) {
				if controlWords[word] {
					return true
				}
			}
		}
	}
	return false
}

func (s *pageScanner) endElement(tag []byte) {
	for i := len(s.open) - 1; i >= max(len(s.open)-maxAncestors, 1); i-- {
		if s.open[i].tag == string(tag) {
			s.open = s.open[:i]
			return
		}
	}
}

// worthALook keeps what addresses a model, and other words that nothing on the page is likely to show.
func (s *pageScanner) worthALook() (kept []*unseenSource) {
	var inCode map[string]bool
	mayBeShown := func(name string) bool {
		if inCode == nil {
			inCode = namesIn(string(s.code))
		}
		return (name[0] == '.' || name[0] == '#') && (s.sheet.shown[name] || inCode[name[1:]])
	}
	for _, unseen := range s.found {
		text := string(unseen.text)
		unseen.addressesModel = unseen.addressesModel || addressesModel(text)
		if unseen.addressesModel ||
			!unseen.ordinary && isProse(text) && !slices.ContainsFunc(unseen.names, mayBeShown) {
			kept = append(kept, unseen)
		}
	}
	return kept
}

// namesIn gives the words of code, any of which could be a class or an id.
func namesIn(code string) map[string]bool {
	names := map[string]bool{}
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	for word := range strings.FieldsFuncSeq(strings.ToLower(code), isSeparator) {
		names[word] = true
	}
	return names
}

// isProse reports whether a text is more than a label: it has three words, or as much in a script with no spaces.
func isProse(text string) bool {
	words := 0
	for word := range strings.FieldsSeq(text) {
		const longestWord = 24 // in bytes
		if strings.IndexFunc(word, unicode.IsLetter) >= 0 {
			words += 1 + 2*(len(word)/longestWord)
		}
	}
	return words >= 3
}
