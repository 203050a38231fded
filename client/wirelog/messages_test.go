package wirelog

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/lenient"
)

func replyWith(result string) Entry {
	return Entry{
		Kind: Reply, Direction: Received, ID: "7", Text: result, URI: "file:///a.csv",
		Members: func() lenient.Object { return lenient.Object{{Name: "result", Value: lenient.Value(result)}} },
	}
}

func TestAWholeMessageIsMaskedToItsEnd(t *testing.T) {
	var file strings.Builder
	log := New(&file)
	log.KeepMessages()
	writer := &Writer{Log: log, Masker: secrets.MaskerOf("sesame")}
	rows := `name,password\n` + strings.Repeat(`bob,\n`, 2000) + `ann,` + password + `\n`
	writer.Write(replyWith(`{"contents":[{"text":"` + rows + `"}],"last":"open sesame"}`))

	for _, text := range []string{log.Whole(log.entries[0]).Text, file.String()} {
		if strings.Contains(text, password) || !strings.Contains(text, "open [hidden]") {
			t.Errorf("it ends in %s", text[len(text)-200:])
		}
	}
	if !strings.Contains(file.String(), `"direction":"received","id":7,`) {
		t.Errorf("the file has %.200s", file.String())
	}
}

func TestWholeMessagesTakeBoundedMemory(t *testing.T) {
	log := New(nil)
	log.KeepMessages()
	writer, large := &Writer{Log: log}, replyWith(`"`+strings.Repeat(" ", 2*MaxMessage)+`"`)
	for range 2 * maxKept / MaxMessage {
		writer.Write(large)
	}
	held := 0
	for _, entry := range log.entries {
		held += len(entry.message.text)
	}
	oldest, newest := log.Whole(log.entries[0]), log.Whole(log.entries[len(log.entries)-1])
	if held > maxKept || !strings.Contains(oldest.Note, "no longer") || newest.Note != "only the first 1 MB" {
		t.Errorf("%d bytes are held, and the notes are %q and %q", held, oldest.Note, newest.Note)
	}
}

func TestRepliesArePairedByServerDirectionAndID(t *testing.T) {
	got := Partners([]Entry{
		{Server: "a", Kind: Request, Direction: Sent, ID: "1"}, // Its server was restarted.
		{Server: "a", Kind: Request, Direction: Sent, ID: "1"},
		{Server: "b", Kind: Request, Direction: Sent, ID: "1"},
		{Server: "a", Kind: Request, Direction: Received, ID: "1"},
		{Server: "a", Kind: Reply, Direction: Received, ID: "1"},
		{Server: "a", Kind: Reply, Direction: Sent, ID: "1"},
		{Server: "b", Kind: Reply, ID: "1"}, // a timeout
		{Server: "b", Kind: Reply, Direction: Received, ID: "1"},
	})
	if want := []int{-1, 4, 6, 5, 1, 3, 2, -1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
