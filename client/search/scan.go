package search

import "strings"

// A literal is found by its rarest character: strings.IndexByte leaps to each, and the rest is compared there.

// byteCounts says how often each byte is in about sampleSize bytes.
type byteCounts [256]int

const sampleSize = 1024

// countBytes samples a text that is at least sampleSize long. It takes several places, since a start is seldom typical.
func countBytes(text string) (counts byteCounts) {
	const places = 8
	for place := range places {
		start := len(text) / places * place
		for _, b := range []byte(text[start : start+sampleSize/places]) {
			counts[b]++
		}
	}
	return counts
}

// usualCounts is a rough guess at English and code, for a text that is too short to be worth a sample.
func usualCounts() (counts byteCounts) {
	const rarestFirst = "kw/{}*:=\"_01yvbg.,()hmfpu\tdlc\nsoainrte "
	for i, b := range []byte(rarestFirst) {
		counts[b] = 3 + i*i/20
	}
	return counts
}

// probe looks for one literal by one byte.
type probe struct {
	// head is the literal up to the character that ends in the byte, and tail is the rest.
	head, tail literal
	by         byte
	// start and end are those of the next place that has the literal. start is past the text if there is none.
	// resume is where to look on, and 0 before the first look.
	start, end, resume int
}

// probesFor chooses the bytes by which to find the alternatives. cost tells how much work they will be.
func probesFor(wanted alternatives, counts *byteCounts) (probes []probe, cost int) {
	const costOfPass = 2 // even where the byte never is
	for _, l := range wanted {
		rarest, least := 0, 0
		for i, c := range l {
			count := 0
			for _, b := range c.lastBytes {
				count += costOfPass + counts[b]
			}
			if i == 0 || count < least {
				rarest, least = i, count
			}
		}
		for _, b := range l[rarest].lastBytes {
			probes = append(probes, probe{head: l[:rarest+1], tail: l[rarest+1:], by: b})
		}
		cost += least
	}
	return probes, cost
}

// advance moves on to the first place that starts at or after from.
func (p *probe) advance(text string, from int) {
	for at := max(p.resume, from); ; {
		skipped := strings.IndexByte(text[at:], p.by)
		if skipped < 0 {
			p.start, p.resume = len(text)+1, len(text)+1
			return
		}
		at += skipped + 1
		start := p.head.startBefore(text[:at])
		if start < from {
			continue
		}
		if end := p.tail.endFrom(text, at); end >= 0 {
			p.start, p.end, p.resume = start, end, at
			return
		}
	}
}

// nextPlace finds the first literal that starts at or after from, or gives -1. Of several that start there, it is the
// one whose probe is first. The probes remember what they have seen, so they are for one text, and from must not fall.
func nextPlace(probes []probe, text string, from int) (start, end int) {
	start = len(text) + 1
	for i := range probes {
		p := &probes[i]
		if p.resume == 0 || p.start < from {
			p.advance(text, from)
		}
		if p.start < start {
			start, end = p.start, p.end
		}
	}
	if start > len(text) {
		return -1, -1
	}
	return start, end
}
