package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

// asProgram makes the test binary be mcpview, so that the race detector covers the real program.
const asProgram = "MCPVIEW_TEST_AS_PROGRAM"

// patience bounds every wait. Only a failing test reaches it.
const patience = 60 * time.Second

// program is the path that runs mcpview in a world's environment.
var program string

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	var err error
	program, err = os.Executable()
	if err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// world is one test's private home and, inside it, its current folder.
type world struct {
	t         *testing.T
	home, dir string
	// configDir is what os.UserConfigDir gives the program.
	configDir string
	// env is the program's whole environment. Tests may append to it.
	env []string
	// timeLimit is how long a command may run.
	timeLimit time.Duration
}

func newWorld(t *testing.T) *world {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	w := &world{t: t, home: home, dir: filepath.Join(home, "project"), configDir: filepath.Join(home, ".config")}
	w.timeLimit = 2 * patience
	if runtime.GOOS == "darwin" {
		w.configDir = filepath.Join(home, "Library", "Application Support")
	}
	w.must(errors.Join(err, os.Mkdir(w.dir, 0o755)))
	w.env = []string{
		asProgram + "=1", "HOME=" + home, "USERPROFILE=" + home, "APPDATA=" + w.configDir, "LANG=C.UTF-8",
		"MCPVIEW_KEYRING=off",
		"GORACE=atexit_sleep_ms=0 halt_on_error=1",
	}
	for _, name := range []string{"PATH", "SYSTEMROOT", "TMPDIR", "TMP", "GOCOVERDIR"} {
		if value, ok := os.LookupEnv(name); ok {
			w.env = append(w.env, name+"="+value)
		}
	}
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// path resolves a name against the current folder.
func (w *world) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.dir, name)
}

// uri is what the embedded server calls a file.
func (w *world) uri(name string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(w.path(name)), "/")}).String()
}

// write makes a file and its folders, and returns its path.
func (w *world) write(name, text string) string {
	w.t.Helper()
	path := w.path(name)
	w.must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.must(os.WriteFile(path, []byte(text), 0o644))
	return path
}

// configure writes mcpview's config.toml.
func (w *world) configure(text string) {
	w.t.Helper()
	w.write(filepath.Join(w.configDir, "mcpview", "config.toml"), text)
}

// command is mcpview, not yet started. It is killed if it runs for too long.
func (w *world) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(w.t.Context()), w.timeLimit)
	w.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.WaitDelay = w.dir, slices.Clone(w.env), 5*time.Second
	return command
}

// outcome is what a finished run of mcpview left.
type outcome struct {
	t              *testing.T
	args           []string
	stdout, stderr string
	code           int
}

// run runs mcpview to its end, with pipes for its output.
func (w *world) run(args ...string) outcome {
	w.t.Helper()
	return w.runWithInput("", args...)
}

func (w *world) runWithInput(input string, args ...string) outcome {
	w.t.Helper()
	var stdout, stderr bytes.Buffer
	command := w.command(args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		w.t.Fatal(err)
	}
	return outcome{w.t, args, stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// exits ends the test unless the exit code is this one.
func (o outcome) exits(code int) outcome {
	o.t.Helper()
	if o.code != code {
		o.t.Fatalf(
			"mcpview %q: exit code %d, want %d\nstdout: %.2000s\nstderr: %s", o.args, o.code, code, o.stdout, o.stderr,
		)
	}
	return o
}

// prints checks the whole of standard output.
func (o outcome) prints(want string) outcome {
	o.t.Helper()
	if o.stdout != want {
		o.t.Errorf("mcpview %q printed\n%.2000q, want\n%.2000q\nstderr: %s", o.args, o.stdout, want, o.stderr)
	}
	return o
}

// shows checks that standard output has each text.
func (o outcome) shows(texts ...string) outcome {
	o.t.Helper()
	return o.has("stdout", o.stdout, texts)
}

// says checks that standard error has each text.
func (o outcome) says(texts ...string) outcome {
	o.t.Helper()
	return o.has("stderr", o.stderr, texts)
}

func (o outcome) has(stream, output string, texts []string) outcome {
	o.t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			o.t.Errorf("mcpview %q: no %q in %s:\n%.4000s", o.args, text, stream, output)
		}
	}
	return o
}

