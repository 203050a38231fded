package document

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxElementDepth is how deeply the XML of an Office file may nest.
	maxElementDepth = 256
	// maxElements is how many elements are held at once: those of one table, row or slide.
	maxElements = 2_000_000
)

// element is an XML element. Names have no namespace, so that strict and transitional files read alike.
// A nil element is an empty one.
type element struct {
	name       string
	attributes []xml.Attr
	children   []*element
	text       string
}

type missingPartError string

func (e missingPartError) Error() string {
	if e == "" {
		return "it is damaged: a part is missing"
	}
	return "it is damaged: it lacks its part " + string(e)
}

// read returns the root element of a part.
func (f *officeFile) read(part string) (*element, error) { return f.stream(part, "", nil) }

// stream is read, but gives each child of the container element to visit instead of keeping it.
// Visit also gets the root, with what has been read of it.
func (f *officeFile) stream(part, container string, visit func(root, child *element) error) (*element, error) {
	if !f.archive.Has(part) {
		return nil, missingPartError(part)
	}
	data, err := f.archive.Open(part)
	if err != nil {
		return nil, err
	}
	// A part is UTF-8, or UTF-16 with a byte order mark, whatever it declares.
	decoder := xml.NewDecoder(transform.NewReader(data, unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var open []*element
	var text []byte
	held, heldOutside := 0, 0
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return nil, fmt.Errorf("its part %s is damaged: %w", part, err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			held++
			if held > maxElements || len(open) == maxElementDepth {
				return nil, fmt.Errorf("its part %s has too many elements in one piece, or nests too deeply", part)
			}
			if token.Name.Local == container {
				heldOutside = held
			}
			open, text = append(open, &element{name: token.Name.Local, attributes: token.Attr}), text[:0]
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			if len(open) == 0 || open[len(open)-1].name != token.Name.Local {
				return nil, fmt.Errorf("its part %s is damaged: </%s> ends no element", part, token.Name.Local)
			}
			ended := open[len(open)-1]
			open = open[:len(open)-1]
			if ended.children == nil {
				ended.text = string(text)
			}
			if len(open) == 0 {
				return ended, nil
			}
			parent := open[len(open)-1]
			switch {
			case parent.name == container && len(open) <= 2:
				held = heldOutside
				if err := visit(open[0], ended); err != nil {
					return nil, err
				}
			case ended.name == "AlternateContent":
				parent.children = append(parent.children, ended.alternative().elements()...)
			default:
				parent.children = append(parent.children, ended)
			}
		}
	}
}

// alternative chooses one of the forms in which a file has the same thing for newer and older programs.
func (e *element) alternative() *element {
	if choice := e.child("Choice"); e.child("Fallback") == nil || choice.find("t") != nil {
		return choice
	}
	return e.child("Fallback")
}

func (e *element) elements() []*element {
	if e == nil {
		return nil
	}
	return e.children
}

// child follows a path of names, and takes the first of each.
func (e *element) child(names ...string) *element {
	if len(names) == 0 {
		return e
	}
	for _, child := range e.elements() {
		if child.name == names[0] {
			return child.child(names[1:]...)
		}
	}
	return nil
}

// all yields the elements of a name at any depth, but not those within each other.
func (e *element) all(name string) iter.Seq[*element] {
	return func(yield func(*element) bool) { e.walk(name, yield) }
}

func (e *element) walk(name string, yield func(*element) bool) bool {
	for _, child := range e.elements() {
		if child.name == name && !yield(child) || child.name != name && !child.walk(name, yield) {
			return false
		}
	}
	return true
}

// find returns the first of all.
func (e *element) find(name string) *element {
	for found := range e.all(name) {
		return found
	}
	return nil
}

func (e *element) attr(name string) string {
	if e != nil {
		for _, attribute := range e.attributes {
			if attribute.Name.Local == name {
				return attribute.Value
			}
		}
	}
	return ""
}

// relationID is the attribute r:id, which may stand beside a plain id.
func (e *element) relationID() string {
	if e != nil {
		for _, attribute := range e.attributes {
			if attribute.Name.Local == "id" && attribute.Name.Space != "" {
				return attribute.Value
			}
		}
	}
	return ""
}

// number returns an attribute that is a whole number of 32 bits, or else otherwise.
func (e *element) number(name string, otherwise int) int {
	if text := e.attr(name); text != "" {
		if n, err := strconv.ParseInt(text, 10, 32); err == nil {
			return int(n)
		}
	}
	return otherwise
}

func (e *element) flag(name string) bool {
	value := e.attr(name)
	return value == "1" || value == "true" || value == "on"
}

// value is the attribute val of a child, which is how most properties are written.
func (e *element) value(names ...string) string { return e.child(names...).attr("val") }

func (e *element) ownText() string {
	if e == nil {
		return ""
	}
	return e.text
}

// plainText joins the text within an element. Paragraphs are set apart by a space.
func (e *element) plainText() string {
	var text strings.Builder
	e.writeText(&text)
	return text.String()
}

func (e *element) writeText(to *strings.Builder) {
	for _, child := range e.elements() {
		switch {
		case child.name == "t":
			to.WriteString(child.text)
		case (child.name == "p" || child.name == "br") && to.Len() > 0:
			to.WriteByte(' ')
		}
		if child.name != "rPh" { // a guide to pronunciation
			child.writeText(to)
		}
	}
}
