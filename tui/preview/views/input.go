package views

import (
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/syntax"
)

// Input is what a view is given.
type Input struct {
	document.File
	Options
	Language syntax.Language
	// Partial is set when only the first screens are wanted. Text may then stop anywhere.
	Partial bool

	// HasColours is set if Text has ANSI colour codes.
	HasColours bool

	laterPages []resource.Part
}

// Options are what a view needs besides the file.
type Options struct {
	// Messages is set when the file stands for a whole prompt.
	Messages []resource.Part
	// Wire, if set, gives the reply that the file came in.
	Wire func() string
	// Width and Height are the cells there are to fill.
	Width, Height int
	// Delimiter, if not 0, is the one that the user has chosen for a table.
	Delimiter rune
	// Uncoloured is how many bytes at the start of the text are known to have no colour code, nor part of one.
	Uncoloured int
}

// NewInput adds a file's programming language to what is known of it.
func NewInput(file *document.File, options Options) *Input {
	in := &Input{File: *file, Options: options}
	if in.IsText {
		in.Language = syntax.Detect(in.Declared, in.Name, in.Text)
		// Servers often call everything JSON, so that label is not believed.
		in.IsCode = in.Language.Known() && in.Language.Name() != "JSON"
		in.HasColours = content.HasColours(in.Text[in.Uncoloured:])
	}
	return in
}

// headSize is how many bytes of text are enough to fill the first screens.
const headSize = 32 << 10

// Head returns the input cut down to its first screens.
func (in *Input) Head() *Input {
	head := *in
	head.Partial, head.Progress, head.Text = true, nil, in.Text[:min(len(in.Text), headSize)]
	if end := strings.LastIndexByte(head.Text, '\n'); end > headSize/2 {
		head.Text = head.Text[:end+1]
	}
	return &head
}
