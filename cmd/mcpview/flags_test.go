package main

import (
	"slices"
	"testing"
)

func TestOnlyTheFlagsThatWereGivenAreRepeated(t *testing.T) {
	var flags sharedFlags
	flags.maxMessage, flags.embedded.exclude = 500, []string{"0"}
	if got, want := flags.repeated(), []string{"--max-message", "500", "--exclude", "0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
