package main

import (
	"cmp"
	"errors"
	"os/exec"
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
	summary := content.Number(changed) + " changed"
	return "`diff`, two folders of " + content.Count(count, "file"), []program{
		findingDifferences(r.mcpview(timedCommand{argv: []string{"diff", old, new}}), summary),
		findingDifferences(r.other("`diff -ru`", timedCommand{argv: []string{"diff", "-ru", old, new}}), ""),
		findingDifferences(r.other("`git diff`", timedCommand{argv: git}), ""),
	}
}

// findingDifferences makes a program succeed only if it exits 1, with the summary on standard error.
func findingDifferences(p program, summary string) program {
	run := p.run
	if run == nil {
		return p
	}
	p.run = func(watchMemory bool) (sample, error) {
		got, err := run(watchMemory)
		exit, hasExited := errors.AsType[*exec.ExitError](err)
		if hasExited && exit.ExitCode() == 1 && strings.Contains(err.Error(), summary) {
			return got, nil
		}
		return got, cmp.Or(err, errors.New("it found no difference"))
	}
	return p
}
