//go:build unix

package atomicfile

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const writeTo = "ATOMICFILE_TEST_WRITE_TO"

func version(n int) []byte { return bytes.Repeat([]byte{byte('a' + n%26)}, 1<<20) }

// With writeTo set, the test binary saves one version after another until that fails.
func TestMain(m *testing.M) {
	for path, n := os.Getenv(writeTo), 1; path != ""; n++ {
		fmt.Println("saving")
		if err := Write(path, version(n), 0o600); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
	}
	os.Exit(m.Run())
}

func saver(t *testing.T, setUp string) (command *exec.Cmd, path string) {
	path = filepath.Join(t.TempDir(), "file")
	if err := Write(path, version(0), 0o600); err != nil {
		t.Fatal(err)
	}
	command = exec.Command("sh", "-c", setUp+`; exec "$0"`, os.Args[0])
	command.Env = append(os.Environ(), writeTo+"="+path)
	return command, path
}

func TestRunningOutOfRoomLeavesTheOldFile(t *testing.T) {
	command, path := saver(t, "ulimit -f 16")
	if out, err := command.Output(); err == nil || !bytes.Contains(out, []byte("too large")) {
		t.Fatalf("%v: %s", err, out)
	}
	got, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); !bytes.Equal(got, version(0)) || len(entries) != 1 {
		t.Errorf("the file has %d bytes, and its folder holds %v", len(got), entries)
	}
}

func TestAKillLeavesOneWholeVersion(t *testing.T) {
	for saves := 1; saves <= 8; saves++ {
		command, path := saver(t, ":")
		out, _ := command.StdoutPipe()
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewScanner(out)
		for range saves {
			lines.Scan()
		}
		_ = command.Process.Kill()
		_ = command.Wait()
		if got, _ := os.ReadFile(path); len(got) == 0 || !bytes.Equal(got, version(int(got[0]-'a'))) {
			t.Fatalf("killed in save %d, the file has %d bytes", saves, len(got))
		}
	}
}
