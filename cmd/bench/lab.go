package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

// patience is how long one run may take.
const patience = 2 * time.Minute

// lab is where the cases run: the programs, a private home, and the inputs of the case in hand.
type lab struct {
	ctx                context.Context
	root, binary, self string
	shrink             int

	// err is the first failure in preparing the case.
	err      error
	cleanups []func()
}

func newLab(ctx context.Context, binary string, shrink int) (*lab, error) {
	l := &lab{ctx: ctx, shrink: shrink}
	l.root, l.self = value(os.MkdirTemp("", "mcpview-bench-")).in(l), value(os.Executable()).in(l)
	if l.err != nil {
		return nil, l.err
	}
	l.root = value(filepath.EvalSymlinks(l.root)).in(l)
	l.binary = value(filepath.Abs(cmp.Or(binary, filepath.Join(l.root, "mcpview.exe")))).in(l)
	if binary == "" {
		build := exec.CommandContext(ctx, "go", "build", "-o", l.binary, "github.com/mcpview/mcpview/cmd/mcpview")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		l.check(build.Run())
	}
	if l.err != nil {
		l.close()
		return nil, l.err
	}
	return l, nil
}

func (l *lab) close() { _ = os.RemoveAll(l.root) }

func (l *lab) check(err error) { l.err = cmp.Or(l.err, err) }

// checked is a value whose error goes to the lab.
type checked[T any] struct {
	value T
	err   error
}

func value[T any](v T, err error) checked[T] { return checked[T]{v, err} }

func (c checked[T]) in(l *lab) T {
	l.check(c.err)
	return c.value
}

func (l *lab) remark(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func (l *lab) endCase() {
	for _, cleanup := range slices.Backward(l.cleanups) {
		cleanup()
	}
	l.err, l.cleanups = nil, nil
}

// size shrinks a count, but not so far that a case loses its shape.
func (l *lab) size(n int) int { return max(n/l.shrink, min(n, 20)) }

// folder is a new one that lasts for the case.
func (l *lab) folder() string {
	dir, err := os.MkdirTemp(l.root, "")
	if l.check(err); err != nil {
		return filepath.Join(l.root, "unmade")
	}
	l.cleanups = append(l.cleanups, func() { _ = os.RemoveAll(dir) })
	return dir
}

func (l *lab) write(path string, data []byte) string {
	l.check(os.MkdirAll(filepath.Dir(path), 0o755))
	l.check(os.WriteFile(path, data, 0o644))
	return path
}

// command runs in an empty home with empty caches, so that no run gains from another.
func (l *lab) command(argv []string) (*exec.Cmd, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(l.ctx, patience)
	command, home := exec.CommandContext(ctx, argv[0], argv[1:]...), l.folder()
	command.Dir, command.WaitDelay = home, time.Second
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "LANG=C.UTF-8", "MCPVIEW_KEYRING=off"}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "TMPDIR", "TMP"} {
		command.Env = append(command.Env, name+"="+home)
	}
	return command, cancel
}

// job is a command whose whole run is timed, with its output read from a pipe.
type job struct {
	argv []string
	// stdin is a file's path.
	stdin string
	// lines and bytes are the least output that shows the work was done.
	lines, bytes int
}

func (l *lab) mcpview(j job) contender {
	j.argv = append([]string{l.binary}, j.argv...)
	return contender{name: "mcpview", run: l.timed(j), mustWork: true}
}

// rival is left out if its program is not on PATH.
func (l *lab) rival(name string, j job) contender {
	if _, err := exec.LookPath(j.argv[0]); err != nil {
		l.remark("%s is not on PATH, and is left out", j.argv[0])
		return contender{}
	}
	return contender{name: name, run: l.timed(j)}
}

func (l *lab) timed(j job) func(bool) (sample, error) {
	return func(watchMemory bool) (got sample, err error) {
		command, cancel := l.command(j.argv)
		defer cancel()
		var stdout tally
		var stderr bytes.Buffer
		command.Stdout, command.Stderr = &stdout, &stderr
		if j.stdin != "" {
			file, err := os.Open(j.stdin)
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
		err = <-ended
		got.times = []time.Duration{time.Since(began)}
		if err != nil {
			return got, fmt.Errorf("%w: %s", err, stderr.Bytes()[max(0, stderr.Len()-1000):])
		} else if stdout.lines < j.lines || stdout.bytes < j.bytes {
			return got, fmt.Errorf("it printed %d lines in %d bytes, not %d in %d", stdout.lines, stdout.bytes, j.lines, j.bytes)
		}
		return got, nil
	}
}

// tally counts what is written to it.
type tally struct{ lines, bytes int }

func (t *tally) Write(data []byte) (int, error) {
	t.lines, t.bytes = t.lines+bytes.Count(data, []byte("\n")), t.bytes+len(data)
	return len(data), nil
}
