package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
)

func TestWrongUsageExitsWith2(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for line, want := range map[string]string{
		"ls --nope":                   "--nope",
		"ls --":                       "must be followed by",
		"ls --tree --json":            "choose one",
		"cat -- server":               "needs a path or a URI",
		"ls -H hunter2":               "-H takes",
		"ls -e hunter2":               "-e takes",
		"ls --timeout 0":              "above zero",
		"ls --max-message lots":       "such as 500kB",
		"ls --protocol 1":             "2025-11-25",
		"ls --transport ws":           "http and sse",
		"ls -s http://me:hunter2@:%/": "not valid",
		"servers aprove":              "aprove",
		"servers add name":            "http(s) URL",
		"completion tcsh":             "tcsh",
	} {
		w.run(strings.Fields(line)...).exits(2).prints("").says(want, "--help").hides("hunter2")
	}
}

func TestAMistypedCommandIsSuggested(t *testing.T) {
	t.Parallel()
	newWorld(t).run("wacth").exits(1).says("did you mean 'mcpview watch'?")
}

func TestHelpVersionAndManPage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run("--version").exits(0).prints("mcpview version " + buildVersion() + "\n")
	w.run("--help").exits(0).shows("Examples:", "  watch  ", "-s, --server SERVER")
	w.run("ls", "--help").exits(0).shows("--tree  ", "--timeout DURATION")
	page := w.run("man").exits(0).shows(".TH MCPVIEW 1", ".SS mcpview servers approve NAME", `\-\-max\-message SIZE`)
	for _, line := range page.lines() {
		if request, _, _ := strings.Cut(line, " "); strings.ContainsAny(line[:1], ".'") &&
			!slices.Contains(strings.Fields(".TH .SH .SS .PP .TP .B .nf .fi"), request) {
			t.Errorf("text is taken for a request: %s", line)
		}
	}
}

func TestSharedFlagsReachTheConnection(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), serverWith(t, "a://1")
	server.Put("a://large", strings.Repeat("x", 50_000))
	requiring(server, "Authorization", "Bearer hunter2")
	with := func(args ...string) outcome {
		t.Helper()
		return w.runOn(server, append(args, "-H", "Authorization: Bearer hunter2")...).hides("hunter2")
	}
	with("cat", "a://large", "--max-message", "51kB").exits(0)
	with("cat", "a://large", "--max-message", "5kB").exits(1).says("too large")
	with("ls", "--transport", "sse", "--timeout", "5").exits(1)
	with("ls", "--protocol", "2025-11-25", "--log", "wire.jsonl").exits(0)
	if log, _ := os.ReadFile(w.path("wire.jsonl")); !strings.Contains(string(log), "resources/list") ||
		strings.Contains(string(log), "server/discover") || strings.Contains(string(log), "hunter2") {
		t.Errorf("the log is\n%s", log)
	}
	server.Handle("resources/read", mcptest.Fail(mcptest.ErrNoReply))
	with("cat", "a://1", "--timeout", "500ms").exits(1).says("500ms")
}

func TestThemesListsTheUsersToo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.configure("theme = 'nord'")
	if got := jsonLines[themeLine](w.run("themes", "--json").exits(0)); len(got) < 8 ||
		!slices.Contains(got, themeLine{"nord", true}) {
		t.Errorf("got %+v", got)
	}
	w.configure("\nthem = 'nord'")
	w.write(w.configDir+"/mcpview/themes/broken.toml", "oops")
	w.run("themes").exits(1).shows("dark\n").says(`line 2: unknown setting "them"`, "broken.toml")
}
