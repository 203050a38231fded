// Package secrets decides what is a secret, and masks it. No other package has a rule of its own.
//
// There are two standards. In content (Find, Masked) a false alarm corrupts the code that is masked, so a secret must
// have a vendor's prefix, be a private key, or stand where only a credential would. In what a server is given
// (Masker, HideInCommand) a false alarm costs little, so a name that IsSecretName is enough.
//
// Find makes one pass over the text. Everything here is safe for concurrent use.
package secrets

import (
	"iter"
	"math"
	"path"
	"strings"
	"sync"
)

// Match is the place of one secret's value.
type Match struct {
	Start, End int
	// Kind names it for people: "GitHub token", "password".
	Kind string
}

// Mask is what stands in for the value.
func (m Match) Mask() string { return "[masked " + m.Kind + "]" }

// Find yields the secrets in text, in order and without overlap. The name, a file's or a URI,
// tells whether a bare word after "password =" is a variable or the password; it may be empty.
func Find(name, text string) iter.Seq[Match] { return find(syntaxOf(name), text) }

func find(syntax syntax, text string) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		s := scanner{text: text, syntax: syntax}
		starts := firstBytes()
		for i := 0; i+1 < len(text); i++ {
			if !starts.has(text[i], text[i+1]) {
				continue
			}
			var match Match
			switch b := text[i]; {
			case b == '=' || b == ':':
				match = s.afterSeparator(i)
			case b == '>' && i > 0 && isLetter(text[i-1]):
				match = s.element(i)
			case b == '-' && text[i+1] == '-':
				match = s.privateKey(i)
			case b == '-' && text[i+1] == 'p' && i > 0 && text[i-1] == ' ':
				match = s.mysqlPassword(i)
			case isLetter(b):
				if s.startsWord(i) {
					match = s.vendorToken(i)
				}
				if match.Kind == "" {
					match = s.afterKeyword(i)
				}
			}
			if match.Kind != "" {
				if !yield(match) {
					return
				}
				i = match.End - 1
			}
		}
	}
}

// pairSet is a set of two-byte strings.
type pairSet [256][4]uint64

func (p *pairSet) has(first, second byte) bool { return p[first][second/64]>>(second%64)&1 != 0 }

// add takes the first two bytes of each text.
func (p *pairSet) add(texts ...string) {
	for _, text := range texts {
		p[text[0]][text[1]/64] |= 1 << (text[1] % 64)
	}
}

// firstBytes holds the first two bytes of all that Find looks into, which rules out nearly every position.
var firstBytes = sync.OnceValue(func() *pairSet {
	starts := new(pairSet)
	for _, separator := range "=:>" {
		starts[separator] = [4]uint64{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}
	}
	starts.add("--", "-p")
	starts.add(keywordPairs...)
	for _, vendor := range vendors {
		starts.add(vendor.prefixes...)
	}
	return starts
})

// Masked returns text with each of its secrets masked.
func Masked(text string) string { return maskedAs(prose, text) }

func maskedAs(syntax syntax, text string) string {
	return replace(syntax, text, func(match Match, _ string) string { return match.Mask() })
}

// replace puts what with returns in the place of each secret.
func replace(syntax syntax, text string, with func(match Match, value string) string) string {
	var out strings.Builder
	done := 0
	for match := range find(syntax, text) {
		out.WriteString(text[done:match.Start])
		out.WriteString(with(match, text[match.Start:match.End]))
		done = match.End
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

type scanner struct {
	text   string
	syntax syntax
	// vendorFrom and valueFrom end the last long runs that proved to be no token and no value.
	// Without them, a run made of prefixes or of names would be read once for each.
	vendorFrom, valueFrom int
}

// syntax says what an unquoted value is likely to be.
type syntax int

const (
	prose    syntax = iota // anything
	code                   // an expression
	settings               // a literal
)

func syntaxOf(name string) syntax {
	base := strings.ToLower(path.Base(name))
	if strings.HasPrefix(base, ".env") || base == "credentials" {
		return settings
	}
	switch strings.TrimPrefix(path.Ext(base), ".") {
	case "env", "ini", "cfg", "cnf", "conf", "properties", "yaml", "yml", "npmrc", "pypirc":
		return settings
	case "go", "py", "js", "mjs", "cjs", "jsx", "ts", "tsx", "java", "kt", "scala", "rs", "c", "h", "cc", "cpp", "hpp",
		"cs", "rb", "php", "swift", "dart", "lua", "ex", "exs", "vue", "svelte", "proto", "tf":
		return code
	}
	return prose
}

// startsWord also holds after an escaped line break or tab, as inside a JSON string.
func (s *scanner) startsWord(i int) bool {
	return i == 0 || !isAlphanumeric(s.text[i-1]) || i > 1 && s.text[i-2] == '\\'
}

// span returns the end of the run of accepted bytes that starts at i, at most limit long.
func (s *scanner) span(i, limit int, accept func(byte) bool) int {
	for end := min(i+limit, len(s.text)); i < end && accept(s.text[i]); {
		i++
	}
	return i
}

func isDigit(b byte) bool        { return '0' <= b && b <= '9' }
func isUpper(b byte) bool        { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool        { return 'a' <= b && b <= 'z' }
func isLetter(b byte) bool       { return isLower(b | 0x20) }
func isAlphanumeric(b byte) bool { return isLetter(b) || isDigit(b) }
func isWord(b byte) bool         { return isAlphanumeric(b) || b == '_' || b == '-' }
func isDotted(b byte) bool       { return isWord(b) || b == '.' }
func isBase64(b byte) bool       { return isAlphanumeric(b) || b == '+' || b == '/' || b == '=' }
func isBlank(b byte) bool        { return b == ' ' || b == '\t' }
func isSpace(b byte) bool        { return isBlank(b) || b == '\r' || b == '\n' }
func isQuote(b byte) bool        { return b == '"' || b == '\'' || b == '`' }

func some(text string, accept func(byte) bool) bool {
	for i := range len(text) {
		if accept(text[i]) {
			return true
		}
	}
	return false
}

func all(text string, accept func(byte) bool) bool {
	return !some(text, func(b byte) bool { return !accept(b) })
}
