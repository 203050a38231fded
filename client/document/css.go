package document

import (
	"cmp"
	"slices"
	"strings"
)

// declaration is one property of a style, in lower case.
type declaration struct{ property, value string }

// parseDeclarations reads the inside of a rule or of a style attribute.
func parseDeclarations(css string) (declarations []declaration) {
	for piece := range strings.SplitSeq(strings.ToLower(withoutCSSComments(css)), ";") {
		property, value, _ := strings.Cut(piece, ":")
		value, _, _ = strings.Cut(value, "!")
		property = strings.TrimSpace(property)
		if affectsSight[property] {
			declarations = append(declarations, declaration{property, strings.TrimSpace(value)})
		}
	}
	return declarations
}

func withoutCSSComments(css string) string {
	if !strings.Contains(css, "/*") {
		return css
	}
	var out strings.Builder
	for css != "" {
		before, comment, _ := strings.Cut(css, "/*")
		out.WriteString(before)
		_, css, _ = strings.Cut(comment, "*/")
	}
	return out.String()
}

// styleSheet has the rules of a page that bear on whether text is seen. An element's names are its tag, each
// ".class" and its "#id", in lower case.
type styleSheet struct {
	// rules are those that always apply, by the last name of their selector.
	rules map[string][]styleRule
	count int
	// shown has the names that some rule shows, perhaps only under the pointer or on a small screen.
	shown map[string]bool
}

type styleRule struct {
	// selector has the names that the element must have, after those that some of its ancestors must.
	selector           [][]string
	specificity, order int
	declarations       []declaration
}

// Limits that keep the work for one element small.
const (
	maxRulesPerName = 64
	maxNames        = 32
	maxAncestors    = 32
)

func newStyleSheet() *styleSheet {
	return &styleSheet{rules: map[string][]styleRule{}, shown: map[string]bool{}}
}

// add reads the text of a style element.
func (s *styleSheet) add(css string) {
	conditions := []bool{false} // for each open block, whether it applies only sometimes
	css = withoutCSSComments(css)
	for {
		at := strings.IndexAny(css, "{}")
		if at < 0 {
			return
		}
		head, brace := css[:at], css[at]
		head = strings.ToLower(strings.TrimSpace(head[strings.LastIndexByte(head, ';')+1:]))
		css = css[at+1:]
		conditional := conditions[len(conditions)-1]
		switch {
		case brace == '}':
			conditions = conditions[:max(len(conditions)-1, 1)]
		case strings.HasPrefix(head, "@"):
			always := head == "@media screen" || head == "@media all" || strings.HasPrefix(head, "@layer")
			conditions = append(conditions, conditional || !always)
		default:
			var body string
			body, css, _ = strings.Cut(css, "}")
			if declarations := parseDeclarations(body); len(declarations) > 0 {
				for selector := range strings.SplitSeq(head, ",") {
					s.addRule(selector, declarations, conditional)
				}
			}
		}
	}
}

var selectorSpaces = strings.NewReplacer(">", " ", ":root", "html")

func (s *styleSheet) addRule(selector string, declarations []declaration, conditional bool) {
	selector = selectorSpaces.Replace(selector)
	rule := styleRule{order: s.count, declarations: declarations}
	for compound := range strings.FieldsSeq(selector) {
		if state := strings.IndexAny(compound, ":[+~"); state >= 0 {
			compound, conditional = compound[:state], true
		}
		names := strings.Fields(strings.ReplaceAll(strings.ReplaceAll(compound, ".", " ."), "#", " #"))
		rule.selector = append(rule.selector, slices.DeleteFunc(names, func(name string) bool { return name == "*" }))
	}
	if len(rule.selector) == 0 || len(rule.selector[len(rule.selector)-1]) == 0 {
		return
	}
	own := rule.selector[len(rule.selector)-1]
	if slices.ContainsFunc(declarations, declaration.shows) {
		for _, name := range own {
			s.shown[name] = true
		}
	}
	key := own[len(own)-1]
	if conditional || len(s.rules[key]) == maxRulesPerName {
		return
	}
	rule.specificity = 10_000*strings.Count(selector, "#") + 100*strings.Count(selector, ".") + len(rule.selector)
	s.rules[key] = append(s.rules[key], rule)
	s.count++
}

// declarationsFor gives what the sheet says of the last of some nested elements. The strongest comes last.
func (s *styleSheet) declarationsFor(path []pageElement) (declarations []declaration) {
	var matching []styleRule
	for _, name := range path[len(path)-1].names {
		for _, rule := range s.rules[name] {
			if rule.matches(path[max(len(path)-maxAncestors, 0):]) {
				matching = append(matching, rule)
			}
		}
	}
	slices.SortFunc(matching, func(a, b styleRule) int { return cmp.Or(a.specificity-b.specificity, a.order-b.order) })
	for _, rule := range matching {
		declarations = append(declarations, rule.declarations...)
	}
	return declarations
}

func (r styleRule) matches(path []pageElement) bool {
	next := len(r.selector) - 1
	for i, element := range slices.Backward(path) {
		lacks := func(name string) bool { return !slices.Contains(element.names, name) }
		switch {
		case !slices.ContainsFunc(r.selector[next], lacks):
			next--
		case i == len(path)-1:
			return false
		}
		if next < 0 {
			return true
		}
	}
	return false
}
