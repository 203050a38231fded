package bundle

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
)

// hints are the keys of _meta that a context heeds.
type hints struct {
	Schema  jsontext.Value `json:"mcpview/schema"`
	Next    string         `json:"mcpview/next"`
	Dropped int64          `json:"mcpview/dropped"`
}

func hintsIn(meta jsontext.Value) (found hints) {
	if len(meta) > 0 {
		_ = json.Unmarshal(meta, &found, content.LenientJSON) // one of the wrong type is no hint
	}
	return found
}

func (h hints) schema() jsontext.Value {
	if h.Schema.Kind() == 'n' {
		return nil
	}
	return h.Schema
}

// NextPage is the URI of the page that follows a reading, or "".
func NextPage(reading *resource.Reading) string {
	for _, part := range reading.Parts {
		if next := hintsIn(part.Meta).Next; next != "" {
			return next
		}
	}
	return ""
}

// lostStart says how much of a stream's start is gone, or is "".
func lostStart(reading *resource.Reading) string {
	for _, part := range reading.Parts {
		if dropped := hintsIn(part.Meta).Dropped; dropped > 0 {
			return "its first " + content.Size(dropped) + " were dropped"
		}
	}
	return ""
}

// Missing says what the server left out of a reading, or "" if it is whole.
func Missing(reading *resource.Reading) string {
	if next := NextPage(reading); next != "" {
		return "this is one page; the next is " + secrets.Masked(next)
	}
	return lostStart(reading)
}
