// Package themes gives the screen its colours, by role.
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
}
