//go:build unix

package main

import (
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// asksForPassword is a script that asks as ssh does, until the answer is right, and then serves.
const asksForPassword = `while :; do
	stty -echo </dev/tty || exit; printf "password: " >/dev/tty; read word </dev/tty || exit
	stty echo </dev/tty; echo >/dev/tty
	[ "$word" = "open sesame" ] && exec "$@"
	echo "Sorry, try again." >/dev/tty
done`

func TestACommandsQuestionIsAnsweredDespitePipesAndTheTimeout(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, args := scriptedServer(t, asksForPassword)
	script := `true | "$0" cat a://one --timeout 2s --log log "$@" 2>&1 | cat; echo; read next; echo "shell got $next."`
	s := w.openInShell("-c", script, args...).wait("sh asks", "password:").enter("wrong").wait("try again")
	s.waitGone("•").wait("password:")
	time.Sleep(2500 * time.Millisecond) // the user is slower than the timeout
	s.Type("open sesame")
	s.wait(strings.Repeat("•", len("open sesame"))).press("enter").wait("the content")
	s.enter("this").wait("shell got this.")
	if all := s.Screen() + w.fileText("log"); strings.Contains(all, "sesame") {
		t.Errorf("the password shows in %s", all)
	}
}

func TestQuestionsOfOtherShapes(t *testing.T) {
	t.Parallel()
	for name, ask := range map[string]string{
		"with echo":         `printf '\033[1mSure?\033[m ' >/dev/tty`,
		"on a closed line":  `echo "Sure?" >/dev/tty`,
		"on standard error": `printf "Sure? " >&2`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name != "with echo" && runtime.GOOS != "linux" {
				t.Skip("only Linux tells that a terminal is being read")
			}
			_, args := scriptedServer(t, ask+`; read word </dev/tty; [ "$word" = indeed ] && exec "$@"`)
			s := newWorld(t).open(append([]string{"cat", "a://one"}, args...)...).wait("sh asks", "Sure?")
			s.enter("indeed").wait("the content").exits(0)
			if strings.Contains(s.Screen(), "indeed") {
				t.Errorf("the echo is shown as the command's text:\n%s", s.Screen())
			}
		})
	}
}

func TestTextOnACommandsTerminalIsShownAndNotObeyed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, args := scriptedServer(t, `printf '\033]0;mine\007Touch the key\n' >/dev/tty
		until [ -e go ]; do sleep 0.02; done; exec "$@"`)
	s := w.open(append([]string{"cat", "a://one"}, args...)...).wait("mcpview: sh: Touch the key")
	w.write("go", "")
	s.wait("the content").exits(0)
	if s.Title() == "mine" {
		t.Error("the command set the title")
	}
}

func TestACommandsQuestionCanBeRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, args := scriptedServer(t, asksForPassword)
	args = append([]string{"ls"}, args...)
	w.open(args...).wait("password:").press("esc").wait("got none").exits(1)
	w.open(args...).wait("password:").press("ctrl+c").exits(130).wantRestored()
}

func TestAHalfTypedPasswordNeverReachesTheShell(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	_, args := scriptedServer(t, `printf "password: " >/dev/tty; until [ -e go ]; do sleep 0.02; done`)
	s := w.openInShell("-c", `"$0" ls "$@"; echo back; read next; echo "shell got $next."`, args...).wait("password:")
	s.Type("open")
	s.wait("> open")
	w.write("go", "")
	s.wait("no longer asks").enter(" sesame").wait("back").enter("this").wait("shell got this.")
}

func TestACommandThatAsksFailsWithoutATerminal(t *testing.T) {
	t.Parallel()
	_, args := scriptedServer(t, asksForPassword)
	command := newWorld(t).command(append([]string{"ls"}, args...)...)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if said, _ := command.CombinedOutput(); !strings.Contains(string(said), "ended (exit status") {
		t.Errorf("it said %s", said)
	}
}

func TestTheBrowserAsksAtTheStartAndAtEachReconnection(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	server, args := scriptedServer(t, asksForPassword)
	s := w.open(args...).wait("password:").enter("open sesame").wait("the content").waitGone("password:")
	reads := server.Count("resources/read")
	server.Kill()
	s.wait("password:").enter("open sesame").waitGone("password:")
	w.eventually("the new server is read", func() bool { return server.Count("resources/read") > reads })
	server.Put("a://one", "the next content")
	s.wait("the next content")
	server.Kill()
	s.wait("password:").press("esc").waitGone("password:").press("s").wait("got none")
	s.press("ctrl+c").exits(0)
}

func TestAServerAddedInTheBrowserCanAsk(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "some text")
	_, args := scriptedServer(t, "")
	line := "sh " + w.write("../ask", asksForPassword) + " " + strings.Join(args[5:], " ")
	s := w.open().wait("some text").press("s", "a").wait("URL, folder or command").enter(line)
	s.wait("password:").enter("open sesame").wait("Save in config.toml").press("esc").wait("2 resources")
}

func TestAServerInAnInteractiveShell(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"sh", "bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			w := newWorld(t)
			w.write("../.zshrc", "")
			_, args := scriptedServer(t, `"$@"; sleep 0.3; echo saved >state`)
			args[1], args[2] = shell, "-ic"
			w.open(args...).wait("the content").press("q").exits(0)
			w.wantFileText("state", "saved\n")
		})
	}
}

func TestACommandThatCannotStartInATerminalSaysWhy(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("plain", "")
	w.open("ls", "--", "./plain").wait("permission denied").exits(1)
	w.open("ls", "--", "sh", "-c", "exit 3").wait("exit status 3").exits(1)
}
