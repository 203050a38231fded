package main

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/content"
)

// folderToCount has source files of about 4 kB.
func (r *runner) folderToCount() (dir string, count int) {
	count = r.sizeAbove100(10_000)
	return r.files(count, nestedPath, codeFormat.document(4000)), count
}

func keysWhileCountingCase(r *runner) (string, []program) {
	dir, count := r.folderToCount()
	keys := func(counting bool) program {
		return r.browser([]string{dir}, func(s *session) {
			s.awaitListing(count)
			s.Press("/", "i", "t", "e", "m", "enter")
			s.await(content.Number(count) + " of ")
			if !counting {
				s.pressEnds(upTo(r.size(90)))
				return
			}
			began := time.Now()
			s.Press("t")
			s.await("Tokens")
			s.pressEnds(func(pressed int) bool { return pressed == 0 || strings.Contains(s.Screen(), "counting") })
			s.note = "counted in " + time.Since(began).Round(10*time.Millisecond).String()
		})
	}
	work := "Key to paint while the tokens of " + content.Count(count, "file") + " are counted"
	return work, []program{keys(true), keys(false).named("with none counted")}
}

// pressEnds jumps between the last row and the first, and times each jump until Details names another file. Counting
// sorts the rows, so which file that is cannot be known.
func (s *session) pressEnds(while func(pressed int) bool) {
	named := func() string {
		_, details, _ := strings.Cut(strings.Split(s.Screen(), "\n")[2], "││")
		return details
	}
	for pressed := 0; s.err == nil && while(pressed); pressed++ {
		before, began := named(), time.Now()
		s.Press([]string{"G", "g"}[pressed%2])
		s.check(s.WaitUntil("Details names another file", func(string) bool { return named() != before }))
		s.times = append(s.times, time.Since(began))
		pause(25 * time.Millisecond)
	}
}

func tokenListCase(r *runner) (string, []program) {
	dir, count := r.folderToCount()
	repomix := []string{"repomix", dir, "--token-count-tree", "--output", filepath.Join(r.folder(), "packed.xml")}
	return "`ls --tokens --tree`, " + content.Count(count, "file"), []program{
		r.mcpview(timedCommand{argv: []string{"ls", "--tokens", "--tree", "-s", dir}, lines: count}),
		r.other("repomix, cold", timedCommand{argv: repomix, lines: count}),
	}
}
