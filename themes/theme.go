// Package themes gives the screen its colours, by role.
//
// A theme is a TOML file, built in or the user's, laid over the theme that it extends. Load returns a theme with
// every role set, or an error that names the file and line. docs/themes.md describes the format.
package themes

import "image/color"

// Style is how a run of text looks. A nil colour is inherited.
type Style struct {
	Foreground, Background           color.Color
	Bold, Italic, Underline, Reverse bool
}

// Over returns s with what it leaves unset taken from base.
func (s Style) Over(base Style) Style {
	if s.Foreground == nil {
		s.Foreground = base.Foreground
	}
	if s.Background == nil {
		s.Background = base.Background
	}
	s.Bold, s.Italic = s.Bold || base.Bold, s.Italic || base.Italic
	s.Underline, s.Reverse = s.Underline || base.Underline, s.Reverse || base.Reverse
	return s
}

// Theme holds a style for each role. Panes share one pointer to it, and the
// browser switches themes by overwriting it: keep roles, not styles, between frames.
type Theme struct {
	Name string
	Dark bool

	Text    Style // the base of the whole screen; it may set a background
	Muted   Style // sizes, hints, line numbers
	Accent  Style // keys in hints, the focused border, the cursor's bar
	Title   Style
	Border  Style
	Folder  Style
	Cursor  Style // the background of the current row and of selected lines
	Match   Style // the characters that a filter matched
	Found   Style // a search hit
	Success Style
	Warning Style
	Error   Style

	Current Style // the search hit that n and N move from
	Hidden  Style // what stands in for a hidden or control character

	Keyword, Type, Function, String, Number, Constant, Comment Style
	Operator, Punctuation                                      Style
	Key                                                        Style // of an object; also a tag's name
	Heading, Link, Code                                        Style

	Added, Removed, Changed Style // signs in the gutter
	AddedLine, RemovedLine  Style // beneath a line of a diff
	AddedWord, RemovedWord  Style // over the words that differ
}

// roles names the styles as theme files do.
func (t *Theme) roles() map[string]*Style {
	return map[string]*Style{
		"text": &t.Text, "muted": &t.Muted, "accent": &t.Accent, "title": &t.Title, "border": &t.Border,
		"folder": &t.Folder, "cursor": &t.Cursor, "match": &t.Match, "found": &t.Found, "current": &t.Current,
		"success": &t.Success, "warning": &t.Warning, "error": &t.Error, "hidden": &t.Hidden,
		"keyword": &t.Keyword, "type": &t.Type, "function": &t.Function, "string": &t.String, "number": &t.Number,
		"constant": &t.Constant, "comment": &t.Comment, "operator": &t.Operator, "punctuation": &t.Punctuation,
		"key": &t.Key, "heading": &t.Heading, "link": &t.Link, "code": &t.Code,
		"added": &t.Added, "removed": &t.Removed, "changed": &t.Changed,
		"added-line": &t.AddedLine, "removed-line": &t.RemovedLine,
		"added-word": &t.AddedWord, "removed-word": &t.RemovedWord,
	}
}
