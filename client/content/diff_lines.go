package content

import (
	"context"
	"strings"
)

// lineDiff says which lines of two texts are not in what they have in common.
type lineDiff struct {
	old, new       lineList
	removed, added []bool
}

// compareLines finds the fewest changes, unless that would take long: then it finds few.
func compareLines(ctx context.Context, old, new string) *lineDiff {
	d := &lineDiff{old: listLines(old), new: listLines(new)}
	d.removed, d.added = make([]bool, d.old.len()), make([]bool, d.new.len())

	// Equal lines get equal numbers. A line that only one text has is a change, and need not be searched for.
	const unshared = -1
	numberOf := map[string]int32{}
	oldNumbers := make([]int32, d.old.len())
	for i, hash := range d.old.hashes {
		oldNumbers[i] = unshared
		if !d.new.mayHave(hash) {
			continue
		}
		number, known := numberOf[d.old.line(i)]
		if !known {
			number = int32(len(numberOf))
			numberOf[d.old.line(i)] = number
		}
		oldNumbers[i] = number
	}
	a, b := sequence{changed: d.removed}, sequence{changed: d.added}
	isInNew := make([]bool, len(numberOf))
	for i, hash := range d.new.hashes {
		number, isInOld := int32(unshared), false
		if d.old.mayHave(hash) {
			number, isInOld = numberOf[d.new.line(i)]
		}
		b.add(i, number, isInOld)
		if isInOld {
			isInNew[number] = true
		}
	}
	for i, number := range oldNumbers {
		a.add(i, number, number != unshared && isInNew[number])
	}

	// The search takes about as many steps as there are lines times maxEdits.
	const steps, fewestEdits, mostEdits = 100_000_000, 64, 8192
	lines := len(a.numbers) + len(b.numbers) + 1
	search := editSearch{ctx: ctx, a: a, b: b, maxEdits: min(max(steps/lines, fewestEdits), mostEdits, lines)}
	search.forward, search.backward = make([]int, 2*search.maxEdits+3), make([]int, 2*search.maxEdits+3)
	search.compare(0, len(a.numbers), 0, len(b.numbers))
	return d
}

// sequence is the lines of one text that the other has too.
type sequence struct {
	numbers []int32
	lines   []int32 // where each is in its text
	changed []bool  // by line of the text
}

func (s *sequence) add(line int, number int32, isShared bool) {
	if !isShared {
		s.changed[line] = true
		return
	}
	s.numbers, s.lines = append(s.numbers, number), append(s.lines, int32(line))
}

func (s *sequence) markChanged(from, to int) {
	for _, line := range s.lines[from:to] {
		s.changed[line] = true
	}
}

// editSearch is Myers's search for the shortest edit, from both ends and in linear space.
type editSearch struct {
	ctx      context.Context
	a, b     sequence
	maxEdits int
	// forward and backward have, for each diagonal x-y, the furthest x reached from the start and from the end.
	forward, backward []int
}

// compare marks the changes between a[aFrom:aTo] and b[bFrom:bTo].
func (s *editSearch) compare(aFrom, aTo, bFrom, bTo int) {
	a, b := s.a.numbers, s.b.numbers
	for {
		for aFrom < aTo && bFrom < bTo && a[aFrom] == b[bFrom] {
			aFrom, bFrom = aFrom+1, bFrom+1
		}
		for aFrom < aTo && bFrom < bTo && a[aTo-1] == b[bTo-1] {
			aTo, bTo = aTo-1, bTo-1
		}
		if aFrom == aTo || bFrom == bTo || s.ctx.Err() != nil {
			s.a.markChanged(aFrom, aTo)
			s.b.markChanged(bFrom, bTo)
			return
		}
		x, y := s.split(a[aFrom:aTo], b[bFrom:bTo])
		s.compare(aFrom, aFrom+x, bFrom, bFrom+y)
		aFrom, bFrom = aFrom+x, bFrom+y
	}
}

