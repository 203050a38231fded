package wirelog

import (
	"io"
	"testing"
)

func TestABriefLogHasTheTextOfCallsOnlyIfItIsShown(t *testing.T) {
	textOf := func(log *Log, kind Kind) string {
		(&Writer{Log: log}).Write(Entry{Kind: kind, Text: "text"})
		for entries := range log.Follow(t.Context()) {
			return entries[len(entries)-1].Text
		}
		return "no entry"
	}
	browsed := NewBrief(nil)
	browsed.KeepMessages()
	got := [...]string{
		textOf(NewBrief(nil), Reply), textOf(NewBrief(nil), Message),
		textOf(NewBrief(io.Discard), Reply), textOf(browsed, Reply),
	}
	if got != [...]string{"", "text", "text", "text"} {
		t.Errorf("got %q", got)
	}
}
