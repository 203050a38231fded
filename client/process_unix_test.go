//go:build unix

package client_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
)

// wrapped runs a shell script, in which "$@" is the server.
func wrapped(t *testing.T, way mcptest.Way, script string) client.Target {
	target := mcptest.New(t, way).Target()
	target.Command, target.Dir = append([]string{"sh", "-c", script, "sh"}, target.Command...), t.TempDir()
	return target
}

func TestADeadServersLastWordsAreShownAndItIsNotStartedAgain(t *testing.T) {
	t.Parallel()
	target := wrapped(
		t, mcptest.Stdio,
		`echo run >>runs; sleep 30 & seq 500 >&2; printf "$GREETING, $API_KEY is wrong" >&2; exit 3`,
	)
	target.Env = []string{"GREETING=sorry there", "API_KEY=open-sesame"}
	conn := dial(t, target, client.Options{})
	err := conn.Ready(t.Context())
	wantError(t, err, nil, "exit status 3", "\n  500\n  sorry there, [hidden] is wrong")
	wantEqual(t, strings.Count(err.Error(), "\n"), 10)
	wantEqual(t, conn.Status().State, client.Failed)
	wantEqual(t, string(ok(os.ReadFile(filepath.Join(target.Dir, "runs")))(t)), "run\n")
}

func TestSlowStartIsWaitedFor(t *testing.T) {
	t.Parallel()
	conn := dial(
		t, wrapped(t, mcptest.ModernStdio, `head -c 3000000 /dev/zero >&2; sleep 1; exec "$@"`), client.Options{},
	)
	wantListing(t, conn)
	wantEqual(t, conn.Status().Protocol, resource.ModernProtocol)
}

func TestSilentProcessTimesOut(t *testing.T) {
	t.Parallel()
	conn := dial(
		t, wrapped(t, mcptest.Stdio, `echo listening on a port; sleep 30`), client.Options{Timeout: time.Second},
	)
	wantError(t, conn.Ready(t.Context()), resource.ErrTimeout, "in 1s", "listening on a port")
}

// isRunning is false for a zombie, which only an absent parent keeps.
func isRunning(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

func TestDescendantsEndWithTheConnection(t *testing.T) {
	t.Parallel()
	scripts := []string{
		`sleep 30 & echo $! >pid; exec "$@"`,
		`trap '' TERM; sleep 30 & echo $! >pid; "$@"; sleep 30`,
	}
	if _, err := exec.LookPath("setsid"); err == nil && runtime.GOOS == "linux" {
		scripts = append(
			scripts, `setsid sh -c 'echo $$ >pid; exec sleep 30' & until [ -s pid ]; do sleep 0.01; done; exec "$@"`,
		)
	}
	for _, script := range scripts {
		target := wrapped(t, mcptest.Stdio, script)
		conn := dial(t, target, client.Options{})
		wantListing(t, conn)
		pid := ok(strconv.Atoi(strings.TrimSpace(string(ok(os.ReadFile(filepath.Join(target.Dir, "pid")))(t)))))(t)
		wantEqual(t, isRunning(pid), true)
		wantEqual(t, conn.Close(), nil)
		mcptest.Eventually(t, "the end of: "+script, func() bool { return !isRunning(pid) })
	}
}

func TestProcessThatHasNotReadItsInputIsNotProbed(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("this system does not tell what is left in a pipe")
	}
	server := mcptest.New(t, mcptest.Way{Transport: transport.Stdio, Protocol: "2025-06-18"})
	target := server.Target()
	target.Command = append([]string{"sh", "-c", `sleep 2; exec "$@"`, "sh"}, target.Command...)
	wantListing(t, dial(t, target, client.Options{}))
	wantEqual(t, server.Count("server/discover"), 0)
}

func TestCrashReportKeepsTheLineThatNamesTheError(t *testing.T) {
	t.Parallel()
	const script = `echo starting; echo "TypeError: no $((6*7))" >&2; seq -f '    at error: %g' 30 >&2; exit 1`
	err := dial(t, client.Target{Command: []string{"sh", "-c", script}}, client.Options{}).Ready(t.Context())
	wantError(t, err, nil, "TypeError: no 42\n  …\n", "at error: 30")
}

func TestFailedReadShowsWhatTheServerPrintedMeanwhile(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.Stdio)
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		r.Write("KeyError: 'title'\n")
		return nil, errors.New("Internal error")
	})
	_, err := server.Connect(client.Options{}).Read(t.Context(), hello)
	wantError(t, err, nil, "Internal error", "KeyError: 'title'")
}
