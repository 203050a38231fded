package bundle

import (
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/secrets"
)

// numberMasks makes the masks of different values differ across a whole context. Documents are rendered apart, so
// each counts from 1. Those whose numbers change are replaced by copies.
func (a *assembler) numberMasks(documents []*Document) {
	var numbers secrets.Numbering[SecretID]
	for i, document := range documents {
		documents[i] = a.renumbered(document, document.Findings, &numbers)
	}
	if a.task != nil {
		a.task = a.renumbered(a.task, a.promptFindings, &numbers)
	}
}

func (a *assembler) renumbered(d *Document, findings []Finding, numbers *secrets.Numbering[SecretID]) *Document {
	changes, isChanged := map[secrets.Label]int{}, false
	for _, finding := range findings {
		if finding.Kind == Secret {
			changes[finding.label] = numbers.Of(finding.label.Kind, finding.ID)
			isChanged = isChanged || changes[finding.label] != finding.label.Number
		}
	}
	if !isChanged {
		return d
	}
	renumber := secrets.Renumbering(changes).Replace
	changed := *d
	changed.Text, changed.source, changed.sections = renumber(d.Text), renumber(d.source), slices.Clone(d.sections)
	for i := range changed.sections {
		s := &changed.sections[i]
		for _, field := range []*string{&s.Text, &s.source, &s.uri, &s.server, &s.name, &s.description} {
			*field = renumber(*field)
		}
	}
	// Only the lines that changed are counted again.
	var before, after strings.Builder
	rest := changed.Text
	for line := range strings.SplitSeq(d.Text, "\n") {
		var newLine string
		newLine, rest, _ = strings.Cut(rest, "\n")
		if newLine != line {
			write(&before, line, "\n")
			write(&after, newLine, "\n")
		}
	}
	changed.Tokens += a.count(after.String()) - a.count(before.String())
	return &changed
}
