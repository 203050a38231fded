package main

import (
	"bytes"
	"os"
	"path/filepath"
	"time"

	"github.com/mcpview/mcpview/client/content"
)

func init() {
	register(
		benchCase{mainGroup, "colour-jump", "100 ms", colourAfterJumpCase},
		benchCase{mainGroup, "diff-every-line", "0.5 s", diffOfEveryLineCase},
	)
}

func colourAfterJumpCase(r *runner) (string, []program) {
	size := r.size(5 * megabyte)
	jump := inPreview(codeFormat, func(s *session) {
		began := time.Now()
		s.Press("enter", "G")
		s.check(s.WaitUntil("the last lines are coloured", func(string) bool {
			// Two lines above the last is a function, whose keyword and name differ.
			x, y, found := s.Find("// " + lastWord)
			return found && s.Style(x, y-2).Fg != s.Style(x+len("func "), y-2).Fg
		}))
		s.times = append(s.times, time.Since(began))
	})
	return "Colour after a jump to the end of " + content.Size(size) + " of code", []program{jump(r, size)}
}

func diffOfEveryLineCase(r *runner) (string, []program) {
	size := r.size(9 * megabyte)
	diffOf := func(f format) program {
		const changedWord = "CHANGED"
		before := f.document(size)
		after := bytes.ReplaceAll(before, []byte(firstWord), []byte(changedWord))
		path, staged := filepath.Join(r.folder(), "load."+f.extension), filepath.Join(r.folder(), "staged")
		diff := r.browser([]string{path}, func(s *session) {
			s.await(firstWord)
			s.check(os.Rename(r.write(staged, after), path))
			s.await(changedWord)
			s.time(func() { s.Press("d") }, "Diff · +")
		})
		run := diff.run
		diff.run = func(watchMemory bool) (sample, error) {
			r.write(path, before)
			return run(watchMemory)
		}
		return diff
	}
	work := "`d` on " + content.Size(size) + " of text with every line changed"
	return work, []program{diffOf(unicodeFormat), diffOf(jsonFormat).named("JSON, laid out")}
}
