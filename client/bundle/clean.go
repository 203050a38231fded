package bundle

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/secrets"
)

// FindingKind says what a Finding is about.
type FindingKind string

// The kinds of finding. Only Invalid fails a context.
const (
	Secret  FindingKind = "secret"
	Hidden  FindingKind = "hidden"
	Invalid FindingKind = "invalid"
	ForUser FindingKind = "for-user"
	LeftOut FindingKind = "left-out"
	Binary  FindingKind = "binary"
	Partial FindingKind = "partial"
	NotUTF8 FindingKind = "not-utf8"
	// Converted is a document that was read as text, and Unconverted one that could not be, or not all of it.
	Converted   FindingKind = "converted"
	Unconverted FindingKind = "unconverted"
	// Concealed is text that a person would not see: hidden text, and some comments and tracked changes.
	Concealed FindingKind = "concealed"
	// Unchecked is content that a schema could not be applied to.
	Unchecked FindingKind = "unchecked"
)

// SecretID tells one secret from another without holding it, wherever its line moves.
type SecretID [sha256.Size]byte

// Finding is something about an item that its user should know. It never holds a secret.
type Finding struct {
	Kind FindingKind
	// Line is 0 when the finding is about the whole item or its metadata.
	Line int
	// Row is how many lines into the Document's Text the finding is, or 0.
	Row    int
	Detail string
	// ID is set for a Secret, and Kept when it is in the output unmasked.
	ID   SecretID
	Kept bool
	// label is that of a Secret's mask, as its document was rendered.
	label secrets.Label
}

// String is the detail, with what was done about it.
func (f Finding) String() string {
	switch {
	case f.Kept:
		return f.Detail + " kept, not masked"
	case f.Kind == Secret:
		return f.Detail + " masked"
	case f.Kind == Hidden || f.Kind == NotUTF8:
		return f.Detail + " made visible"
	}
	return f.Detail
}

// cleaner masks secrets and spells out hidden characters, noting what it did.
type cleaner struct {
	options  Options
	findings []Finding
	numbers  secrets.Numbering[SecretID]
}

// cleanField cleans one piece of metadata.
func (c *cleaner) cleanField(what, text string) string {
	first := len(c.findings)
	text = c.cleanText("", decodedPart{text: text}, 0, len(text))
	for i := first; i < len(c.findings); i++ {
		c.findings[i].Line, c.findings[i].Row = 0, 0
		c.findings[i].Detail += " in the " + what
	}
	return text
}

// cleanText cleans part.text[start:end]. Secrets are sought in the whole, so that a range
// which starts inside a private key does not show the rest of the key.
func (c *cleaner) cleanText(name string, part decodedPart, start, end int) string {
	var out strings.Builder
	text, done := part.text, start
	line, counted := part.firstLine+strings.Count(text[:start], "\n"), start
	firstLine := line
	for match := range part.secrets(name) {
		if match.Start >= end {
			break
		}
		if match.End <= start {
			continue
		}
		from := max(match.Start, start)
		line, counted = line+strings.Count(text[counted:from], "\n"), from
		id := SecretID(sha256.Sum256([]byte(text[match.Start:match.End])))
		kept := c.options.keeps(id)
		match.Number = c.numbers.Of(match.Kind, id)
		c.findings = append(c.findings, Finding{
			Kind: Secret, Line: line, Row: line - firstLine, Detail: match.Kind, ID: id, Kept: kept,
			label: secrets.Label{Kind: match.Kind, Number: match.Number},
		})
		if !kept {
			out.WriteString(text[done:from])
			done = min(match.End, end)
			out.WriteString(match.MaskLines(text[from:done]))
		}
	}
	if found, ok := describeHidden(text[start:end]); ok {
		found.Line, found.Row = firstLine+found.Line, found.Line
		c.findings = append(c.findings, found)
		out.WriteString(text[done:end])
		return escapeUnsafe(out.String())
	}
	if out.Len() == 0 {
		return text[start:end]
	}
	out.WriteString(text[done:end])
	return out.String()
}

// forEachUnsafe yields, in order, the offsets of what is never written as it is: hidden characters,
// invalid bytes, and the two non-characters that XML forbids.
func forEachUnsafe(text string, yield func(offset int)) {
	done := 0
	invalidBefore := func(end int) {
		run := text[done:end]
		if utf8.ValidString(run) && !strings.Contains(run, "\xef\xbf") {
			return
		}
		for i, r := range run {
			if r == 0xfffe || r == 0xffff || r == utf8.RuneError && !strings.HasPrefix(run[i:], "\ufffd") {
				yield(done + i)
			}
		}
	}
	for hidden := range content.Hidden(text) {
		invalidBefore(hidden.Offset)
		yield(hidden.Offset)
		done = hidden.Offset + utf8.RuneLen(hidden.Rune)
	}
	invalidBefore(len(text))
}

// escapeAt spells the character that text starts with, and gives its size.
func escapeAt(text string) (string, int) {
	r, size := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError {
		return fmt.Sprintf(`\x%02x`, text[0]), size
	}
	return fmt.Sprintf("<U+%04X>", r), size
}

// escapeUnsafe replaces each unsafe character with its escape.
func escapeUnsafe(text string) string {
	var out strings.Builder
	done := 0
	forEachUnsafe(text, func(offset int) {
		escape, size := escapeAt(text[offset:])
		out.WriteString(text[done:offset])
		out.WriteString(escape)
		done = offset + size
	})
	out.WriteString(text[done:])
	return out.String()
}

// describeHidden sums up a text's hidden characters in one finding, whose Line is the first one's, counted from 0.
func describeHidden(text string) (finding Finding, found bool) {
	const examples = 3
	count, invalid := 0, 0
	var seen []string
	forEachUnsafe(text, func(offset int) {
		if r, _ := utf8.DecodeRuneInString(text[offset:]); r == utf8.RuneError {
			invalid++
		}
		count++
		if count == 1 {
			finding.Line = strings.Count(text[:offset], "\n")
		}
		if count > 100 || len(seen) == examples {
			return
		}
		if escape, _ := escapeAt(text[offset:]); !slices.Contains(seen, strings.Trim(escape, "<>")) {
			seen = append(seen, strings.Trim(escape, "<>"))
		}
	})
	if count == 0 {
		return finding, false
	}
	if invalid == count {
		finding.Kind = NotUTF8
		finding.Detail = "not UTF-8, and no character set is declared: " + content.Count(count, "byte")
		return finding, true
	}
	finding.Kind, finding.Detail = Hidden, content.Count(count, "hidden character")+" ("+strings.Join(seen, ", ")+")"
	return finding, true
}
