package main

import (
	"path/filepath"
	"strings"

	"github.com/mcpview/mcpview/client/content"
)

func init() {
	register(benchCase{group: mainGroup, name: "diff-folders", target: "toward `diff -ru`", prepare: folderDiffCase})
}

// folderDiffCase compares two folders in which one file in a thousand differs.
func folderDiffCase(r *runner) (string, []program) {
	count, filler := r.size(20_000), strings.Repeat("a line that stays the same\n", 40)
	old, new := r.files(count, nestedPath, []byte(filler)), r.files(count, nestedPath, []byte(filler))
	changed := 0
	for i := 0; i < count; i += 1000 {
		r.write(filepath.Join(new, nestedPath(i)), []byte(marker(i)+"\n"+filler+"one more line\n"))
		changed++
	}
	git := []string{"git", "diff", "--no-index", old, new}
	lines := 3 * changed // a name and two added lines each
	return "`diff`, two folders of " + content.Count(count, "file"), []program{
		r.mcpview(timedCommand{argv: []string{"diff", old, new}, exitCode: 1, lines: lines}),
		r.other("`diff -ru`", timedCommand{argv: []string{"diff", "-ru", old, new}, exitCode: 1, lines: lines}),
		r.other("`git diff`", timedCommand{argv: git, exitCode: 1, lines: lines}),
	}
}
