package page

import "github.com/mcpview/mcpview/themes"

// Look is a theme's role plus emphasis. Pages hold looks and not colours, so
// that a change of theme needs no new rendering.
type Look uint8

// The roles.
const (
	Plain Look = iota
	Muted
	Border
	Accent
	Warning
	Error
	Keyword
	Type
	Function
	String
	Number
	Constant
	Comment
	Operator
	Punctuation
	Key
	Heading
	Link
	Target // where a link leads, which may be relative to the document
	Code
	Added
	Removed
	AddedLine
	RemovedLine
	AddedWord
	RemovedWord
	Hidden
	Found
	Current
)

// Emphasis is added to a role with |.
const (
	Bold Look = 32 << iota
	Italic
	Underline
)

// Role is the look without its emphasis.
func (l Look) Role() Look { return l % Bold }

// As keeps the emphasis and changes the role.
func (l Look) As(role Look) Look { return l - l.Role() | role }

// Styles is a theme, indexed by role.
type Styles [Bold]themes.Style

// StylesOf reads a theme as it is now.
func StylesOf(t *themes.Theme) *Styles {
	return &Styles{
		Muted: t.Muted, Border: t.Border, Accent: t.Accent, Warning: t.Warning, Error: t.Error,
		Keyword: t.Keyword, Type: t.Type, Function: t.Function, String: t.String, Number: t.Number,
		Constant: t.Constant, Comment: t.Comment, Operator: t.Operator, Punctuation: t.Punctuation, Key: t.Key,
		Heading: t.Heading, Link: t.Link, Target: t.Muted, Code: t.Code, Added: t.Added, Removed: t.Removed,
		AddedLine: t.AddedLine, RemovedLine: t.RemovedLine, AddedWord: t.AddedWord, RemovedWord: t.RemovedWord,
		Hidden: t.Hidden, Found: t.Found, Current: t.Current,
	}
}

// Of returns the style of a look.
func (s *Styles) Of(look Look) themes.Style {
	emphasis := themes.Style{Bold: look&Bold != 0, Italic: look&Italic != 0, Underline: look&Underline != 0}
	return emphasis.Over(s[look.Role()])
}

// Canvas holds a look for each byte of a stretch of text that starts at From.
type Canvas struct {
	From  int
	Looks []Look
}

// NewCanvas returns a plain canvas for the bytes from one offset up to another.
func NewCanvas(from, to int) Canvas { return Canvas{from, make([]Look, to-from)} }

// To is the offset at which the canvas ends.
func (c Canvas) To() int { return c.From + len(c.Looks) }

// Shift returns the same canvas with its offsets counted from that many bytes earlier.
func (c Canvas) Shift(bytes int) Canvas { return Canvas{c.From + bytes, c.Looks} }

// Fill gives a look to the bytes from one offset up to another. Any that are outside the canvas are ignored.
func (c Canvas) Fill(from, to int, look Look) {
	for i := max(from, c.From); i < min(to, c.To()); i++ {
		c.Looks[i-c.From] = look
	}
}
