package main

import (
	"fmt"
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
	// The corner of the tree has the cursor's place.
	place := func(row int) string { return fmt.Sprintf(" %d/", row+1) }
	keys := func(counting bool) program {
		return r.browser([]string{dir}, func(s *session) {
			s.awaitListing(count)
			// A filter keeps the rows in one order while their counts come in.
			s.Press("/", "i", "t", "e", "m", "enter")
			s.await(content.Number(count) + " of ")
			if !counting {
				s.pressKeys(upTo(r.size(90)), place)
				return
			}
			began := time.Now()
			s.Press("t")
			s.await("Tokens")
			s.await(place(0))
			stillCounting := func(pressed int) bool { return pressed == 0 || strings.Contains(s.Screen(), "counting") }
			s.pressKeys(stillCounting, place)
			s.note = "counted in " + time.Since(began).Round(10*time.Millisecond).String()
		})
	}
	work := "Key to paint while the tokens of " + content.Count(count, "file") + " are counted"
	return work, []program{keys(true), keys(false).named("with none counted")}
}

func tokenListCase(r *runner) (string, []program) {
	dir, count := r.folderToCount()
	repomix := []string{"repomix", dir, "--token-count-tree", "--output", filepath.Join(r.folder(), "packed.xml")}
	return "`ls --tokens --tree`, " + content.Count(count, "file"), []program{
		r.mcpview(timedCommand{argv: []string{"ls", "--tokens", "--tree", "-s", dir}, lines: count}),
		r.other("repomix, cold", timedCommand{argv: repomix, lines: count}),
	}
}
