package content

import (
	"iter"
	"strconv"
	"strings"
)

// Colour is a colour that text asks a terminal for. The zero value is the terminal's own.
type Colour struct {
	Kind ColourKind
	// Index is a place in the palette of 256, whose first 16 are the basic colours.
	Index, Red, Green, Blue uint8
}

// ColourKind says which fields of a Colour count.
type ColourKind uint8

// The kinds of colour.
const (
	DefaultColour ColourKind = iota
	PaletteColour
	TrueColour
)

// TextStyle is what ANSI colour codes have asked for. It has no way to conceal text or make it blink.
type TextStyle struct {
	Foreground, Background                  Colour
	Bold, Faint, Italic, Underline, Reverse bool
}

// HasColours reports whether text has an ANSI colour code.
func HasColours(text string) bool {
	start, _, _ := nextColourCode(text)
	return start < len(text)
}

// StripColours returns text without its ANSI colour codes. Every other control character stays, and so does the
// number of lines. Text without codes is not copied.
func StripColours(text string) string {
	if !HasColours(text) {
		return text
	}
	var plain strings.Builder
	plain.Grow(len(text))
	for text != "" {
		start, end, _ := nextColourCode(text)
		plain.WriteString(text[:start])
		text = text[end:]
	}
	return plain.String()
}

// Coloured yields the pieces of StripColours(text). The text starts in the given style, which is kept current: it is
// that of each piece while the piece is yielded, and afterwards that in which the text ends.
func Coloured(text string, style *TextStyle) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			start, end, parameters := nextColourCode(rest)
			if start > 0 && !yield(rest[:start]) {
				return
			}
			if end > start {
				style.apply(parameters)
			}
			rest = rest[end:]
		}
	}
}

// MayCutColourCode reports whether cutting a text at an offset could split a colour code.
func MayCutColourCode(text string, offset int) bool {
	const reach = maxColourCode + len("\x1b(Bm\x1b[K")
	from := max(offset-reach, 0)
	for near := text[from:min(offset+reach, len(text))]; near != ""; {
		start, end, _ := nextColourCode(near)
		if from+start < offset && offset < from+end {
			return true
		}
		near, from = near[end:], from+end
	}
	return false
}

// maxColourCode bounds a code's parameters. The longest in use, two true colours with emphasis, has about 50 bytes.
const maxColourCode = 80

// nextColourCode finds the first "ESC [ parameters m". Without one, start and end are the text's length.
func nextColourCode(text string) (start, end int, parameters string) {
	for {
		found := strings.IndexByte(text[end:], '\x1b')
		if found < 0 {
			return len(text), len(text), ""
		}
		start = end + found
		end = start + 1
		if !strings.HasPrefix(text[end:], "[") {
			continue
		}
		end++
		for end < len(text) && end-start < maxColourCode && text[end] >= '0' && text[end] <= ';' {
			end++
		}
		if !strings.HasPrefix(text[end:], "m") {
			continue
		}
		// tput writes "ESC ( B" before its reset, and grep and gcc write "ESC [ K" after each code.
		before, after := strings.TrimSuffix(text[:start], "\x1b(B"), strings.TrimPrefix(text[end+1:], "\x1b[K")
		return len(before), len(text) - len(after), text[start+2 : end]
	}
}

// apply carries out one code, such as "1;38;5;208".
func (s *TextStyle) apply(parameters string) {
	for more := true; more; {
		var parameter string
		parameter, parameters, more = strings.Cut(parameters, ";")
		code, details, hasDetails := strings.Cut(parameter, ":")
		switch number := byteValue(code); {
		case number == 4 && details == "0":
			s.Underline = false
		case number != 38 && number != 48 && number != 58:
			s.set(number)
		case hasDetails:
			if fields := strings.Split(details, ":"); len(fields) == 5 {
				details = "2:" + strings.Join(fields[2:], ":") // without the colour space
			}
			colour, _ := cutColour(details, ":")
			s.setColour(number, colour)
		default:
			var colour Colour
			colour, parameters = cutColour(parameters, ";")
			s.setColour(number, colour)
			more = parameters != ""
		}
	}
}

// setColour ignores 58, the colour of an underline.
func (s *TextStyle) setColour(code uint8, colour Colour) {
	switch code {
	case 38:
		s.Foreground = colour
	case 48:
		s.Background = colour
	}
}

// cutColour takes "5;index" or "2;red;green;blue" off the start of some parameters.
func cutColour(parameters, separator string) (colour Colour, rest string) {
	next := func() uint8 {
		var field string
		field, parameters, _ = strings.Cut(parameters, separator)
		return byteValue(field)
	}
	switch next() {
	case 5:
		colour = Colour{Kind: PaletteColour, Index: next()}
	case 2:
		colour = Colour{Kind: TrueColour, Red: next(), Green: next(), Blue: next()}
	}
	return colour, parameters
}

// byteValue is 0 for no digits, and 255 for a number that is larger.
func byteValue(digits string) uint8 {
	if digits == "" {
		return 0
	}
	value, _ := strconv.ParseUint(digits, 10, 8)
	return uint8(value)
}

func (s *TextStyle) set(code uint8) {
	const bright = 8
	switch {
	case code == 0:
		*s = TextStyle{}
	case code == 1:
		s.Bold = true
	case code == 2:
		s.Faint = true
	case code == 22:
		s.Bold, s.Faint = false, false
	case code == 3 || code == 23:
		s.Italic = code == 3
	case code == 4 || code == 24:
		s.Underline = code == 4
	case code == 7 || code == 27:
		s.Reverse = code == 7
	case code >= 30 && code <= 37:
		s.Foreground = Colour{Kind: PaletteColour, Index: code - 30}
	case code >= 90 && code <= 97:
		s.Foreground = Colour{Kind: PaletteColour, Index: code - 90 + bright}
	case code == 39:
		s.Foreground = Colour{}
	case code >= 40 && code <= 47:
		s.Background = Colour{Kind: PaletteColour, Index: code - 40}
	case code >= 100 && code <= 107:
		s.Background = Colour{Kind: PaletteColour, Index: code - 100 + bright}
	case code == 49:
		s.Background = Colour{}
	}
}
