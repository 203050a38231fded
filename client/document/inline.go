package document

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// enclosure is a style that changes what text means, and so is spelled out around it.
type enclosure struct {
	// signs gives what goes before and after text of a style, or "" if the style is not this enclosure's.
	signs func(Style) (before, after string)
	// short is set if one character or one number needs no brackets: 10^3, but 2^(n+1).
	short bool
}

// enclosures are in order from the innermost. Bold and italic are left out, so that a phrase is found across them.
var enclosures = []enclosure{
	{short: true, signs: func(s Style) (string, string) { return signsIf(s.Superscript, "^(", ")") }},
	{short: true, signs: func(s Style) (string, string) { return signsIf(s.Subscript, "_(", ")") }},
	{signs: func(s Style) (string, string) { return signsIf(s.Struck, "~~", "~~") }},
	{signs: func(s Style) (string, string) { return signsIf(s.Mark != 0, "["+s.Mark.String()+": ", "]") }},
}

func signsIf(applies bool, before, after string) (string, string) {
	if !applies {
		return "", ""
	}
	return before, after
}

func needsSigns(span Span) bool {
	return span.Mark != 0 || span.Struck || span.Superscript || span.Subscript || span.Role == FootnoteMark
}

// withSigns returns the spans of a line or a cell with their meaning spelled out. It does not change them.
func withSigns(spans []Span) []Span {
	if !slices.ContainsFunc(spans, needsSigns) {
		return spans
	}
	spans = slices.Clone(spans)
	for i, span := range spans {
		if span.Role == FootnoteMark {
			spans[i].Text, spans[i].Superscript = "[^"+span.Text+"]", false
		}
	}
	for _, e := range enclosures {
		spans = e.apply(spans)
	}
	return spans
}

// apply puts one pair of signs around each run of spans that calls for the same.
func (e enclosure) apply(spans []Span) (signed []Span) {
	for len(spans) > 0 {
		before, after := e.signs(spans[0].Style)
		length := 1
		for ; length < len(spans); length++ {
			if next, _ := e.signs(spans[length].Style); next != before {
				break
			}
		}
		run := spans[:length]
		spans = spans[length:]
		if before == "" || strings.TrimSpace(join(run)) == "" {
			signed = append(signed, run...)
			continue
		}
		if e.short && isShort(join(run)) && !continuesNumber(spans) {
			before, after = before[:1], ""
		}
		style := Style{Role: Remark, Mark: run[0].Mark, Struck: run[0].Struck}
		signed = append(append(append(signed, Span{before, style}), run...), Span{after, style})
	}
	return signed
}

const digits = "0123456789"

func isShort(text string) bool {
	return utf8.RuneCountInString(text) == 1 || strings.Trim(text, digits) == ""
}

func continuesNumber(next []Span) bool {
	return len(next) > 0 && strings.IndexAny(next[0].Text, digits) == 0
}

// join gives the text of spans, with a link's target in brackets after it.
func join(spans []Span) string {
	if len(spans) == 1 && spans[0].Role != LinkTarget {
		return spans[0].Text
	}
	var text strings.Builder
	for _, span := range spans {
		switch {
		case span.Role != LinkTarget:
			text.WriteString(span.Text)
		case IsExternalLink(span.Text):
			text.WriteString(" (" + onOneLine(span.Text) + ")")
		}
	}
	return text.String()
}

var lineEndsAsSpaces = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

func onOneLine(text string) string {
	if !strings.ContainsAny(text, "\r\n") {
		return text
	}
	return lineEndsAsSpaces.Replace(text)
}
