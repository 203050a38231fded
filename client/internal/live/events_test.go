package live

import (
	"slices"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/signal"
)

func TestWatchingDoesNotOvertakeConnected(t *testing.T) {
	q := eventQueue{hasEvent: signal.New(), changeAt: map[string]int{}, starting: 1}
	q.add(resource.EventDisconnected, "", nil)
	q.started(nil)
	q.add(resource.EventConnected, "", nil)
	var got []resource.EventKind
	for _, event := range q.take() {
		got = append(got, event.Kind)
	}
	want := []resource.EventKind{resource.EventDisconnected, resource.EventConnected, resource.EventWatching}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
