package bundle

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
)

// maxUnseen is how many places of one part are reported singly.
const maxUnseen = 10

// unseenFindings reports the text in an item's range of a part that a person would not see.
func unseenFindings(ctx context.Context, item Item, part decodedPart) (findings []Finding) {
	part.URI = cmp.Or(part.URI, item.Resource.URI)
	passages := document.FindUnseen(ctx, part.Part, item.Resource.Name, part.converted)
	before := part.firstLine - 1
	passages = slices.DeleteFunc(passages, func(u document.Unseen) bool {
		return item.From > 0 && (before+u.LastLine < item.From || before+u.Line > item.To)
	})
	// What addresses a model must not be lost among the rest, so each of the two has its own share.
	listed, rest := map[bool]int{}, []Finding(nil)
	for _, passage := range passages {
		finding := Finding{Kind: Concealed, Line: max(before+passage.Line, item.From), Detail: passage.String()}
		listed[passage.AddressesModel]++
		if listed[passage.AddressesModel] > maxUnseen {
			rest = append(rest, finding)
		} else {
			findings = append(findings, finding)
		}
	}
	if len(rest) > 1 {
		rest[0].Detail = "text that a reader would not see, in " + content.Count(len(rest), "more place") + " from here"
	}
	return append(findings, rest[:min(len(rest), 1)]...)
}

// Concealed is the text in an item's range that a person would not see.
func (i Item) Concealed(ctx context.Context, reading *resource.Reading) (findings []Finding) {
	for _, part := range decode(ctx, i, reading) {
		findings = append(findings, unseenFindings(ctx, i, part)...)
	}
	return findings
}
