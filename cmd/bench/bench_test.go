package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && helperCommands[os.Args[1]] != nil {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestSmallCasesRunAgainstTheRealProgram(t *testing.T) {
	cases := []string{"cat-10mb", "ls-pages", "http-ls", "sse-cat", "gateway-read", "gateway-change"}
	if terminal.Supported {
		cases = append(cases, "key-1m", "notify-storm")
	}
	// Built with the test's own settings, so that its packages are in the build cache.
	binary := filepath.Join(t.TempDir(), "mcpview.exe")
	if output, err := exec.Command("go", "build", "-o", binary, "../mcpview").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	var out strings.Builder
	if err := run(
		t.Context(), append([]string{"-binary", binary, "-runs", "1", "-shrink", "10000"}, cases...), &out,
	); err != nil {
		t.Fatal(err)
	}
	for _, want := range append(cases, "floor: ", "stock client: ", "| Growth |") {
		if !strings.Contains(out.String(), want) || strings.Contains(out.String(), want+"fails") {
			t.Errorf("%q is missing, or fails, in\n%s", want, &out)
		}
	}
}

func TestContendersTakeTurnsAndTheWarmUpIsNotTimed(t *testing.T) {
	var turns []string
	taking := func(name string, seconds ...time.Duration) program {
		return program{name: name, run: func(watchMemory bool) (got sample, _ error) {
			turns = append(turns, name)
			if len(seconds) == 0 {
				return got, errors.New("broken")
			}
			got.times, seconds = []time.Duration{seconds[0] * time.Second}, seconds[1:]
			if watchMemory {
				got.peak = 5000
			}
			return got, nil
		}}
	}
	c := benchCase{mainGroup, "name", "target", func(*runner) (string, []program) {
		return "work", []program{taking("a", 99, 1, 9, 2), {}, taking("b", 99, 8, 7, 6), taking("c")}
	}}
	measured, err := (&runner{ctx: t.Context()}).measure(c, 3)
	if err != nil || strings.Join(turns, "") != "abcababab" {
		t.Fatalf("turns %q, %v", turns, err)
	}
	var out strings.Builder
	(&report{out: &out}).add(c, measured)
	if want := "| name | work | 2,000 ms, 5.0 kB | b: 7,000 ms, 5.0 kB (**3.5x**)<br>c: fails | target " +
		"|\n"; !strings.HasSuffix(out.String(), want) {
		t.Errorf("got %s", &out)
	}
}

func TestChoosingCases(t *testing.T) {
	for word, want := range map[string][]string{
		"ls-100": {"ls-100"}, "filter": {"filter-first", "filter-all"}, "nothing": nil,
	} {
		var got []string
		cases, err := chooseCases([]string{word})
		for _, c := range cases {
			got = append(got, c.name)
		}
		if !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s chose %q, %v", word, got, err)
		}
	}
}
