package handover

import "github.com/mcpview/mcpview/client/bundle"

// shown is the state of the context screen. The build may be unfinished, or of an earlier plan.
type shown struct {
	plan  *bundle.Plan
	build bundle.Build
}

// served is what the server offers.
type served struct {
	items []bundle.Item
	// documents has, for each item of the plan that is served, what the screen last showed of it.
	documents map[bundle.ItemID]shownDocument
}

type shownDocument struct {
	*bundle.Document
	isCut bool
}

// toServe picks the items that the output holds. While an item is being read or fitted it stays as it was, so that a
// change of one mark takes no other away for a moment. An item that the user removes goes without waiting for a build.
func (s shown) toServe(last served) served {
	isCurrent := s.build.Plan == s.plan
	// Which items fit is not known until all have been counted.
	isSettled := isCurrent && (s.build.Pending == 0 || !s.plan.Options.Fit)
	inOutput := map[bundle.ItemID]shownDocument{}
	if isSettled {
		for _, document := range s.build.Bundle.Documents {
			inOutput[document.ID()] = shownDocument{Document: document}
		}
		for _, document := range s.build.Bundle.Cut {
			inOutput[document.ID()] = shownDocument{Document: document, isCut: true}
		}
	}
	next := served{documents: map[bundle.ItemID]shownDocument{}}
	for _, item := range s.plan.Items {
		id := item.ID()
		document, isIn := last.documents[id]
		if isSettled && s.build.Documents[id] != nil {
			document, isIn = inOutput[id]
		}
		if !isIn || document.Failure() != nil {
			continue
		}
		if document.isCut {
			item = document.End()
		} else if document.Has(bundle.Binary) {
			item = document.AsFixedText() // or the gateway would send the picture that the screen does not show
		}
		next.items, next.documents[id] = append(next.items, item), document
	}
	return next
}
