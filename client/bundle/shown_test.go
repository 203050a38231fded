package bundle

import (
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

func TestTheLastLineOfALogIsNumberedOnce(t *testing.T) {
	cut := Document{
		Item:     Item{Resource: resource.Resource{URI: "demo://app.log"}},
		sections: []Section{{Text: "57: high tide\n", firstLine: 57}},
	}
	end := cut.End()
	masked, err := Mask(t.Context(), end, end.Fixed, Options{LineNumbers: true})
	if err != nil || masked.Sections[0].Text != "57: high tide\n" {
		t.Errorf("it is served as %+v, %v", masked.Sections, err)
	}
}
