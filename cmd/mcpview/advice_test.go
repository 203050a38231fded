package main

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

func TestAdviceReachesEachJoinedError(t *testing.T) {
	oneMessage := fmt.Errorf("%w: %w", resource.ErrTooLarge, errors.New("9 GB"))
	got := withAdvice(errors.Join(errors.Join(resource.ErrTimeout, errors.New("plain")), oneMessage))
	want := "no reply; if the server is only slow, raise --timeout\n" +
		"plain\n" +
		"the reply is too large: 9 GB; raise --max-message"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