// hides checks that neither stream has any of the texts.
func (o outcome) hides(texts ...string) outcome {
	o.t.Helper()
	for _, text := range texts {
		if strings.Contains(o.stdout+o.stderr, text) {
			o.t.Errorf("mcpview %q shows %q:\n%.4000s%s", o.args, text, o.stdout, o.stderr)
		}
	}
	return o
}

// lines are those of standard output.
func (o outcome) lines() []string {
	return strings.FieldsFunc(o.stdout, func(r rune) bool { return r == '\n' })
}

// jsonLines decodes standard output.
func jsonLines[T any](o outcome) []T {
	o.t.Helper()
	values := make([]T, len(o.lines()))
	for i, line := range o.lines() {
		if err := json.Unmarshal([]byte(line), &values[i]); err != nil {
			o.t.Fatalf("mcpview %q printed %.2000s: %v", o.args, line, err)
		}
	}
	return values
}

// running is mcpview in the background, with pipes for its output.
type running struct {
	t       *testing.T
	command *exec.Cmd
	pipe    *os.File
	stdout  *bufio.Reader
	stderr  bytes.Buffer
}

// start runs mcpview until stop, wait or the end of the test.
func (w *world) start(args ...string) *running {
	w.t.Helper()
	reader, writer, err := os.Pipe()
	w.must(err)
	defer writer.Close()
	r := &running{t: w.t, command: w.command(args...), pipe: reader, stdout: bufio.NewReader(reader)}
	r.command.Stdout, r.command.Stderr = writer, &r.stderr
	w.must(r.command.Start())
	w.t.Cleanup(func() {
		_ = reader.Close()
		r.stop(os.Interrupt)
	})
	return r
}

// line waits for the next line of standard output that has all the texts.
func (r *running) line(texts ...string) {
	r.t.Helper()
	_ = r.pipe.SetReadDeadline(time.Now().Add(patience))
	for passed := ""; ; {
		line, err := r.stdout.ReadString('\n')
		if err != nil {
			r.t.Fatalf("no line with %q: %v\nstdout: %s\nstderr: %s", texts, err, passed, r.stop(os.Kill).stderr)
		}
		if !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(line, text) }) {
			return
		}
		passed += line
	}
}

// stop sends a signal, or kills where there are none, and waits.
func (r *running) stop(signal os.Signal) outcome {
	if r.command.Process.Signal(signal) != nil {
		_ = r.command.Process.Kill()
	}
	return r.wait()
}

// wait gives the exit code and standard error.
func (r *running) wait() outcome {
	_ = r.command.Wait()
	return outcome{t: r.t, args: r.command.Args[1:], stderr: r.stderr.String(), code: r.command.ProcessState.ExitCode()}
}

// screen is mcpview in a terminal. Its waits end the test when they fail.
type screen struct {
	*terminal.Terminal
	w *world
}

// open starts mcpview in a terminal of 120x36.
func (w *world) open(args ...string) screen {
	w.t.Helper()
	return w.openCommand(w.command(args...), terminal.Options{})
}

// openCommand is open for another terminal, or for a command with a stream redirected.
func (w *world) openCommand(command *exec.Cmd, options terminal.Options) screen {
	w.t.Helper()
	if !terminal.Supported {
		w.t.Skip("this system has no pseudo-terminals")
	}
	options.Timeout = patience
	started, err := terminal.Start(command, options)
	w.must(err)
	w.t.Cleanup(func() {
		started.Close()
		if raceExit := 66; command.ProcessState.ExitCode() == raceExit {
			w.t.Errorf("the race detector stopped the program:\n%s", started.Screen())
		}
	})
	return screen{started, w}
}

// wait waits for each text in turn.
func (s screen) wait(texts ...string) screen {
	s.w.t.Helper()
	for _, text := range texts {
		s.w.must(s.Wait(text))
	}
	return s
}

func (s screen) waitGone(text string) screen {
	s.w.t.Helper()
	s.w.must(s.WaitGone(text))
	return s
}

// exits waits for the program to end with this code.
func (s screen) exits(code int) screen {
	s.w.t.Helper()
	got, err := s.ExitCode()
	s.w.must(err)
	if got != code {
		s.w.t.Fatalf("exit code %d, want %d:\n%s", got, code, s.Screen())
	}
	return s
}

// eventually waits for something that gives no sign, such as the end of another process.
func (w *world) eventually(what string, holds func() bool) {
	w.t.Helper()
	mcptest.Eventually(w.t, what, holds)
}
