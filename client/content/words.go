package content

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Edit is a piece of text that two versions share, or else what stands in its place in each. One of those may be empty.
type Edit struct{ Same, Old, New string }

// WordEdits compares two texts word by word. A few shared characters between longer changes become part of one
// change, so that a rewritten phrase reads as a phrase.
func WordEdits(ctx context.Context, old, new string) (edits []Edit) {
	oldWords, newWords := splitWords(old), splitWords(new)
	d := compareLines(ctx, asLines(oldWords), asLines(newWords))
	var changes []wordChange
	for a, b, oldAt, newAt := 0, 0, 0, 0; a < len(oldWords) || b < len(newWords); {
		aEnd, bEnd := changedUntil(d.removed, a), changedUntil(d.added, b)
		change := wordChange{oldAt, oldAt + sizeOf(oldWords[a:aEnd]), newAt, newAt + sizeOf(newWords[b:bEnd])}
		if change.size() > 0 {
			changes = appendJoining(changes, change)
		}
		same := d.sameRun(aEnd, bEnd)
		sameSize := sizeOf(oldWords[aEnd : aEnd+same])
		a, b, oldAt, newAt = aEnd+same, bEnd+same, change.oldEnd+sameSize, change.newEnd+sameSize
	}
	done := 0
	for _, c := range changes {
		edits = append(edits, Edit{Same: old[done:c.oldStart]})
		edits = append(edits, Edit{Old: old[c.oldStart:c.oldEnd], New: new[c.newStart:c.newEnd]})
		done = c.oldEnd
	}
	edits = append(edits, Edit{Same: old[done:]})
	return slices.DeleteFunc(edits, func(edit Edit) bool { return edit == Edit{} })
}

// wordChange has the byte offsets of a change in both texts.
type wordChange struct{ oldStart, oldEnd, newStart, newEnd int }

func (c wordChange) size() int { return max(c.oldEnd-c.oldStart, c.newEnd-c.newStart) }

func appendJoining(changes []wordChange, next wordChange) []wordChange {
	const longestJoined = 24
	for len(changes) > 0 {
		last := changes[len(changes)-1]
		if next.oldStart-last.oldEnd > min(last.size(), next.size(), longestJoined) {
			break
		}
		next.oldStart, next.newStart, changes = last.oldStart, last.newStart, changes[:len(changes)-1]
	}
	return append(changes, next)
}

func sizeOf(words []string) (size int) {
	for _, word := range words {
		size += len(word)
	}
	return size
}

// splitWords cuts text into words and single other characters. Scripts without spaces go by the character.
func splitWords(text string) (words []string) {
	endsWord := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '_' ||
			unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	for text != "" {
		size := strings.IndexFunc(text, endsWord)
		if size < 0 {
			size = len(text)
		} else if size == 0 {
			_, size = utf8.DecodeRuneInString(text)
		}
		words, text = append(words, text[:size]), text[size:]
	}
	return words
}

// asLines puts each word on a line. A line break is the empty line, which no other word gives.
func asLines(words []string) string {
	var lines strings.Builder
	for _, word := range words {
		lines.WriteString(strings.TrimSuffix(word, "\n"))
		lines.WriteByte('\n')
	}
	return lines.String()
}
