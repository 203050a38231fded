package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

// timedCommand is a command whose whole run is timed, with its output read from a pipe.
type timedCommand struct {
	argv []string
	// stdin is a file's path.
	stdin string
	// lines and bytes are the least output that shows the work was done.
	lines, bytes int
	exitCode     int
}

func (r *runner) mcpview(c timedCommand) program {
	c.argv = append([]string{r.binary}, c.argv...)
	return program{name: "mcpview", run: r.timed(c), mustWork: true}
}

// other is a program to compare with. It is left out if it is not on PATH.
func (r *runner) other(name string, c timedCommand) program {
	if _, err := exec.LookPath(c.argv[0]); err != nil {
		r.warn("%s is not on PATH, and is left out", c.argv[0])
		return program{}
	}
	return program{name: name, run: r.timed(c)}
}

func (r *runner) timed(c timedCommand) func(bool) (sample, error) {
	return func(watchMemory bool) (got sample, err error) {
		command, cancel := r.command(c.argv)
		defer cancel()
		var stdout outputCounter
		var stderr bytes.Buffer
		command.Stdout, command.Stderr = &stdout, &stderr
		if c.stdin != "" {
			file, err := os.Open(c.stdin)
			if err != nil {
				return got, err
			}
			defer file.Close()
			command.Stdin = file
		}
		began := time.Now()
		if err := command.Start(); err != nil {
			return got, err
		}
		ended := make(chan error, 1)
		go func() { ended <- command.Wait() }()
		for watchMemory && len(ended) == 0 {
			got.peak = max(got.peak, terminal.UsageOf(command.Process.Pid).PeakMemory)
			time.Sleep(200 * time.Microsecond)
		}
		<-ended
		got.times = []time.Duration{time.Since(began)}
		if command.ProcessState.ExitCode() != c.exitCode {
			return got, fmt.Errorf("%v: %s", command.ProcessState, stderr.Bytes()[max(0, stderr.Len()-1000):])
		} else if stdout.lines < c.lines || stdout.bytes < c.bytes {
			return got, fmt.Errorf("it printed %d lines in %d bytes, not %d in %d",
				stdout.lines, stdout.bytes, c.lines, c.bytes)
		}
		return got, nil
	}
}

// outputCounter counts what is written to it.
type outputCounter struct{ lines, bytes int }

func (t *outputCounter) Write(data []byte) (int, error) {
	t.lines, t.bytes = t.lines+bytes.Count(data, []byte("\n")), t.bytes+len(data)
	return len(data), nil
}
