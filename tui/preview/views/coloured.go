package views

import (
	"context"
	"sort"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// colouredView draws text in the colours of its ANSI codes. The source view shows the codes themselves.
var colouredView = View{
	Name: "coloured text", Applies: isColoured, Render: renderColoured, HeadAbove: 4 << 20,
}

func isColoured(in *Input) bool { return hasSource(in) && in.HasColours }

// styleRuns has the style of each stretch of a text. There can be millions of stretches, and few styles.
type styleRuns struct {
	runs    []styleRun
	styles  []content.TextStyle
	indexOf map[content.TextStyle]uint32
}

type styleRun struct{ start, style uint32 }

func (s *styleRuns) add(start int, style content.TextStyle) {
	index, known := s.indexOf[style]
	if !known {
		index = uint32(len(s.styles))
		s.indexOf[style], s.styles = index, append(s.styles, style)
	}
	if len(s.runs) == 0 || s.runs[len(s.runs)-1].style != index {
		s.runs = append(s.runs, styleRun{uint32(start), index})
	}
}

// at returns the style at an offset, and the offset at which it ends, or 0 for the last.
func (s *styleRuns) at(offset int) (style content.TextStyle, end int) {
	next := sort.Search(len(s.runs), func(i int) bool { return int(s.runs[i].start) > offset })
	if next < len(s.runs) {
		end = int(s.runs[next].start)
	}
	return s.styles[s.runs[next-1].style], end
}

// colouredText is a source without its colour codes, and their styles. It is only added to, so the pages of a growing
// log share one.
type colouredText struct {
	mu     sync.Mutex
	plain  strings.Builder
	styles styleRuns
	// read is how many bytes of the source have been added, and style is that in which they end.
	read  int
	style content.TextStyle
}

func renderColoured(ctx context.Context, in *Input) (*page.Page, error) {
	c := &colouredText{styles: styleRuns{indexOf: map[content.TextStyle]uint32{}}}
	c.plain.Grow(len(in.Text))
	c.add(ctx, in.Text)
	return c.page(page.NewText(c.plain.String())), ctx.Err()
}

// add reads on in the source.
func (c *colouredText) add(ctx context.Context, source string) {
	for piece := range content.Coloured(source[c.read:], &c.style) {
		if ctx.Err() != nil {
			return
		}
		c.styles.add(c.plain.Len(), c.style)
		c.plain.WriteString(piece)
	}
	c.read = len(source)
}

// page shows what has been added so far.
func (c *colouredText) page(text *page.Text) *page.Page {
	styles, read := c.styles, c.read
	text.Painter = levelPainter(text)
	rendered := linesPage("Text · ANSI colours", text)
	rendered.Colours = func(row int) page.RowColours {
		rowStart := text.Offset(row)
		return func(offset int) (content.TextStyle, int) {
			style, end := styles.at(rowStart + offset)
			if end == 0 {
				end = len(text.String())
			}
			return style, end - rowStart
		}
	}
	rendered.Extend = func(source string) *page.Page {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.read != read || content.MayCutColourCode(source, read) {
			return nil
		}
		c.add(context.Background(), source)
		return c.page(text.Extended(c.plain.String()))
	}
	return rendered
}

// NameOfSearchedView is NameOfLinesView, but for coloured text, whose lines are searched without their codes.
func NameOfSearchedView(in *Input) string {
	if name := NameOfLinesView(in); name != Source.Name || !isColoured(in) {
		return name
	}
	return colouredView.Name
}
