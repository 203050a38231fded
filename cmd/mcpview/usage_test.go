package main

import (
	"strings"
	"testing"
)

func TestHelpShowsOnlyFlagsThatAct(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for command, flags := range map[string]struct{ shown, hidden string }{
		"":                {"--theme --budget --timeout --include", "--json"},
		"ls":              {"--json --server --cacert --include", "--theme"},
		"call":            {"--json --root", "--include --all"},
		"cost":            {"--all", "--include"},
		"diff":            {"--json --header", "--server"},
		"serve":           {"--log", "--json"},
		"logout":          {"--cacert", "--env --json"},
		"servers add":     {"--env", "--timeout --server"},
		"themes":          {"--json", "--server --timeout"},
		"completion bash": {"--no-descriptions", "--server --json"},
	} {
		w.run(strings.Fields(command + " --help")...).exits(0).
			shows(strings.Fields(flags.shown)...).hides(strings.Fields(flags.hidden)...)
	}
}

// The manual of version 0.1.0 shows these as flags of every command.
func TestEveryCommandAcceptsTheSharedFlags(t *testing.T) {
	line := strings.Fields("--all --config f -e K=V --exclude g -H A:b --include g --json --log f --max-file 1MB " +
		"--max-message 1MB --protocol 2025-11-25 -s . --timeout 5s --transport sse")
	for cmd := range documented(newRootCommand(newApp())) {
		if err := cmd.ParseFlags(line); err != nil {
			t.Errorf("%s: %v", cmd.CommandPath(), err)
		}
	}
}
