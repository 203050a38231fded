package paint

import (
	"strings"

	"github.com/mcpview/mcpview/themes"
)

// maxFieldLines is where a field's value is cut.
const maxFieldLines = 2000

// Fields is a list of names with their values wrapped beside them.
type Fields struct {
	Theme *themes.Theme
	Width int
	Lines []Line
}

// Add appends a field, unless its value is empty.
func (f *Fields) Add(name, value string) { f.AddStyled(name, value, themes.Style{}) }

// AddStyled is Add with a style for the value.
func (f *Fields) AddStyled(name, value string, style themes.Style) {
	column := min(16, f.Width/3)
	for _, row := range Wrap(value, style, f.Width-column-1, maxFieldLines) {
		f.Lines = append(f.Lines, append(Text(" "+name, f.Theme.Muted).Fit(column), row...))
		name = ""
	}
}

// Heading starts a section.
func (f *Fields) Heading(title string) {
	if len(f.Lines) > 0 {
		f.Lines = append(f.Lines, nil)
	}
	f.Lines = append(f.Lines, Text(" "+title, f.Theme.Title))
}

// Joined puts a muted dot between those of parts that have text.
func Joined(theme *themes.Theme, parts ...Span) Line {
	var line Line
	for _, part := range parts {
		if part.Text == "" {
			continue
		}
		if len(line) > 0 {
			line = line.Add(" · ", theme.Muted)
		}
		line = append(line, part)
	}
	return line
}

// OneLine is the start of a text with its line breaks and indentation as single spaces.
func OneLine(text string) string {
	const enough = 2048
	return strings.Join(strings.Fields(text[:min(len(text), enough)]), " ")
}
