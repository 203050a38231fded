package cost_test

import (
	"testing"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/cost"
	"github.com/mcpview/mcpview/client/resource"
)

func TestTheFigureIsThatOfTheTextsInAContext(t *testing.T) {
	tools := []resource.Tool{
		{Name: "add", Description: "Adds two numbers", InputSchema: []byte(`{"type":"object"}`)},
		{Name: "redraw", AppOnly: true},
	}
	skills := []resource.Skill{{Name: "mooring", Description: "How to tie up"}}
	counted, err := cost.Count(t.Context(), "Be brief.", tools, skills)
	if err != nil {
		t.Fatal(err)
	}
	tokens := func(texts ...string) (sum int) {
		for _, text := range texts {
			count, _ := bundle.Tokens(t.Context(), text)
			sum += count
		}
		return sum
	}
	ofTools, _ := bundle.ToolCost(t.Context(), tools)
	want := cost.Figures{
		Tokens:    ofTools + tokens("Be brief.", "mooring: How to tie up"),
		NamesOnly: tokens("Be brief.", "add\n", "mooring\n"),
	}
	inContext := 0
	for _, item := range counted.ContextItems(nil) {
		inContext += tokens(item.Fixed.Parts[0].Data)
	}
	if counted.Figures != want || inContext != want.Tokens || counted.Largest()[0].Name != "add" {
		t.Errorf("got %+v and %d in a context; want %+v", counted, inContext, want)
	}
}