// split returns a point in the middle of a shortest edit. After maxEdits, it returns the furthest point reached.
func (s *editSearch) split(a, b []int32) (x, y int) {
	centre, lengthGap := s.maxEdits+1, len(a)-len(b)
	for edits := 0; edits <= s.maxEdits; edits++ {
		for diagonal := -edits; diagonal <= edits; diagonal += 2 {
			forward := s.step(s.forward, diagonal, edits, len(a), len(b))
			for forward >= 0 && forward < len(a) && forward-diagonal < len(b) && a[forward] == b[forward-diagonal] {
				forward++
			}
			s.forward[centre+diagonal] = forward
			opposite := lengthGap - diagonal
			if lengthGap%2 != 0 && abs(opposite) < edits && meet(forward, s.backward[centre+opposite], len(a)) {
				return forward, forward - diagonal
			}
		}
		for diagonal := -edits; diagonal <= edits; diagonal += 2 {
			back := s.step(s.backward, diagonal, edits, len(a), len(b))
			for back >= 0 && back < len(a) && back-diagonal < len(b) && a[len(a)-1-back] == b[len(b)-1-back+diagonal] {
				back++
			}
			s.backward[centre+diagonal] = back
			opposite := lengthGap - diagonal
			if lengthGap%2 == 0 && abs(opposite) <= edits && meet(s.forward[centre+opposite], back, len(a)) {
				return len(a) - back, len(b) - back + diagonal
			}
		}
	}
	for diagonal := -s.maxEdits; diagonal <= s.maxEdits; diagonal += 2 {
		if reached := s.forward[centre+diagonal]; reached >= 0 && 2*reached-diagonal > x+y {
			x, y = reached, reached-diagonal
		}
	}
	return x, y
}

// step returns the furthest x on a diagonal after one more edit, or -1 if that would leave both texts.
func (s *editSearch) step(reached []int, diagonal, edits, aLength, bLength int) int {
	if edits == 0 {
		return 0
	}
	at, x := s.maxEdits+1+diagonal, -1
	if diagonal > -edits && reached[at-1] >= 0 && reached[at-1] < aLength {
		x = reached[at-1] + 1
	}
	if diagonal < edits && reached[at+1]-diagonal <= bLength {
		x = max(x, reached[at+1])
	}
	return x
}

func meet(forward, backward, length int) bool {
	return forward >= 0 && backward >= 0 && forward+backward >= length
}

func abs(n int) int { return max(n, -n) }

// sameRun counts the lines that are unchanged from a line of each text on.
func (d *lineDiff) sameRun(old, new int) (lines int) {
	for old+lines < len(d.removed) && new+lines < len(d.added) && !d.removed[old+lines] && !d.added[new+lines] {
		lines++
	}
	return lines
}

// lastRun returns the line of each text at which the last unchanged run of some length starts after a change.
func (d *lineDiff) lastRun(length int) (oldStart, newStart int) {
	old := d.sameRun(0, 0)
	for new := old; old < len(d.removed) || new < len(d.added); {
		old, new = changedUntil(d.removed, old), changedUntil(d.added, new)
		same := d.sameRun(old, new)
		if same >= length {
			oldStart, newStart = old, new
		}
		old, new = old+same, new+same
	}
	return oldStart, newStart
}

// hunks groups the changes before a line of each text.
func (d *lineDiff) hunks(oldLimit, newLimit int) (hunks []Hunk) {
	old := d.sameRun(0, 0)
	for new := old; old < oldLimit || new < newLimit; {
		before := min(old, contextLines)
		hunk := Hunk{OldStart: old - before, NewStart: new - before}
		size := 0
		for isLast := false; !isLast; {
			oldEnd, newEnd := changedUntil(d.removed, old), changedUntil(d.added, new)
			size += d.new.writtenSize(new, newEnd)
			same := d.sameRun(oldEnd, newEnd)
			old, new = oldEnd+same, newEnd+same
			isLast = same > 2*contextLines || old == len(d.removed) && new == len(d.added)
			after := min(same, contextLines)
			hunk.OldLines, hunk.NewLines = oldEnd+after-hunk.OldStart, newEnd+after-hunk.NewStart
		}
		hunk.Body = d.body(hunk, size+d.old.writtenSize(hunk.OldStart, hunk.OldStart+hunk.OldLines))
		hunks = append(hunks, hunk)
	}
	return hunks
}

// body writes the lines of a hunk, which take about size bytes.
func (d *lineDiff) body(hunk Hunk, size int) string {
	var body strings.Builder
	body.Grow(size + 2*len(noLineEnd))
	oldEnd, newEnd := hunk.OldStart+hunk.OldLines, hunk.NewStart+hunk.NewLines
	for old, new := hunk.OldStart, hunk.NewStart; old < oldEnd || new < newEnd; {
		switch {
		case old < oldEnd && d.removed[old]:
			d.old.write(&body, '-', old)
			old++
		case new < newEnd && d.added[new]:
			d.new.write(&body, '+', new)
			new++
		default:
			d.old.write(&body, ' ', old)
			old, new = old+1, new+1
		}
	}
	return body.String()
}

func changedUntil(changed []bool, line int) int {
	for line < len(changed) && changed[line] {
		line++
	}
	return line
}
