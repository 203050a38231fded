package bundle

import (
	"github.com/mcpview/mcpview/client/resource"
)

// This file has what a server needs to hand out a context item by item.

// LeavesOut reports whether an item stays out of a context whatever its content is.
func (o Options) LeavesOut(item Item) bool {
	return item.LeftOut() || o.skipsGenerated(item) && hasGeneratedName(item)
}

// CleanField makes a name or a description safe, as a context does.
func (o Options) CleanField(text string) string {
	clean := cleaner{options: o}
	return clean.cleanField("", text)
}

// SectionDetails are what a context's wrapper says about a Section.
type SectionDetails struct {
	MIMEType string
	// FirstLine is the number of the first line of its Text, or 0 for a placeholder.
	FirstLine int
	// Meta has its lines, the format that it was converted from, what it lacks, and what was masked in it.
	Meta resource.Meta
}

// Details describes the section at an index.
func (m Masked) Details(index int) SectionDetails {
	s := m.Sections[index]
	meta := resource.Meta{Lines: s.lines, Converted: s.convertedFrom, Partial: s.partial}
	for _, finding := range m.Findings[s.firstFinding:s.endFinding] {
		if finding.Kind != Secret || finding.Kept {
			continue
		}
		if meta.Masked == nil {
			meta.Masked = map[string]int{}
		}
		meta.Masked[finding.Detail]++
	}
	return SectionDetails{MIMEType: s.mimeType, FirstLine: s.firstLine, Meta: meta}
}
