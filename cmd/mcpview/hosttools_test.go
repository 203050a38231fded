package main

import "testing"

func TestServedToolsListReadAndSearch(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "one\ntwo\n")
	for _, protocol := range []string{"2024-11-05", "2026-07-28"} {
		server := []string{"--protocol", protocol, "--", program, "serve", "--tools"}
		call := func(words ...string) []string { return append(append([]string{"call"}, words...), server...) }
		w.run(call("list_resources")...).exits(0).shows(w.uri("a.txt"))
		w.run(call("read_resource", "uri="+w.uri("a.txt"), "line=2")...).exits(0).shows("two", "From line 2")
		w.run(call("search_resources", "pattern=t.o")...).exits(0).shows(w.uri("a.txt") + "\n2: two")
	}
}
