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
	// addedWords and middles are kept only to be used again.
	addedWords []span
	middles    [2]span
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
	oldText, newText := document.ConvertBoth(ctx, old, in.Part, document.Options{Name: in.Name})
	if !oldText.IsText || !newText.IsText || oldText.Format+newText.Format == "" {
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
	rows := strings.Count(hunk.Body, "\n") + 1
	w.out.Grow(len(hunk.Body) + rows + len(hunk.Header()))
	w.numbers = slices.Grow(w.numbers, rows)
	w.row(hunk.Header(), page.Type, 0)
	number := hunk.NewStart
	for body := hunk.Body; body != ""; {
		// next takes the lines that start with a sign off the body.
		next := func(sign byte) string {
			whole := body
			for body != "" && body[0] == sign {
				body = body[strings.IndexByte(body, '\n')+1:]
			}
			return whole[:len(whole)-len(body)]
		}
		for line := range strings.Lines(next(' ')) {
			number++
			w.out.Add("  ", page.Plain)
			w.row(withoutSign(line), page.Plain, number)
		}
		next('\\') // Neither version has a line end there.
		removed, oldNote, added, newNote := next('-'), next('\\'), next('+'), next('\\')
		number = w.replacement(removed, added, number)
		if oldNote != "" && newNote == "" {
			w.row(`\ No line end after the old version`, page.Comment, 0)
		} else if newNote != "" && oldNote == "" {
			w.row(`\ No line end after the new version`, page.Comment, 0)
		}
	}
}

// withoutSign is the text of a hunk's line.
func withoutSign(line string) string { return line[1 : len(line)-1] }

// replacement writes a hunk's lines that were removed and those that took their place, after line number. It returns
// the number of the last.
func (w *diffWriter) replacement(removed, added string, number int) int {
	// Each line is compared with the one in the same place on the other side. The words of the added lines wait in
	// addedWords, each line's followed by endOfLine.
	w.addedWords = w.addedWords[:0]
	unpaired := added
	for line := range strings.Lines(removed) {
		var oldWords, newWords []span
		if unpaired != "" {
			var partner string
			partner, unpaired, _ = strings.Cut(unpaired[1:], "\n")
			oldWords, newWords = w.changedWords(withoutSign(line), partner)
			w.addedWords = append(append(w.addedWords, newWords...), endOfLine)
		}
		w.out.Add("- ", page.Removed|page.Bold)
		w.emphasised(withoutSign(line), oldWords, page.RemovedWord, 0)
		w.removed++
	}
	waiting := w.addedWords
	for line := range strings.Lines(added) {
		var words []span
		if end := slices.Index(waiting, endOfLine); end >= 0 {
			words, waiting = waiting[:end], waiting[end+1:]
		}
		number++
		w.out.Add("+ ", page.Added|page.Bold)
		w.emphasised(withoutSign(line), words, page.AddedWord, number)
		w.added++
	}
	return number
}

// emphasised writes a row with a look on some of its words.
func (w *diffWriter) emphasised(line string, words []span, look page.Look, number int) {
	at := 0
	for _, word := range words {
		w.out.Add(line[at:word.from], page.Plain)
		w.out.Add(line[word.from:word.to], look)
		at = word.to
	}
	w.row(line[at:], page.Plain, number)
}

type span struct{ from, to int }

var endOfLine = span{-1, -1}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// changedWords finds what differs between two lines, or nothing if they have too little in common. The result
// is valid until the next call.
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
	w.middles = [2]span{{start, len(old) - end}, {start, len(new) - end}}
	removed, added = w.middles[:1], w.middles[1:]
	w.wordDiffs++
	if w.wordDiffs <= maxWordDiffs && max(len(old), len(new))-start-end <= maxWordDiff {
		removed, added = diffWords(old[start:len(old)-end], new[start:len(new)-end], start)
	}
	if (totalSize(removed)+totalSize(added))*4 > (len(old)+len(new))*3 {
		return nil, nil
	}
	return removed, added
}

func totalSize(spans []span) (size int) {
	for _, s := range spans {
		size += s.to - s.from
	}
	return size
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
