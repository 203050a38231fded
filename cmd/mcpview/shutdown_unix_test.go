//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

// scriptedServer is the end of a command line: a shell script in which "$@" is a server that lists a://one.
func scriptedServer(t *testing.T, script string) (*mcptest.Server, []string) {
	server := mcptest.New(t, mcptest.Stdio)
	server.Put("a://one", "the content")
	return server, append([]string{"--", "sh", "-c", script, "sh"}, server.Target().Command...)
}

// fileText is empty for a file that does not exist.
func (w *world) fileText(name string) string {
	text, _ := os.ReadFile(w.path(name))
	return string(text)
}

func (w *world) wantFileText(name, want string) {
	w.t.Helper()
	if got := w.fileText(name); got != want {
		w.t.Errorf("%s has %q, want %q", name, got, want)
	}
}

func TestAServerGetsTimeToSave(t *testing.T) {
	t.Parallel()
	const save = "sleep 1; echo saved >state"
	const onTerm = `trap "` + save + `; exit" TERM; sleep 60 & wait`
	for name, script := range map[string]string{
		"at the end of input":             `"$@"; ` + save,
		"at SIGTERM":                      `"$@"; ` + onTerm,
		"after its wrapper has exited":    `"$@"; (` + save + `) &`,
		"after SIGTERM ended its wrapper": `"$@"; (` + onTerm + `); true`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			_, args := scriptedServer(t, script)
			args = append([]string{"ls"}, args...)
			w.run(args...).exits(0).says("waiting for sh to exit")
			w.wantFileText("state", "saved\n")

			w.must(os.Remove(w.path("state")))
			w.open(args...).exits(0)
			w.wantFileText("state", "saved\n")
		})
	}
}

func TestASignalLeavesAServerAllItsTime(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, args := scriptedServer(t, `trap "" TERM; "$@"; sleep 3.1; echo saved >state`)
	watch := w.start(append([]string{"watch"}, args...)...)
	watch.line("watching")
	watch.stop(os.Interrupt).exits(0)
	w.wantFileText("state", "saved\n")
}

func TestTheOutputEndsBeforeTheServerDoes(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, args := scriptedServer(t, `trap "" TERM; "$@"; until [ -e go ]; do sleep 0.02; done; echo saved >state`)
	ls := w.start(append([]string{"ls"}, args...)...)
	_, err := io.ReadAll(ls.stdout)
	w.must(err)
	w.write("go", "")
	ls.wait().exits(0)
	w.wantFileText("state", "saved\n")
}

func TestASecondCtrlCKillsTheServer(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, args := scriptedServer(t, `trap "echo asked >state" TERM; "$@"; while :; do sleep 60 & wait; done`)
	s := w.open(args...).wait("the content").press("ctrl+c").wait("waiting for sh to exit")
	if s.AltScreen() {
		t.Error("the wait began before the terminal was restored")
	}
	s.press("ctrl+c").exits(130)
}

func TestAServerIsNotStartedAgainUntilItHasSaved(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, args := scriptedServer(t, `echo start >>runs; "$@"; sleep 1; echo saved >>runs`)
	w.configure("[servers.notes]\ncommand = 'sh'\nargs = ['" + strings.Join(args[2:], "', '") + "']\n")
	s := w.open("notes").wait("the content").press("s").wait("notes").press("x").wait("Disconnected").press("enter")
	w.eventually("the second start", func() bool { return strings.Count(w.fileText("runs"), "start") == 2 })
	w.wantFileText("runs", "start\nsaved\nstart\n")
	s.press("ctrl+c").exits(0)
}

func TestAKilledProgramsServerStillSavesAndEnds(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, args := scriptedServer(t, `"$@"; trap "echo saved >state; exit" TERM; sleep 60 & wait`)
	w.must(w.open(args...).wait("the content").Process().Kill())
	w.eventually("the server has saved", func() bool { return w.fileText("state") == "saved\n" })
}

func TestAWatchEndsWithItsReader(t *testing.T) {
	t.Parallel()
	watch := newWorld(t).start("watch")
	watch.line("watching")
	_ = watch.pipe.Close()
	watch.wait().exits(128 + int(syscall.SIGPIPE)).hides("mcpview:")
}

