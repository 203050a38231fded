// Package secrets decides what is a secret, and masks it. No other package has a rule of its own.
//
// There are two standards. In content (Find, Masked, MaskFile) a false alarm corrupts the code that is masked, so a
// secret must have a vendor's prefix, be a private key, or stand where only a credential would. In what a server is
// given (Masker, HideInCommand) a false alarm costs little, so a name that IsSecretName is enough.
//
// rules.go lists the rules for content. Their time is linear in the text. The functions keep nothing between calls,
// and are safe for concurrent use.
package secrets

import (
	"cmp"
	"iter"
	"slices"
)

// Match is the place of one secret's value.
type Match struct {
	Start, End int
	// Kind names it for people: "GitHub token", "password".
	Kind string
	// Number tells the values of one kind apart. Find counts them from 1, in the order in which they first appear.
	Number int
	style  maskStyle
}

func matchOf(start, end int, kind string) Match { return Match{Start: start, End: end, Kind: kind} }

// Find yields the secrets in text, in order and without overlap. The name, a file's or a URI, tells whether a bare
// word after "password =" is a variable or the password, and which mask fits the syntax; it may be empty.
func Find(name, text string) iter.Seq[Match] { return slices.Values(find(formatOf(name, text), text)) }

type scanner struct {
	text string
	format
	found []Match
	// isDecoded is set for what base64 held, which is not decoded again.
	isDecoded bool
	// Each of these ends the last long run that a rule has read. Without them, a run
	// made of prefixes, names or lists would be read once for each.
	vendorFrom, valueFrom, listFrom, rowsFrom int
}

func find(format format, text string) []Match {
	s := scanner{text: text, format: format}
	s.applyRules()
	slices.SortStableFunc(s.found, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	found := joinOverlapping(s.keepSyntax(s.found))
	var numbers Numbering[string]
	for i, match := range found {
		found[i].Number = numbers.Of(match.Kind, text[match.Start:match.End])
	}
	return found
}

// add takes a rule's result, which may be no match.
func (s *scanner) add(match Match) {
	if match.Kind != "" {
		s.found = append(s.found, match)
	}
}

func joinOverlapping(sorted []Match) []Match {
	joined := sorted[:0]
	for _, match := range sorted {
		if last := len(joined) - 1; last >= 0 && match.Start < joined[last].End {
			joined[last].End = max(joined[last].End, match.End)
		} else {
			joined = append(joined, match)
		}
	}
	return joined
}
