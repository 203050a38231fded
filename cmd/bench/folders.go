package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/content"
)

func (r *runner) largeFolder() (dir string, count int) {
	count = r.sizeAbove100(100_000)
	return r.files(count, nestedPath, nil), count
}

// addFile puts a file at the top of the tree, and returns its name and a way to remove it.
func addFile(s *session, dir string, i int) (name string, remove func()) {
	name = fmt.Sprintf("added%03d.txt", i)
	path := filepath.Join(dir, filepath.Dir(nestedPath(0)), name)
	s.check(os.WriteFile(path, nil, 0o644))
	return name, func() { _ = os.Remove(path) }
}

func fileAddedCase(r *runner) (string, []program) {
	dir, count := r.largeFolder()
	work := "One file added among " + content.Number(count) + ", to the tree"
	return work, []program{r.browser([]string{dir}, func(s *session) {
		s.awaitListing(count)
		for i := range 3 {
			pause(2 * time.Second / time.Duration(r.shrink))
			began := time.Now()
			name, remove := addFile(s, dir, i)
			defer remove()
			s.record(began, name)
		}
	})}
}

func keysWhileAddingCase(r *runner) (string, []program) {
	dir, count := r.largeFolder()
	keys := func(adding bool) program {
		return r.browser([]string{dir}, func(s *session) {
			s.awaitListing(count)
			var removals []func()
			s.pressKeys(func(pressed int) bool {
				if adding && pressed%10 == 0 {
					_, remove := addFile(s, dir, pressed)
					removals = append(removals, remove)
				}
				return pressed < r.size(90)
			}, func(row int) string { return "/" + filepath.Base(nestedPath(row)) })
			for _, remove := range removals {
				remove()
			}
		})
	}
	work := "Key to paint while files are added among " + content.Number(count)
	return work, []program{keys(true), keys(false).named("with none added")}
}

func folderListCase(r *runner) (string, []program) {
	dir, count := r.largeFolder()
	find := []string{"find", dir, "-type", "f", "-printf", `%s %T@\n`}
	return "`ls`, a folder of " + content.Count(count, "file"), []program{
		r.mcpview(timedCommand{argv: []string{"ls", "-s", dir}, lines: count}),
		r.other("`find -printf`", timedCommand{argv: find, lines: count}),
	}
}

func folderLaunchCase(r *runner) (string, []program) {
	dir, count := r.largeFolder()
	work := "Launch to first preview, a folder of " + content.Count(count, "file")
	return work, []program{r.browser([]string{dir}, func(s *session) {
		s.record(s.launched, firstWord)
		s.awaitListing(count)
	})}
}

func saveCase(r *runner) (string, []program) {
	dir, count := r.largeFolder()
	staged := filepath.Join(r.folder(), "staged")
	work := "An editor's save to the screen, among " + content.Count(count, "file")
	return work, []program{r.browser([]string{dir}, func(s *session) {
		s.awaitListing(count)
		for i := range max(3, 10/r.shrink) {
			pause(300 * time.Millisecond)
			text := fmt.Sprint("saved at ", time.Now().UnixNano()+int64(i))
			s.check(os.WriteFile(staged, []byte(marker(0)+"\n"+text+"\n"), 0o644))
			s.time(func() { s.check(os.Rename(staged, filepath.Join(dir, nestedPath(0)))) }, text)
		}
	})}
}

func packCase(r *runner) (string, []program) {
	packages, least := []string{"net", "go", "encoding"}, 8*megabyte
	if r.shrink > 1 {
		packages, least = []string{"encoding/csv"}, 30_000
	}
	dir := r.goSource(packages...)
	packed := filepath.Join(r.folder(), "packed.xml")
	return "`pack`, Go's " + strings.Join(packages, ", "), []program{
		r.mcpview(timedCommand{argv: []string{"pack", "-s", dir, "file://**"}, bytes: least}),
		// With --stdout it would skip the counting that pack does.
		r.other("repomix, cold", timedCommand{argv: []string{"repomix", dir, "--output", packed}, lines: 1}),
	}
}

func slowPackCase(r *runner) (string, []program) {
	s := r.server(load{count: r.size(200), latency: 50 * time.Millisecond})
	work := "`pack`, " + resources(s.count) + " at 50 ms a read"
	return work, []program{r.mcpview(timedCommand{argv: s.args("pack", "load://**"), lines: s.count})}
}