// openInShell runs a script in a terminal, in which "$0" is mcpview and "$@" are args.
func (w *world) openInShell(options, script string, args ...string) screen {
	command := w.command()
	command.Args = append([]string{"sh", options, script, command.Path}, args...)
	command.Path = "/bin/sh"
	return w.openCommand(command, terminal.Options{})
}

func (s screen) wantRestored() {
	s.w.t.Helper()
	if s.AltScreen() || s.CursorHidden() {
		s.w.t.Error("the terminal was not restored")
	}
}

func TestAClosedTerminalEndsTheProgramWithoutSIGHUP(t *testing.T) {
	t.Parallel()
	for command, sign := range map[string]string{"": "a.txt", "watch": "watching", ">../out": "a.txt"} {
		w := newWorld(t)
		w.write("a.txt", "text")
		w.openInShell("-c", `trap "" HUP; "$0" `+command+`; echo ended >../state`).wait(sign).Disconnect()
		w.eventually("the end of mcpview "+command, func() bool { return w.fileText("../state") != "" })
	}
}

func TestSIGQUITRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "some text")
	s := w.open().wait("some text")
	w.must(s.Process().Signal(syscall.SIGQUIT))
	s.exits(128 + int(syscall.SIGQUIT)).wantRestored()
}

func TestSIGTSTPRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "some text")
	script := `sh -c 'echo $$ >../pid; exec "$0"' "$0"; for i in 1 2; do echo "stopped $i"; read line; fg; done`
	s := w.openInShell("-mc", script)
	for _, stopped := range []string{"stopped 1", "stopped 2"} {
		s.wait("some text")
		w.must(exec.Command("sh", "-c", "kill -TSTP "+w.fileText("../pid")).Run())
		s.wait(stopped).wantRestored()
		s.press("enter")
	}
	s.wait("some text").press("q").exits(0)
}

func TestCtrlZWithoutAShellIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "the first")
	w.write("b.txt", "the second")
	w.open().wait("the first").press("ctrl+z").wait("no shell").press("j").wait("the second")
}

func TestSignalsWhileTheEditorIsOpen(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "some text")
	w.env = append(w.env, `VISUAL=sh -c 'printf %s "$0" >../copy; echo editing; exec sleep 60'`)
	s := w.open().wait("some text").press("e").wait("editing").press("ctrl+c").wait("running sh", "some text")

	s.press("e").waitGone("some text")
	w.must(s.Process().Signal(syscall.SIGTERM))
	s.exits(128 + int(syscall.SIGTERM)).wantRestored()
	if _, err := os.Stat(w.fileText("../copy")); err == nil {
		t.Error("the private copy is left")
	}
}

func TestAFullDiskIsReportedOnce(t *testing.T) {
	t.Parallel()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	defer full.Close()
	w := newWorld(t)
	w.write("a.txt", "some text")
	wantOnce := func(args []string, code int, said string) {
		t.Helper()
		if code != 1 || strings.Count(said, "no space left") != 1 {
			t.Errorf("%q: exit code %d after %q", args, code, said)
		}
	}
	for _, args := range [][]string{
		{"--help"}, {"ls", "--help"}, {"help", "ls"}, {"--version"}, {"completion"}, {"completion", "bash"}, {"man"},
		{"themes"}, {"ls", "--json"}, {"ls", "--tree"}, {"stat", w.uri("a.txt")}, {"grep", "text"},
		{"grep", "-l", "text"}, {"pack"}, {"check"}, {"watch"},
	} {
		var stderr strings.Builder
		command := w.command(args...)
		command.Stdout, command.Stderr = full, &stderr
		_ = command.Run()
		wantOnce(args, command.ProcessState.ExitCode(), stderr.String())
	}
	for _, args := range [][]string{{"ls", "--log", "/dev/full"}, {"serve", "--log", "/dev/full"}} {
		ran := w.runWithInput(`{"jsonrpc":"2.0","id":1,"method":"ping"}`+"\n", args...)
		wantOnce(args, ran.code, ran.stderr)
	}
	s := w.open("--log", "/dev/full").wait("--log is incomplete").press("ctrl+c").exits(1)
	wantOnce(nil, 1, s.Screen())
}
