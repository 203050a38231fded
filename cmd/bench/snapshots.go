package main

import (
	"fmt"
	"path/filepath"
)

func init() {
	register(
		benchCase{mainGroup, "snapshot-write", "at most 1.5x grep; bounded memory", snapshotWriteCase},
		benchCase{mainGroup, "snapshot-launch", "200 ms", snapshotLaunchCase},
	)
}

func snapshotWriteCase(r *runner) (string, []program) {
	s := r.paged(r.sizeAbove100(100_000))
	file := filepath.Join(r.folder(), "load.jsonl")
	return "`snapshot`, " + resources(s.count), []program{
		r.mcpview(timedCommand{argv: s.args("snapshot", "-o", file)}),
		r.mcpview(timedCommand{argv: s.args("grep", marker(0)), lines: 1}).named("mcpview grep"),
	}
}

func snapshotLaunchCase(r *runner) (string, []program) {
	s := r.paged(r.sizeAbove100(100_000))
	file := filepath.Join(r.folder(), "load.jsonl")
	take, cancel := r.command(append([]string{r.binary}, s.args("snapshot", "-o", file)...))
	defer cancel()
	if output, err := take.CombinedOutput(); err != nil {
		r.check(fmt.Errorf("%w: %s", err, output))
	}
	launch := r.browser([]string{file}, func(session *session) {
		session.record(session.launched, marker(0))
		session.awaitListing(s.count)
	})
	return "Launch to first preview, a snapshot of " + resources(s.count), []program{launch}
}
