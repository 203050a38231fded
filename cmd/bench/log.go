package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/mcpview/mcpview/client/content"
)

func init() {
	register(benchCase{mainGroup, "log-append", "at most 3x the time at 80 kB; under 250 MB", logAppendCase})
}

// logOf is about size bytes of a log that starts with firstWord and ends with lastWord.
func logOf(size int) []byte {
	log := bytes.NewBufferString(firstWord + "\n")
	for i := 0; log.Len() < size; i++ {
		fmt.Fprintf(log, "2027-01-02T11:%02d:%02dZ INFO request %d served in %d ms\n", i/60%60, i%60, i, i%97)
	}
	log.WriteString(lastWord + "\n")
	return log.Bytes()
}

func logAppendCase(r *runner) (string, []program) {
	following := func(size int) program {
		path, log := filepath.Join(r.folder(), "app.log"), logOf(size)
		r.write(path, log)
		return r.browser([]string{path}, func(s *session) {
			file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
			s.check(err)
			if err != nil {
				return
			}
			defer func() { s.check(os.Truncate(path, int64(len(log)))) }()
			defer file.Close()
			s.await(firstWord)
			s.Press("f")
			s.await(lastWord)
			s.await(" tokens")
			for i := range max(3, 15/r.shrink) {
				pause(300 * time.Millisecond)
				line := versionMarker(int64(i))
				s.time(func() { fmt.Fprintln(file, line) }, line)
			}
		})
	}
	size := r.size(80 * megabyte)
	work := "A line added to a followed log of " + content.Size(size)
	return work, []program{following(size), following(80_000).named("at 80 kB")}
}
