package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// runTimeout is how long one run may take.
const runTimeout = 2 * time.Minute

// runner holds what the cases need: the programs, a temporary folder, and the inputs of the current case.
type runner struct {
	ctx context.Context
	// root is the temporary folder, binary is mcpview, and self is this program.
	root, binary, self string
	shrink             int

	// err is the first failure in preparing the case.
	err      error
	cleanups []func()
}

func newRunner(ctx context.Context, binary string, shrink int) (*runner, error) {
	root, err := os.MkdirTemp("", "mcpview-bench-")
	if err != nil {
		return nil, err
	}
	r := &runner{ctx: ctx, shrink: shrink}
	r.root, err = filepath.EvalSymlinks(root)
	r.check(err)
	r.self, err = os.Executable()
	r.check(err)
	r.binary, err = filepath.Abs(cmp.Or(binary, filepath.Join(r.root, "mcpview.exe")))
	r.check(err)
	if binary == "" && r.err == nil {
		build := exec.CommandContext(ctx, "go", "build", "-o", r.binary, "github.com/mcpview/mcpview/cmd/mcpview")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		r.check(build.Run())
	}
	if r.err != nil {
		_ = os.RemoveAll(root)
		return nil, r.err
	}
	return r, nil
}

func (r *runner) close() { _ = os.RemoveAll(r.root) }

// check keeps the first error of the case, which is then not run.
func (r *runner) check(err error) { r.err = cmp.Or(r.err, err) }

func (r *runner) warn(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func (r *runner) endCase() {
	for _, cleanup := range slices.Backward(r.cleanups) {
		cleanup()
	}
	r.err, r.cleanups = nil, nil
}

// size divides a count by -shrink, but not to less than 20.
func (r *runner) size(n int) int { return max(n/r.shrink, min(n, 20)) }

// folder makes a folder that is removed when the case ends.
func (r *runner) folder() string {
	dir, err := os.MkdirTemp(r.root, "")
	r.check(err)
	if err != nil {
		return filepath.Join(r.root, "unmade")
	}
	r.cleanups = append(r.cleanups, func() { _ = os.RemoveAll(dir) })
	return dir
}

func (r *runner) write(path string, data []byte) string {
	r.check(os.MkdirAll(filepath.Dir(path), 0o755))
	r.check(os.WriteFile(path, data, 0o644))
	return path
}

// command runs in an empty home with empty caches, so that no run gains from another.
func (r *runner) command(argv []string) (*exec.Cmd, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(r.ctx, runTimeout)
	command, home := exec.CommandContext(ctx, argv[0], argv[1:]...), r.folder()
	command.Dir, command.WaitDelay = home, time.Second
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "LANG=C.UTF-8", "MCPVIEW_KEYRING=off",
	}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "TMPDIR", "TMP"} {
		command.Env = append(command.Env, name+"="+home)
	}
	return command, cancel
}
