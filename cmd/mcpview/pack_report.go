package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
)

// reportedNames is about how many bytes of names one line of the report has.
const reportedNames = 200

// describeFindings says all that was masked, changed, left out or dropped. What is routine takes one line in all.
func describeFindings(documents []*bundle.Document, whole *bundle.Bundle) (lines []string) {
	isOther := func(d *bundle.Document) bool { return d.Conn != documents[0].Conn }
	several := slices.ContainsFunc(documents, isOther)
	dropped, droppedTokens := map[*bundle.Document]bool{}, 0
	for _, document := range whole.Dropped {
		dropped[document], droppedTokens = true, droppedTokens+document.Tokens
	}
	var generated, converted []*bundle.Document
	var seen []bundle.Finding
	for _, document := range documents {
		if dropped[document] {
			continue
		}
		if document.Generated && document.LeftOut() {
			generated = append(generated, document)
			continue
		}
		if document.Has(bundle.Converted) {
			converted = append(converted, document)
		}
		for _, finding := range document.Findings {
			where := document.At(finding.Line)
			if several {
				where = document.Server() + ": " + where
			}
			if finding.Kind != bundle.Converted {
				lines, seen = append(lines, content.Safe(where+": "+finding.String())), append(seen, finding)
			}
		}
	}
	for _, finding := range whole.Findings {
		lines, seen = append(lines, finding.String()), append(seen, finding)
	}
	if slices.ContainsFunc(seen, func(f bundle.Finding) bool { return f.Kind == bundle.Secret && !f.Kept }) {
		lines = append(lines, "--no-mask keeps what was masked")
	}
	if slices.ContainsFunc(seen, func(f bundle.Finding) bool { return f.Kind == bundle.NotUTF8 }) {
		lines = append(lines, "--encoding NAME reads text that is not UTF-8")
	}
	summarize := func(format string, documents []*bundle.Document) {
		if len(documents) > 0 {
			count := content.Count(len(documents), "item")
			lines = append(lines, fmt.Sprintf(format, count, bundle.Summarize(documents, reportedNames)))
		}
	}
	summarize("converted %s to text: %s; --raw turns that off", converted)
	summarize("left out %s as lock, minified or generated: %s; name one to include it", generated)
	summarize("cut the start of %s to fit the budget: %s", whole.Cut)
	summarize("dropped %s ("+content.Count(droppedTokens, "token")+") to fit the budget: %s", whole.Dropped)
	return lines
}

func describeLargest(over *bundle.OverBudgetError, options bundle.Options) string {
	var text strings.Builder
	text.WriteString("the largest items are:\n")
	for _, document := range over.Largest {
		width := len(content.Number(over.Largest[0].Tokens))
		fmt.Fprintf(&text, "%*s  %s\n", width, content.Number(document.Tokens), content.Safe(document.Label()))
	}
	switch {
	case over.Pinned:
		text.WriteString("--fit never drops what was named or pinned. Raise --budget, name a range\n" +
			"such as FILE:1-200, or give a folder or a quoted glob.")
	case options.Fit:
		text.WriteString("No item fits by itself: raise --budget.")
	default:
		text.WriteString("Choose fewer, raise --budget, or add --fit to drop items.")
	}
	return text.String()
}

// describePacked is the last line of the report.
func describePacked(whole *bundle.Bundle, output packOutput) string {
	cost := content.Count(whole.Tokens, "token") + " (" + bundle.Encoding + ")"
	if whole.Estimated {
		cost = "about " + cost + ", with images estimated by " + bundle.ImageRule
	}
	text := "packed " + content.Count(len(whole.Documents), "item") + ": " + cost
	switch parts := len(whole.Parts); {
	case output.split && parts > 1:
		text += fmt.Sprintf(", in %s to %s", bundle.PartPath(output.path, 1), bundle.PartPath(output.path, parts))
	case output.split:
		text += ", in " + bundle.PartPath(output.path, 1)
	case output.path != "":
		text += ", in " + output.path
	}
	if output.copy {
		text += ", copied"
	}
	return text
}
