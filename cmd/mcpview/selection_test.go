package main

import (
	"strings"
	"testing"
)

func TestWhereChoosesForLsGrepAndPack(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("large.txt", strings.Repeat("needle\n", 2000))
	w.write("large.md", strings.Repeat("needle\n", 2000))
	w.write("small.txt", "needle\n")
	want := w.uri("large.txt") + "\n"
	w.run("ls", "--where", "size>10k", "--where", "!*.md").exits(0).prints(want)
	w.run("grep", "-l", "needle", "**/*.txt", "--where", "size>10k").exits(0).prints(want)
	w.run("pack", "--where", "size<10k").exits(0).shows("small.txt").hides("large")
	all := w.run("ls").stdout
	w.runWithInput(all, "pack", "--from", "-", "--where", "size<10k").exits(0).shows("small.txt").hides("large")
	w.run("ls", "--where", "sise>10k").exits(2).prints("").says("not a condition")
}

func TestAFolderOfCredentialsIsNotTakenForEmpty(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(".aws/credentials", "key")
	w.write("a.txt", "hay")
	for _, command := range [][]string{{"ls"}, {"ls", "--json"}, {"grep", "key"}} {
		w.run(append(command, "-s", ".aws")...).exits(0).prints("").says("withheld as credentials", "--all")
		w.run(command...).exits(0).hides("withheld")
	}
}

func TestAGlobTakesNoRangeOfLines(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.yml", "a: 1\nb: 2\n")
	w.run("pack", "*.yml:1-2").exits(1).says("needs one resource, not a glob")
}
