package document

import (
	"context"
	"strings"
	"testing"
)

func TestRecentTextsAreNotConvertedAgainAndTheOldestGoFirst(t *testing.T) {
	texts := newRecentTexts()
	converted := ""
	format := Format{Convert: func(_ context.Context, file *File, out *Writer) error {
		converted += file.Part.Data
		out.Picture("", "image/png", strings.Repeat(file.Part.Data, maxRecentBytes/3))
		return nil
	}}
	for _, data := range strings.Split("abacab", "") {
		file := &File{}
		file.Part.Data = data
		if text, err := texts.read(t.Context(), format, file); err != nil || text.Pictures[0].Data[:1] != data {
			t.Fatalf("%s gave another's text, or %v", data, err)
		}
	}
	if converted != "abcb" {
		t.Errorf("converted %q", converted)
	}
}
