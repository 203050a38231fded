package child

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// The test's program plays a wrapper that exits at the end of its input, and a server that then saves slowly.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "wrapper":
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = exec.Command(os.Args[0], "server").Start()
	case "server":
		time.Sleep(300 * time.Millisecond)
		_ = os.WriteFile("state", []byte("saved"), 0o600)
	default:
		os.Exit(m.Run())
	}
}

func TestStopWaitsForAServerThatOutlivesItsWrapper(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, withTerminal := range []bool{false, true} {
		dir := t.TempDir()
		process, err := Start(Options{
			Command: []string{self, "wrapper"}, Env: []string{"GORACE=atexit_sleep_ms=0"}, Dir: dir,
			Terminal: withTerminal,
		})
		if err != nil {
			t.Fatal(err)
		}
		process.Close()
		if state, err := os.ReadFile(filepath.Join(dir, "state")); string(state) != "saved" {
			t.Errorf("with a terminal %v: the state is %q (%v)", withTerminal, state, err)
		}
	}
}
