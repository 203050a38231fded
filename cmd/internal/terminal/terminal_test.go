//go:build unix

package terminal

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func shell(t *testing.T, script string) *Terminal {
	t.Helper()
	term, err := Start(exec.Command("sh", "-c", script), Options{Width: 60, Height: 10})
	must(t, err)
	t.Cleanup(term.Close)
	return term
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestScreenStylesTitleAndClipboard(t *testing.T) {
	term := shell(t, `printf '\033]2;named\007\033]52;c;Y29waWVk\007\n界 \033[31mred\033[m'; exit 3`)
	if code, err := term.ExitCode(); code != 3 || err != nil {
		t.Fatalf("exit = %d, %v", code, err)
	}
	x, y, _ := term.Find("red")
	if x != 3 || y != 1 || term.Style(x, y).Fg == nil || term.Style(0, y).Fg != nil {
		t.Errorf("red is at %d,%d in %q", x, y, term.Styled())
	}
	if term.Title() != "named" || term.Clipboard() != "copied" {
		t.Errorf("title %q, clipboard %q", term.Title(), term.Clipboard())
	}
	if err := term.Wait("never"); err == nil || !strings.Contains(err.Error(), "the program ended") {
		t.Errorf("waiting on an ended program: %v", err)
	}
}

func TestKeysAndMouseReachTheProgram(t *testing.T) {
	term := shell(t, `stty raw -echo; printf '\033[?1000h\033[?1006hready '; cat -v`)
	must(t, term.Wait("ready"))
	term.Press("G", "+", "space", "ctrl+d", "up", "shift+tab")
	term.Click(4, 2)
	term.Wheel(0, 0, 1)
	must(t, term.Wait("G+ ^D^[[A^[[Z^[[<0;5;3M^[[<0;5;3m^[[<65;1;1M"))
}

func TestResizeAndUsage(t *testing.T) {
	term := shell(t, `stty size; read line; stty size; read line`)
	must(t, term.Wait("10 60"))
	must(t, term.Resize(40, 8))
	term.Press("enter")
	must(t, term.Wait("8 40"))
	if usage := term.Usage(); runtime.GOOS == "linux" && (usage.Memory == 0 || usage.PeakMemory < usage.Memory) {
		t.Errorf("usage = %+v", usage)
	}
}
