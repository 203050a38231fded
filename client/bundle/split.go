package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
)

// splitter deals blocks out to parts, in order.
type splitter struct {
	*assembler
	parts [][]*Document
	// room is what an empty part takes, and left what the last one still does.
	room, left int
}

// split groups blocks into parts of at most Options.Split tokens, each of which starts by saying which it is.
// Only a block that is too large for any part is cut.
func (a *assembler) split(blocks []*Document) [][]*Document {
	label := func(number, of int) *Document { return a.note(partNote, fmt.Sprintf("%d of %d", number, of)) }
	s := splitter{assembler: a, room: a.options.Split - a.frameTokens - a.cost(label(999_999_999, 999_999_999))}
	for _, block := range blocks {
		if s.cost(block) <= s.room {
			s.add(block)
			continue
		}
		for _, section := range block.sections {
			s.addInPieces(block, section)
		}
	}
	for i, part := range s.parts {
		s.parts[i] = slices.Insert(part, 0, label(i+1, len(s.parts)))
	}
	return s.parts
}

func (s *splitter) add(block *Document) {
	if s.cost(block) > s.left {
		s.parts, s.left = append(s.parts, nil), s.room
	}
	last := len(s.parts) - 1
	s.parts[last], s.left = append(s.parts[last], block), s.left-s.cost(block)
}

// addInPieces cuts a section between lines. Each piece says which lines it has.
func (s *splitter) addInPieces(of *Document, rest Section) {
	if len(of.sections) > 1 {
		if whole := s.block(of, rest); s.cost(whole) <= s.room {
			s.add(whole)
			return
		}
	}
	cut := func(size int) *Document {
		piece := rest
		piece.Text = rest.Text[:endOfStart(rest.Text, size)]
		if piece.firstLine > 0 {
			last := piece.firstLine + max(content.CountLines(piece.Text)-1, 0)
			piece.lines = Item{From: piece.firstLine, To: last}.Range()
			piece.partial = joinNotes(rest.partial, "lines "+piece.lines+" are in this part")
		}
		return s.block(of, piece)
	}
	for s.err == nil {
		var piece *Document
		if s.left > s.room/4 {
			piece = s.longest(len(rest.Text), s.left, cut)
		}
		// A line is not cut merely to fill a part.
		if piece == nil || !strings.HasSuffix(piece.sections[0].Text, "\n") {
			piece = s.longest(len(rest.Text), s.room, cut)
		}
		if piece == nil {
			const tooSmall = "%s cannot be cut into parts of %s; allow larger parts"
			name := cmp.Or(of.Label(), "the "+string(rest.note))
			s.err = cmp.Or(s.err, fmt.Errorf(tooSmall, name, content.Count(s.options.Split, "token")))
			return
		}
		s.add(piece)
		rest = rest.from(len(piece.sections[0].Text))
		if rest.Text == "" {
			return
		}
		s.left = 0
	}
}
