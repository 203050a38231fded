package catalog

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/junegunn/fzf/src/algo"
	"github.com/junegunn/fzf/src/util"
)

// Query is a parsed filter. Every word must hold: fzf's fuzzy, 'exact, ^prefix,
// suffix$ and !not, the conditions and globs of a Where, and diff:any and its like.
type Query struct {
	terms   []term
	where   Where
	changes []changeCondition
	// wholeURI is set when the user types a scheme, which paths leave out.
	wholeURI bool
}

type term struct {
	match     algo.Algo
	pattern   []rune
	matchCase bool
	normalize bool
	negated   bool
	// orGlob is set for a word such as a?.txt or [id], which may be meant as a glob or as text. Either may match.
	orGlob predicate
}

var prepareScores = sync.OnceFunc(func() { algo.Init("path") })

// ParseQuery reads a filter. A condition or glob that is still being typed is ignored,
// and a condition whose value makes no sense is an error.
func ParseQuery(text string) (Query, error) {
	prepareScores()
	query := Query{wholeURI: strings.Contains(text, ":/")}
	for word := range strings.FieldsSeq(Composed(text)) {
		word, negated := strings.CutPrefix(word, "!")
		if value, found := strings.CutPrefix(strings.ToLower(word), "diff:"); found && !strings.HasPrefix(value, "/") {
			wanted, err := parseChangeCondition(value, negated)
			if err != nil {
				return Query{}, err
			}
			query.changes = append(query.changes, wanted)
			continue
		}
		test, isCondition, err := parseCondition(word)
		if !isCondition && strings.Contains(word, "*") && !strings.HasPrefix(word, "'") {
			test, _ = parseGlob(word) // One that is not valid has yet to get its closing bracket.
			isCondition = true
		}
		switch {
		case err != nil:
			return Query{}, err
		case test != nil:
			query.where.conditions = append(query.where.conditions, condition{test, negated})
		case !isCondition:
			if t := parseTerm(word, negated); len(t.pattern) > 0 {
				query.terms = append(query.terms, t)
			}
		}
	}
	return query, nil
}

func parseTerm(word string, negated bool) term {
	word, exact := strings.CutPrefix(word, "'")
	word, prefix := strings.CutPrefix(word, "^")
	word, suffix := strings.CutSuffix(word, "$")
	t := term{match: algo.FuzzyMatchV2, pattern: []rune(word), negated: negated}
	t.matchCase = word != strings.ToLower(word)
	if HasGlobSyntax(word) && !exact && !prefix && !suffix {
		t.orGlob, _ = parseGlob(word) // If it is not a valid glob, it is only text.
	}
	t.normalize = slices.Equal(t.pattern, algo.NormalizeRunes(t.pattern))
	switch {
	case prefix && suffix:
		t.match = algo.EqualMatch
	case prefix:
		t.match = algo.PrefixMatch
	case suffix:
		t.match = algo.SuffixMatch
	case exact || negated:
		t.match = algo.ExactMatchNaive
	}
	return t
}

// Empty reports whether the query lets everything through.
func (q Query) Empty() bool { return len(q.terms)+len(q.where.conditions)+len(q.changes) == 0 }

// maxMatched is how much of a path the filter looks at.
const maxMatched = 4096

// matcher is one goroutine's working space.
type matcher struct {
	Query
	slab  *util.Slab
	chars util.Chars
}

func (q Query) matcher() *matcher { return &matcher{Query: q, slab: util.MakeSlab(100*1024, 2048)} }

func (m *matcher) load(path string) {
	// fzf only reads the bytes, and copying a million paths would cost as much as matching them.
	m.chars = util.ToChars(unsafe.Slice(unsafe.StringData(path), min(len(path), maxMatched)))
}

func (m *matcher) score(root *Root, row *Row, path string) (score int, matches bool) {
	if !m.where.holds(root, row.Kind, row.Entry) {
		return 0, false
	}
	for _, wanted := range m.changes {
		if !wanted.accepts(row.Change()) {
			return 0, false
		}
	}
	m.load(path)
	for _, t := range m.terms {
		// Backwards, so that a tie goes to the file's name rather than to its folder.
		result, _ := t.match(t.matchCase, t.normalize, false, &m.chars, t.pattern, false, m.slab)
		found := result.Start >= 0 || t.orGlob != nil && t.orGlob(root, row.Kind, row.Entry)
		if found == t.negated {
			return 0, false
		}
		score += result.Score
	}
	return score, true
}

// Positions returns the indexes of the runes of path that the query matches, in order.
func (q Query) Positions(path string) []int {
	m := matcher{Query: q}
	m.load(path)
	var all []int
	for _, t := range q.terms {
		result, positions := t.match(t.matchCase, t.normalize, false, &m.chars, t.pattern, true, nil)
		if positions != nil {
			all = append(all, *positions...)
			continue
		}
		for i := max(result.Start, 0); i < result.End; i++ {
			all = append(all, i)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
