package resource

import "testing"

func TestFileNameIsTheLastSegment(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///a/My%20Notes.md":   "My Notes.md",
		"x://a/b.json?from=/c.txt":  "b.json",
		"x://a/b.json#/definitions": "b.json",
		"note:today.txt":            "today.txt",
		"x://a/100%.txt":            "100%.txt",
		"x://a/folder/":             "",
	} {
		if got := FileName(uri); got != want {
			t.Errorf("FileName(%q) = %q, want %q", uri, got, want)
		}
	}
}
