package git

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func FuzzIndex(f *testing.F) {
	entry := strings.Repeat("\x00", statSize+sha1Size+2)
	link := "link\x00\x00\x00\x24" + strings.Repeat("\x01", sha1Size) + "\x00\x00\x00\x01\x00\x00\x00\x01" + entry[:28]
	f.Add([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + entry + "a\x00" + link))
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + entry + "\x00ab\x00" + entry + "\x01c\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		paths, link := parseIndex(data, sha1Size)
		// An index that is being written must never pass for one with other paths.
		if cut, _ := parseIndex(data[:len(data)*3/4], sha1Size); cut != nil && !slices.Equal(cut, paths) {
			t.Fatalf("whole: %q; cut: %q", paths, cut)
		}
		clearDeleted(paths, link[min(sha1Size, len(link)):])
	})
}

func FuzzConfig(f *testing.F) {
	f.Add("[core]\n\tignoreCase ; a\n[includeIf \"gitdir:~/a\"] path = \"b \\\" c\" \\\n d # e")
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	f.Fuzz(func(t *testing.T, text string) {
		for key := range parseConfig(text) {
			if pattern, isConditional := subsection(key, "includeif", "path"); isConditional {
				matchesAny(pattern, "/a/b/.git")
			}
		}
		got := maps.Collect(parseConfig("[A]\nB = \"" + escape.Replace(text) + "\" # c\nd"))
		if !maps.Equal(got, map[string]string{"a.b": text, "a.d": "true"}) {
			t.Fatalf("%q in quotes came back as %q", text, got)
		}
	})
}
