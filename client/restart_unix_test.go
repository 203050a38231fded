//go:build unix

package client_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
)

func writeIn(t *testing.T, target client.Target, name, text string) {
	t.Helper()
	wantEqual(t, os.WriteFile(filepath.Join(target.Dir, name), []byte(text), 0o600), nil)
}

func readIn(target client.Target, name string) string {
	text, _ := os.ReadFile(filepath.Join(target.Dir, name))
	return string(text)
}

func TestRestartsNeverRunTwoCopies(t *testing.T) {
	t.Parallel()
	const script = `[ -s pid ] && kill -0 $(cat pid) && echo two >>faults
		echo $$ >pid; echo run >>runs; "$@"; sleep 0.05`
	target := wrapped(t, mcptest.Stdio, script)
	conn := dial(t, target, client.Options{})
	for range 3 {
		wantListing(t, conn)
		for range 10 {
			conn.Restart()
		}
	}
	wantListing(t, conn)
	wantEqual(t, conn.Status().Restarts, 30)
	wantEqual(t, conn.Close(), nil)
	wantEqual(t, readIn(target, "faults"), "")
	wantEqual(t, strings.Count(readIn(target, "runs"), "run") >= 4, true)
}

func TestACommandThatARestartBreaksWaitsForTheNext(t *testing.T) {
	t.Parallel()
	target := wrapped(t, mcptest.Stdio, `if [ -s fault ]; then cat fault >&2; exit 1; fi; exec "$@"`)
	conn := dial(t, target, client.Options{})
	wantListing(t, conn)

	writeIn(t, target, "fault", "SyntaxError: no")
	conn.Restart()
	wantError(t, conn.Ready(t.Context()), nil, "SyntaxError: no")
	wantEqual(t, conn.Status().State, client.Failed)

	writeIn(t, target, "fault", "")
	conn.Restart()
	wantListing(t, conn)
}

func TestRestartGivesUpAStartThatHangs(t *testing.T) {
	t.Parallel()
	target := wrapped(t, mcptest.Stdio, `if [ -e mended ]; then exec "$@"; fi; echo yes >hangs; cat >/dev/null`)
	conn := dial(t, target, client.Options{})
	mcptest.Eventually(t, "the first start", func() bool { return readIn(target, "hangs") != "" })
	writeIn(t, target, "mended", "")
	conn.Restart()
	wantListing(t, conn)
}

func TestRestartReconnectsOnEveryTransport(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		conn := server.Connect(client.Options{})
		wantListing(t, conn)
		handshakes := func() int { return server.Count("initialize") + server.Count("server/discover") }
		before := handshakes()
		conn.Restart()
		wantListing(t, conn)
		wantEqual(t, handshakes() > before, true)
	})
}

func TestASyntaxErrorKeepsItsPlace(t *testing.T) {
	t.Parallel()
	const script = `printf '%s\n' noise main.js:7 'let = =' '      ^' 'SyntaxError: no' >&2; seq -f '  at %g' 30 >&2`
	err := dial(t, client.Target{Command: []string{"sh", "-c", script}}, client.Options{}).Ready(t.Context())
	wantError(t, err, nil, "printed:\n  main.js:7\n  let = =\n", "^\n  SyntaxError: no\n  …\n")
}
