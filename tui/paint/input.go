package paint

import (
	"charm.land/bubbles/v2/textinput"

	"github.com/mcpview/mcpview/themes"
)

// NewInput returns a focused one-line editor, to be drawn with Input.
func NewInput(value string) textinput.Model {
	input := textinput.New()
	input.SetVirtualCursor(false) // it would blink, and so keep an idle program busy
	input.Focus()
	input.SetValue(value)
	return input
}

// Input draws a one-line editor in at most width cells, scrolled so that its cursor shows.
func Input(theme *themes.Theme, input *textinput.Model, width int) Line {
	text, at := []rune(input.Value()+" "), input.Position()
	from := max(0, at-max(width, 0))
	for from < at && cells(string(text[from:at+1])) > width-1 {
		from++
	}
	line := Text(string(text[from:at]), themes.Style{}).Add(string(text[at]), themes.Style{Reverse: input.Focused()})
	if len(text) == 1 {
		return line.Add(input.Placeholder, theme.Muted).Clip(width)
	}
	return line.Add(string(text[at+1:]), themes.Style{}).Clip(width)
}
