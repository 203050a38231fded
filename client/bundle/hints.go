package bundle

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle/secrets"
	"github.com/mcpview/mcpview/client/content"
)

// hints are the keys of _meta that a context heeds.
type hints struct {
	Schema  jsontext.Value `json:"mcpview/schema"`
	Next    string         `json:"mcpview/next"`
	Dropped int64          `json:"mcpview/dropped"`
}

func hintsIn(meta jsontext.Value) (found hints) {
	_ = json.Unmarshal(meta, &found, content.LenientJSON) // most have none
	return found
}

func (h hints) schema() jsontext.Value {
	if h.Schema.Kind() == 'n' {
		return nil
	}
	return h.Schema
}

// Missing says what the server left out of a reading, or "" if it is whole.
func Missing(reading *client.Reading) string {
	for _, part := range reading.Parts {
		switch hints := hintsIn(part.Meta); {
		case hints.Next != "":
			return "this is one page; the next is " + secrets.Masked(hints.Next)
		case hints.Dropped > 0:
			return "its first " + content.Size(hints.Dropped) + " were dropped"
		}
	}
	return ""
}
