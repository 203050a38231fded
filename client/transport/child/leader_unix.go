//go:build unix

package child

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// When the leader of a session with a terminal exits, the system sends SIGHUP
// to the rest. If the command were the leader, a wrapper that exits first would
// so kill a server that is still saving. The leader is therefore a copy of this
// program, which starts the command and stays until all is over.

// leaderName, as the program's name, makes it a session leader. The arguments are the command's path and its words.
const leaderName = "mcpview-session-leader"

// The leader's descriptors after the standard three, which are the command's.
const (
	terminalFD = 3 + iota
	// reportFD gets two lines: the command's process id or why it did not start, and then how it ended.
	reportFD
	// parentFD reaches its end when the leader's parent has gone.
	parentFD
)

// The check is here, not in main, so that it holds in every program that can start a command. This package must not
// import regexp: it would then be initialised after the highlighter, which delays each command's start by 10 ms.
func init() {
	if len(os.Args) > 2 && os.Args[0] == leaderName {
		runLeader(&exec.Cmd{Path: os.Args[1], Args: os.Args[2:]})
		syscall.Exit(0)
	}
}

// startUnderLeader starts cmd with terminal as its controlling one. It closes the terminal if it fails.
func (p *Process) startUnderLeader(cmd *exec.Cmd, terminal *terminal) (wait func() string, err error) {
	report, theirReport, reportErr := os.Pipe()
	theirParentPipe, parentPipe, parentErr := os.Pipe()
	self, selfErr := executable()
	leader := &exec.Cmd{
		Path: self, Args: append([]string{leaderName, cmd.Path}, cmd.Args...), Env: cmd.Env, Dir: cmd.Dir,
		Stdin: cmd.Stdin, Stdout: cmd.Stdout, Stderr: cmd.Stderr,
		ExtraFiles:  []*os.File{terminal.device, theirReport, theirParentPipe},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: terminalFD},
	}
	err = errors.Join(reportErr, parentErr, selfErr, checkFolder(cmd.Dir))
	if err == nil {
		err = leader.Start()
	}
	closeAll(theirReport, theirParentPipe)
	terminal.endLeader = func() {
		if leader.Process != nil {
			_ = leader.Process.Kill()
			go func() { _ = leader.Wait() }()
		}
		closeAll(report, parentPipe)
	}
	if err != nil {
		terminal.close()
		return nil, err
	}

	lines := bufio.NewReader(report)
	nextLine := func() string {
		line, err := lines.ReadString('\n')
		if err != nil {
			return "its session was ended"
		}
		return strings.TrimSuffix(line, "\n")
	}
	first := nextLine()
	pid, err := strconv.Atoi(first)
	if err != nil {
		terminal.close()
		return nil, errors.New(first)
	}
	p.tree, p.terminal = &processTree{group: pid}, terminal
	return nextLine, nil
}

// checkFolder keeps a missing folder from being reported as a missing leader.
func checkFolder(dir string) error {
	if dir == "" {
		return nil
	}
	_, err := os.Stat(dir)
	return err
}

// runLeader is all that the leader does.
func runLeader(cmd *exec.Cmd) {
	// Caught rather than ignored, which the command would inherit.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	for _, fd := range []int{terminalFD, reportFD, parentFD} {
		syscall.CloseOnExec(fd)
	}
	report := os.NewFile(reportFD, "report")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Foreground: true, Ctty: terminalFD}
	if err := cmd.Start(); err != nil {
		fmt.Fprintln(report, err)
		return
	}
	closeAll(os.Stdin, os.Stdout, os.Stderr)
	members := processTree{group: cmd.Process.Pid}
	fmt.Fprintln(report, members.group)
	go func() {
		_ = cmd.Wait() // the state has the outcome
		fmt.Fprintln(report, cmd.ProcessState)
	}()

	// The parent kills the leader when it is done, so the rest runs only if the parent was killed itself.
	_, _ = io.Copy(io.Discard, os.NewFile(parentFD, "parent"))
	for _, next := range []func(){members.terminate, members.kill} {
		for deadline := time.Now().Add(exitTimeout); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
			if !members.running() {
				return
			}
		}
		next()
	}
}
