package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// The test's program prints its arguments when a batch file starts it.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "print" {
		fmt.Printf("%q", os.Args[2:])
		return
	}
	os.Exit(m.Run())
}

func TestArgumentsPassThroughABatchFile(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "run.cmd"), []byte(`@"`+self+`" print %*`+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	// % is left out: Wine expands it again inside the script, which Windows does not.
	for _, arg := range []string{"", "https://h/?a=1&b=2", "a|b>c^d(e)", "!OS!", `C:\my files\`} {
		cmd, err := Command(t.Context(), []string{`.\run`, arg, "last"}, dir)
		if err != nil {
			t.Fatal(err)
		}
		got, err := cmd.Output()
		if want := fmt.Sprintf("%q", []string{arg, "last"}); string(got) != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}
