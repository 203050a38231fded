package search

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file finds the literal text in a pattern. Looking for that is many times faster than the regexp engine.

const (
	// maxAlternatives bounds the literals that stand for one part of a pattern.
	maxAlternatives = 64
	// maxClass is the largest class of characters that counts as literal. It lets in \d.
	maxClass = 10
)

// character is one place in a literal: a character in each of its cases, or a small class.
type character struct {
	ascii  [utf8.RuneSelf]bool
	others []string
	// lastBytes has the last byte of each spelling, once. Beyond ASCII, first bytes say little more than the script.
	lastBytes []byte
}

// newCharacter returns nil if bytes cannot stand for the runes: U+FFFD matches any invalid byte too.
func newCharacter(runes []rune) *character {
	c := &character{}
	for _, r := range runes {
		spelling := string(r)
		switch {
		case spelling == string(utf8.RuneError):
			return nil
		case r < utf8.RuneSelf:
			c.ascii[r] = true
		default:
			c.others = append(c.others, spelling)
		}
		if last := spelling[len(spelling)-1]; !slices.Contains(c.lastBytes, last) {
			c.lastBytes = append(c.lastBytes, last)
		}
	}
	return c
}

// sizeIn is the size of the spelling for which has holds, or 0. has is strings.HasPrefix or strings.HasSuffix.
func (c *character) sizeIn(text string, has func(text, spelling string) bool) int {
	for _, spelling := range c.others {
		if has(text, spelling) {
			return len(spelling)
		}
	}
	return 0
}

// literal is a fixed run of characters.
type literal []*character

// endFrom is where the literal ends if it starts at an offset, or -1 if it does not start there.
func (l literal) endFrom(text string, at int) int {
	for _, c := range l {
		if at == len(text) {
			return -1
		}
		if b := text[at]; b < utf8.RuneSelf {
			if !c.ascii[b] {
				return -1
			}
			at++
			continue
		}
		size := c.sizeIn(text[at:], strings.HasPrefix)
		if size == 0 {
			return -1
		}
		at += size
	}
	return at
}

// startBefore is where the literal starts if text ends with it, or else -1.
func (l literal) startBefore(text string) int {
	at := len(text)
	for i := len(l) - 1; i >= 0; i-- {
		if at == 0 {
			return -1
		}
		if b := text[at-1]; b < utf8.RuneSelf {
			if !l[i].ascii[b] {
				return -1
			}
			at--
			continue
		}
		size := l[i].sizeIn(text[:at], strings.HasSuffix)
		if size == 0 {
			return -1
		}
		at -= size
	}
	return at
}

// alternatives are literals of which one must be found, in the order in which the pattern prefers them.
type alternatives []literal

// shortest is the length of the shortest literal. If it is 0, they rule nothing out.
func (a alternatives) shortest() int {
	if len(a) == 0 {
		return 0
	}
	return len(slices.MinFunc(a, func(x, y literal) int { return len(x) - len(y) }))
}

// followedBy returns nil if there would be too many.
func (a alternatives) followedBy(next alternatives) (joined alternatives) {
	if len(a)*len(next) > maxAlternatives {
		return nil
	}
	for _, first := range a {
		for _, second := range next {
			joined = append(joined, slices.Concat(first, second))
		}
	}
	return joined
}

// literals is what is known of the text that a pattern matches.
type literals struct {
	// whole, unless it is nil, has all that a match can be.
	whole alternatives
	// hasConditions is set if the pattern also asks where a match is, as ^ and \b do.
	hasConditions bool
	// inside has, if whole is nil, what every match contains: one literal of each.
	inside []alternatives
}

// required has what every match contains.
func (l literals) required() []alternatives {
	if l.whole.shortest() > 0 {
		return []alternatives{l.whole}
	}
	return l.inside
}

// literalsOf takes a simplified pattern, which has no counted repeats.
func literalsOf(node *syntax.Regexp) literals {
	switch node.Op {
	case syntax.OpEmptyMatch:
		return literals{whole: alternatives{nil}}
	case syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return literals{whole: alternatives{nil}, hasConditions: true}
	case syntax.OpLiteral:
		var parts []literals
		for _, r := range node.Rune {
			parts = append(parts, oneOf(casesOf(r, node.Flags)))
		}
		return inSequence(parts)
	case syntax.OpCharClass:
		return oneOf(membersOf(node))
	case syntax.OpCapture:
		return literalsOf(node.Sub[0])
	case syntax.OpPlus:
		return literals{inside: literalsOf(node.Sub[0]).required()}
	case syntax.OpQuest:
		choices := []literals{literalsOf(node.Sub[0]), {whole: alternatives{nil}}}
		if node.Flags&syntax.NonGreedy != 0 {
			slices.Reverse(choices)
		}
		return anyOf(choices)
	case syntax.OpConcat:
		return inSequence(literalsOfEach(node.Sub))
	case syntax.OpAlternate:
		return anyOf(literalsOfEach(node.Sub))
	}
	return literals{}
}

func literalsOfEach(nodes []*syntax.Regexp) (each []literals) {
	for _, node := range nodes {
		each = append(each, literalsOf(node))
	}
	return each
}

func casesOf(r rune, flags syntax.Flags) []rune {
	cases := []rune{r}
	for other := unicode.SimpleFold(r); flags&syntax.FoldCase != 0 && other != r; other = unicode.SimpleFold(other) {
		cases = append(cases, other)
	}
	return cases
}

// membersOf returns nil for a large class.
func membersOf(class *syntax.Regexp) (members []rune) {
	for bounds := range slices.Chunk(class.Rune, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			if len(members) == maxClass {
				return nil
			}
			members = append(members, r)
		}
	}
	return members
}

func oneOf(runes []rune) literals {
	c := newCharacter(runes)
	if c == nil || len(runes) == 0 {
		return literals{}
	}
	return literals{whole: alternatives{{c}}}
}

// inSequence joins neighbours that are wholly known into longer literals.
func inSequence(parts []literals) (all literals) {
	run, isWhole := alternatives{nil}, true
	for _, part := range parts {
		all.hasConditions = all.hasConditions || part.hasConditions
		if longer := run.followedBy(part.whole); longer != nil {
			run = longer
			continue
		}
		all.inside = append(append(all.inside, literals{whole: run}.required()...), part.inside...)
		run, isWhole = part.whole, false
		if run == nil {
			run = alternatives{nil}
		}
	}
	if isWhole {
		all.whole = run
	} else {
		all.inside = append(all.inside, literals{whole: run}.required()...)
	}
	return all
}

// anyOf requires the longest literals of one of the choices.
func anyOf(choices []literals) literals {
	var whole, longest alternatives
	isWhole, allRequire, hasConditions := true, true, false
	for _, choice := range choices {
		whole = append(whole, choice.whole...)
		isWhole, hasConditions = isWhole && choice.whole != nil, hasConditions || choice.hasConditions
		required := choice.required()
		if len(required) == 0 {
			allRequire = false
			continue
		}
		byShortest := func(a, b alternatives) int { return a.shortest() - b.shortest() }
		longest = append(longest, slices.MaxFunc(required, byShortest)...)
	}
	switch {
	case isWhole && len(whole) <= maxAlternatives:
		return literals{whole: whole, hasConditions: hasConditions}
	case allRequire && len(longest) <= maxAlternatives:
		return literals{inside: []alternatives{longest}}
	}
	return literals{}
}
