package views

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// Diff is the view of what has changed since an older version.
func Diff(old resource.Part) View {
	render := func(ctx context.Context, in *Input) (*page.Page, error) { return renderDiff(ctx, old, in) }
	return View{Name: "a diff", Render: render}
}

// maxWordDiffs is how many pairs of lines, and maxWordDiff how many bytes of
// each, are compared word by word. Past them, all between the first and the last difference is emphasised.
const maxWordDiffs, maxWordDiff = 2000, 2000

type diffWriter struct {
	out            page.Builder
	numbers        []int32
	added, removed int
	wordDiffs      int
}

func renderDiff(ctx context.Context, old resource.Part, in *Input) (*page.Page, error) {
	var w diffWriter
	oldText, newText, isConverted := asTexts(ctx, old, in)
	before, after, ok := content.Comparable(ctx, oldText, newText)
	lines := strings.Count(after, "\n") + 1
	for hunk := range content.Hunks(ctx, before, after) {
		in.ReportProgress(hunk.NewStart, lines)
		w.hunk(hunk)
	}
	switch {
	case old.Data == in.Part.Data:
		w.row("This part has not changed.", page.Comment, 0)
	case isConverted && oldText.Data == newText.Data:
		w.row("The file has changed, but its text has not.", page.Comment, 0)
	case !ok:
		oldSize, newSize := content.Size(len(old.Data)), content.Size(len(in.Part.Data))
		w.row(fmt.Sprintf("The bytes differ: %s before, %s now.", oldSize, newSize), page.Comment, 0)
	}
	text, title := w.out.Text(), "Diff"
	if isConverted {
		title = "Diff of the text"
	}
	return &page.Page{
		Title: fmt.Sprintf("%s · +%s −%s", title, content.Number(w.added), content.Number(w.removed)), Body: text,
		Numbers: func(row int) int { return int(w.numbers[row]) }, MaxNumber: lines,
		Background: func(row int) page.Look {
			return map[byte]page.Look{'+': page.AddedLine, '-': page.RemovedLine}[text.String()[text.Offset(row)]]
		},
	}, ctx.Err()
}

// asTexts returns two versions of a document as their text. If either cannot be read, both stay as they are.
func asTexts(ctx context.Context, old resource.Part, in *Input) (before, after resource.Part, isConverted bool) {
	oldText, oldErr := document.Convert(ctx, old, document.Options{Name: in.Name})
	newText, newErr := document.Convert(ctx, in.Part, document.Options{Name: in.Name})
	if oldErr != nil || newErr != nil || !oldText.IsText || !newText.IsText || oldText.Format+newText.Format == "" {
		return old, in.Part, false
	}
	return resource.Part{Data: oldText.Content}, resource.Part{Data: newText.Content}, true
}

func (w *diffWriter) row(text string, look page.Look, number int) {
	w.out.Add(text, look)
	w.out.Add("\n", look)
	w.numbers = append(w.numbers, int32(number))
}

func (w *diffWriter) hunk(hunk content.Hunk) {
	w.row(hunk.Header(), page.Type, 0)
	number := hunk.NewStart
	var removed, added []string
	var notes []string
	flush := func() {
		w.replacement(removed, added, number)
		for _, note := range notes {
			w.row(note, page.Comment, 0)
		}
		number, removed, added, notes = number+len(added), removed[:0], added[:0], nil
	}
	for line := range strings.Lines(hunk.Body) {
		switch text := strings.TrimSuffix(line[1:], "\n"); line[0] {
		case '-':
			removed = append(removed, text)
		case '+':
			added = append(added, text)
		case '\\':
			side := "the new version"
			if len(added) == 0 {
				side = "the old version"
			}
			if len(removed)+len(added) > 0 {
				notes = append(notes, `\ No line end after `+side)
			}
		default:
			flush()
			number++
			w.row("  "+text, page.Plain, number)
		}
	}
	if len(notes) == 2 {
		notes = nil // neither has one, so that is no change
	}
	flush()
}

// replacement writes lines that were removed and those that took their place, after line number.
func (w *diffWriter) replacement(removed, added []string, number int) {
	oldWords, newWords := make([][]span, len(removed)), make([][]span, len(added))
	for i := range min(len(removed), len(added)) {
		oldWords[i], newWords[i] = w.changedWords(removed[i], added[i])
	}
	write := func(line string, words []span, look page.Look, number int) {
		at := 0
		for _, word := range words {
			w.out.Add(line[at:word.from], page.Plain)
			w.out.Add(line[word.from:word.to], look)
			at = word.to
		}
		w.row(line[at:], page.Plain, number)
	}
	for i, line := range removed {
		w.out.Add("- ", page.Removed|page.Bold)
		write(line, oldWords[i], page.RemovedWord, 0)
	}
	for i, line := range added {
		w.out.Add("+ ", page.Added|page.Bold)
		write(line, newWords[i], page.AddedWord, number+i+1)
	}
	w.removed, w.added = w.removed+len(removed), w.added+len(added)
}

type span struct{ from, to int }

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// changedWords finds what differs between two lines, or nothing if they have too little in common.
func (w *diffWriter) changedWords(old, new string) (removed, added []span) {
	inWord := func(b byte) bool { return b >= 0x80 || isWordRune(rune(b)) }
	start := content.CommonPrefix(old, new)
	for start > 0 && inWord(old[start-1]) {
		start--
	}
	end := content.CommonSuffix(old[start:], new[start:])
	for end > 0 && inWord(old[len(old)-end]) {
		end--
	}
	removed, added = []span{{start, len(old) - end}}, []span{{start, len(new) - end}}
	w.wordDiffs++
	if w.wordDiffs <= maxWordDiffs && max(len(old), len(new))-start-end <= maxWordDiff {
		removed, added = diffWords(old[start:len(old)-end], new[start:len(new)-end], start)
	}
	changed := 0
	for _, s := range slices.Concat(removed, added) {
		changed += s.to - s.from
	}
	if changed*4 > (len(old)+len(new))*3 {
		return nil, nil
	}
	return removed, added
}

// diffWords compares two texts as if each word were a line. The spans count from base.
func diffWords(old, new string, base int) (removed, added []span) {
	split := func(text string) (lines string, offsets []int) {
		var out strings.Builder
		inWord := false
		for at, r := range text {
			if at == 0 || !inWord || !isWordRune(r) {
				out.WriteByte('\n')
				offsets = append(offsets, base+at)
			}
			out.WriteRune(r)
			inWord = isWordRune(r)
		}
		return (out.String() + "\n")[1:], append(offsets, base+len(text))
	}
	oldLines, oldAt := split(old)
	newLines, newAt := split(new)
	for change := range Changes(context.Background(), oldLines, newLines) {
		removed = append(removed, span{oldAt[change.OldFrom], oldAt[change.OldTo]})
		added = append(added, span{newAt[change.From], newAt[change.To]})
	}
	return removed, added
}
