package views

import (
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/document"
)

func TestADocumentsRowsKnowTheirLinesOfItsText(t *testing.T) {
	const notebook = `{"cells": [{"cell_type": "code", "source": "first()\nsecond()", "outputs": [
		{"data": {"text/html": "<h1>Ports</h1><table><tr><th>Port<tr><td>Oslo<tr><td><del>Bergen</del></table>"}},
		{"data": {"image/png": "AAEC"}}]}]}`
	in := input("a.ipynb", "", notebook)
	text, err := document.ConvertFile(t.Context(), &in.File, document.Options{})
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(text.Content, "\n")
	drawnPage, _ := Choose(t.Context(), in, For(in))
	for _, word := range []string{"Cell 1 of 1", "second()", "Ports", "Oslo", "~~Bergen~~", "[image 1]"} {
		from := 0
		for row, shown := range drawnPage.Rows(0, drawnPage.Len()) {
			if strings.Contains(shown, word) {
				from, _ = drawnPage.SourceLines(row, row)
			}
		}
		if from == 0 || !strings.Contains(lines[from-1], word) {
			t.Errorf("%s is not drawn, or is not in line %d", word, from)
		}
	}
	plain, _ := Choose(t.Context(), in, []View{convertedView})
	if plain.Join(0, plain.Len()-1) != text.Content || NameOfLinesView(in) != convertedView.Name {
		t.Errorf("the view of lines shows %q", plain.Join(0, plain.Len()-1))
	}
	if len(drawnPage.Pictures) != 1 {
		t.Errorf("got %d pictures", len(drawnPage.Pictures))
	}
}

func TestADamagedDocumentIsShownAsItIsWithTheCause(t *testing.T) {
	wantWarning(t, open(t, "a.ipynb", `{"cells": [}`), "Not shown as notebook")
}
