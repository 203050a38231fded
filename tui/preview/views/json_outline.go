package views

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// checkpointRows is how often the open blocks are noted. At most that many rows are read to find a row's parents.
const checkpointRows = 128

// block is an object or array that has been opened and not yet closed.
type block struct{ row, children int32 }

// jsonOutline is the nesting of laid-out JSON. It notes the open blocks only
// now and then, which takes a small share of the memory that a tree would.
type jsonOutline struct {
	text        *page.Text
	checkpoints [][]block
}

func newJSONOutline(text *page.Text) *jsonOutline {
	o := &jsonOutline{text: text}
	var open []block
	for row, line := range text.Rows(0, text.Len()) {
		if row%checkpointRows == 0 {
			o.checkpoints = append(o.checkpoints, slices.Clone(open))
		}
		open = afterRow(open, row, line)
	}
	return o
}

// opensBlock looks past the spaces that stand for a comment.
func opensBlock(line string) bool {
	line = strings.TrimRight(line, " ")
	return strings.HasSuffix(line, "{") || strings.HasSuffix(line, "[")
}

// closesBlock relies on a closing bracket being the only thing indented less than a block's children.
func closesBlock(line string, depth int) bool {
	return depth > 0 && len(line) > 2*depth-2 && line[2*depth-2] != ' '
}

func afterRow(open []block, row int, line string) []block {
	if closesBlock(line, len(open)) {
		return open[:len(open)-1]
	}
	if isComment := strings.HasSuffix(line, " ") && skipSpace(line) == ""; len(open) > 0 && line != "" && !isComment {
		open[len(open)-1].children++
	}
	if opensBlock(line) {
		open = append(open, block{row: int32(row)})
	}
	return open
}

// before returns the blocks that are open when a row starts.
func (o *jsonOutline) before(row int) []block {
	open := slices.Clone(o.checkpoints[row/checkpointRows])
	for at, line := range o.text.Rows(row-row%checkpointRows, row) {
		open = afterRow(open, at, line)
	}
	return open
}

func (o *jsonOutline) opensArray(row int) bool {
	return strings.HasSuffix(strings.TrimRight(o.text.Line(row), " "), "[")
}

func (o *jsonOutline) Parents(row int) []int {
	var rows []int
	for _, parent := range o.before(row) {
		rows = append(rows, int(parent.row))
	}
	return rows
}

func (o *jsonOutline) Depth(row int) int {
	line := o.text.Line(row)
	if !opensBlock(line) {
		return -1
	}
	indent, _ := splitMember(line)
	return indent / 2
}

func (o *jsonOutline) Close(row int) (last int, holds string) {
	depth, noun := o.Depth(row), "key"
	if o.opensArray(row) {
		noun = "item"
	}
	within := func(open []block) bool { return len(open) > depth && int(open[depth].row) == row }
	isPastBlock := func(i int) bool { return i*checkpointRows > row && !within(o.checkpoints[i]) }
	checkpoint := sort.Search(len(o.checkpoints), isPastBlock) - 1
	open := slices.Clone(o.checkpoints[checkpoint])
	for at, line := range o.text.Rows(checkpoint*checkpointRows, o.text.Len()) {
		if within(open) && len(open) == depth+1 && closesBlock(line, len(open)) {
			return at, content.Count(open[depth].children, noun)
		}
		open = afterRow(open, at, line)
	}
	return o.text.Len() - 1, ""
}

// Path spells the way to a row as jq does: .items[3]["full name"].
func (o *jsonOutline) Path(row int) string {
	open := o.before(row)
	if closesBlock(o.text.Line(row), len(open)) {
		return o.Path(int(open[len(open)-1].row))
	}
	var path strings.Builder
	for i, parent := range open {
		child, index := row, parent.children
		if i+1 < len(open) {
			child, index = int(open[i+1].row), index-1
		}
		line := o.text.Line(child)
		switch start, end := splitMember(line); {
		case o.opensArray(int(parent.row)):
			fmt.Fprintf(&path, "[%d]", index)
		case skipSpace(line) == "": // a comment
		case start == end:
			path.WriteString("[…]")
		case isIdentifier(line[start+1 : end-1]):
			path.WriteString("." + line[start+1:end-1])
		default:
			path.WriteString("[" + line[start:end] + "]")
		}
	}
	return "." + strings.TrimPrefix(path.String(), ".")
}

func isIdentifier(key string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	return key != "" && strings.Contains(letters, key[:1]) && strings.Trim(key, letters+"0123456789") == ""
}
