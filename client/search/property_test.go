package search

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// letters has characters whose other cases differ in size or number: K has the Kelvin sign, and σ has three forms.
var letters = strings.Fields("a b A k K \u212a s S ſ é É σ ς Σ ß ẞ İ ı i ǅ 語 1 _ \ufffd")

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomPattern(random *rand.Rand, depth int) string {
	if depth == 0 {
		if random.IntN(4) > 0 {
			return pick(random, letters...)
		}
		return pick(random, `\w`, `\d`, `.`, `\b`, `^`, `$`, `[ak]`, `[sé語]`, `[^a]`, `\s`, `\r`, `\n`, ``, `ab`)
	}
	first, second := randomPattern(random, depth-1), randomPattern(random, random.IntN(depth))
	switch random.IntN(6) {
	case 0:
		return "(?:" + first + "|" + second + ")"
	case 1:
		return "(" + first + ")" + pick(random, "?", "??", "*", "+", "+?", "{2}", "{0,2}", "{1,2}?", "{2,}")
	case 2:
		return pick(random, "(?i:", "(?-i:", "(?U:") + first + second + ")"
	}
	return first + second
}

func randomText(random *rand.Rand, length int) string {
	var text strings.Builder
	for range length {
		if random.IntN(6) == 0 {
			text.WriteString(pick(random, "\n", "\n", "\r\n", "\r", " ", "\xff", "\xc3", "\xaa"))
		} else {
			text.WriteString(pick(random, letters...))
		}
	}
	return text.String()
}

// plainHits tries the pattern on every line.
func plainHits(pattern *regexp.Regexp, query Query, page Page) (hits []Hit) {
	earlier := 0
	for part, text := range page.Parts {
		var lines []Hit
		number := 0
		for line := range strings.Lines(text) {
			number++
			line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
			hit := Hit{Line: earlier + number, Part: part, PartLine: number, Text: line, IsContext: true}
			if match := pattern.FindStringIndex(line); match != nil {
				hit.Start, hit.End, hit.IsContext = match[0], match[1], false
			}
			if hit.Line >= page.From && (page.To == 0 || hit.Line <= page.To) {
				lines = append(lines, hit)
			}
		}
		for i, line := range lines {
			for _, near := range lines[max(i-query.After, 0):min(i+query.Before+1, len(lines))] {
				if !near.IsContext {
					hits = append(hits, line)
					break
				}
			}
		}
		earlier += number
	}
	return hits
}

func TestHitsAreThoseOfPackageRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 1200 {
		expression := pick(random, "", "(?i)") + randomPattern(random, random.IntN(5))
		pattern := regexp.MustCompile(expression)
		matcher, err := Regexp(expression, MatchCase)
		if err != nil {
			t.Fatal(err)
		}
		query := Query{Matcher: matcher, Before: random.IntN(3), After: random.IntN(3)}
		page := Page{Parts: []string{randomText(random, random.IntN(200)), randomText(random, random.IntN(20))}}
		switch {
		case round%600 == 1: // several blocks
			page.Parts[1] = randomText(random, blockSize)
		case round%50 == 0: // enough for a sample
			page.Parts[1] = randomText(random, 8*sampleSize)
		case round%5 == 0:
			page.From = 1 + random.IntN(10)
			page.To = page.From + random.IntN(10)
		}
		var got []Hit
		for hit := range query.hits(t.Context(), page) {
			got = append(got, hit)
		}
		if want := plainHits(pattern, query, page); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q in %.300q: got %.500s, want %.500s", expression, page.Parts, fmt.Sprint(got), fmt.Sprint(want))
		}
		line := page.Parts[0]
		if got, want := matcher.Find(line, 9), pattern.FindAllStringIndex(line, 9); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q in %q: got %v, want %v", expression, line, got, want)
		}
	}
}

func TestLiteralsAreFoundInAnyPattern(t *testing.T) {
	for expression, shortest := range map[string]int{
		`word`: 4, `(?i)task|desks`: 4, `\w+Error\(`: 6, `^\s*(func|type) \w+`: 5, `(?i)größe`: 5, `fo(o|r)+bar`: 3,
		`(\w+ing|over\w+)$`: 3, `colou?r`: 5, `\d{4}-\d\d`: 7, `\w+`: 0, `a|\w`: 0, `(ab)*`: 0,
	} {
		matcher, err := Regexp(expression, MatchCase)
		if err != nil {
			t.Fatal(err)
		}
		got := 0
		if len(matcher.required) > 0 {
			got = matcher.required[0].shortest()
		}
		if got != shortest {
			t.Errorf("%s: the literals have %d characters, want %d", expression, got, shortest)
		}
	}
}
