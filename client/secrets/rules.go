package secrets

import (
	"math/bits"
	"sync"
)

// rule is one way in which a secret shows. rules_test.go has samples that each must and must not match.
type rule struct {
	name string
	// starts are where the rule is tried. Only their first two bytes count, which rule out most positions.
	starts []string
	find   func(s *scanner, i int) Match
}

// rules are tried in order at each position, until one matches.
var rules = []rule{
	{"URL", []string{":/"}, (*scanner).urlPassword},
	{"assignment", []string{"=", ":"}, (*scanner).afterSeparator},
	{"element", []string{"</", "<!"}, (*scanner).element},
	{"private key", []string{"--"}, (*scanner).privateKey},
	{"option", optionStarts(), (*scanner).option},
	{"vendor", vendorStarts(), (*scanner).vendorToken},
	{"argument", keywordPairs, (*scanner).afterKeyword},
	{"pair", callStarts(), (*scanner).pairInCall},
	{"command", commandStarts(), (*scanner).command},
	{"inserted row", []string{"VA", "va"}, (*scanner).insertedRows},
	{"connection string", []string{"@"}, (*scanner).loginBeforeHost},
}

// textRule is a rule that needs a pass of its own over the text.
type textRule struct {
	name   string
	addAll func(*scanner)
}

// textRules is a function because the rule for base64 applies the rules again.
func textRules() []textRule {
	return []textRule{
		{"Kubernetes Secret", (*scanner).addKubernetesData},
		{"column", (*scanner).addColumns},
		{"base64", (*scanner).addEncoded},
		{"environment file", (*scanner).addRandomVariables},
	}
}

// rulesByStart has, for each two bytes, a bit for each rule that may start with them.
var rulesByStart = sync.OnceValue(func() *[256][256]uint16 {
	table := new([256][256]uint16)
	for n, rule := range rules {
		for _, start := range rule.starts {
			if len(start) > 1 {
				table[start[0]][start[1]] |= 1 << n
				continue
			}
			for second := range 256 {
				table[start[0]][second] |= 1 << n
			}
		}
	}
	return table
})

// nextStart is the first offset from i on at which a rule may start, or else one at the end. In a function of its own,
// this loop keeps its values in registers.
//
//go:noinline
func nextStart(table *[256][256]uint16, text string, i int) int {
	for ; i+4 < len(text); i += 4 {
		t := text[i : i+5]
		if table[t[0]][t[1]]|table[t[1]][t[2]]|table[t[2]][t[3]]|table[t[3]][t[4]] != 0 {
			break
		}
	}
	for i+1 < len(text) && table[text[i]][text[i+1]] == 0 {
		i++
	}
	return i
}

func (s *scanner) applyRules() {
	table, text := rulesByStart(), s.text
	for i := nextStart(table, text, 0); i+1 < len(text); i = nextStart(table, text, i+1) {
		for left := table[text[i]][text[i+1]]; left != 0; left &= left - 1 {
			if match := rules[bits.TrailingZeros16(left)].find(s, i); match.Kind != "" {
				s.add(match)
				i = max(i, match.End-1)
				break
			}
		}
	}
	for _, rule := range textRules() {
		s.vendorFrom, s.valueFrom = 0, 0
		rule.addAll(s)
	}
}
