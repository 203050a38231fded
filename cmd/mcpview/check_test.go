package main

import (
	"os/exec"
	"slices"
	"strconv"
	"testing"

	"github.com/mcpview/mcpview/client/check"
	"github.com/mcpview/mcpview/client/mcptest"
)

func TestCheckFailsOnErrorsAndNotOnWarnings(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.Stdio)
	check := func(args ...string) outcome { return w.run(slices.Concat([]string{"check"}, args, server.Args())...) }
	server.Put("demo://a", "a\u200bb")
	check().exits(0).shows(
		"warning hidden-characters  demo://a: 1 hidden character (U+200B) on line 1", "Remove them",
		"0 errors, 1 warning",
	)

	server.Configure(func(s *mcptest.Settings) {
		s.Frame = func(message string) string { return "working\n" + message + "\n" }
	})
	findings := jsonLines[findingLine](check("--json").exits(1).says("1 error"))
	if len(findings) != 2 || findings[0].Code != "log-on-stdout" || findings[0].Remedy == "" ||
		findings[1].URI != "demo://a" {
		t.Errorf("got %+v", findings)
	}
	check("stray").exits(2)
}

func TestOurOwnServerPassesTheCheck(t *testing.T) {
	w := newWorld(t)
	for name, text := range map[string]string{
		"a b%#{é}.md": "# é\n", "a.json": "{}", "empty": "", "a.gif": "GIF89a\x01\x00", "a.bin": "\x00\x01",
		"a.svg":       "<svg/>",
		"marked.json": "\ufeff{}", "latin.txt": "K\xf6ln", "wide.txt": "\xff\xfea\x00", "Makefile": "all:\n",
		"deep/a.ts": "let a\n",
	} {
		w.write(name, text)
	}
	w.run("check").exits(0).shows("nothing wrong")
	w.run("check", "--json", "--", program, "serve").exits(0).prints("")
	w.run("check", "--json", "--protocol", "2025-11-25", "--", program, "serve").exits(0).prints("")
}

func TestAllLeavesNothingOutOfACheck(t *testing.T) {
	w := newWorld(t)
	w.write(".gitignore", "ignored\n")
	w.write("ignored", "")
	for i := range check.Sample + 50 {
		w.write(strconv.Itoa(i), "")
	}
	w.run("check").exits(0).shows("listed 251 resources").hides("read 251")
	w.run("--all", "check").exits(0).shows("listed 252 resources", "read 252")
}

func TestCheckSaysWhereJSONBreaks(t *testing.T) {
	w := newWorld(t)
	w.write("a.json", "{\n  'a': 1\n}")
	w.run("check").exits(0).shows("not valid JSON: line 2, column 3")
}

func TestCheckWaitsForNoAnswer(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.Stdio)
	server.Put("demo://asks", "a")
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		if r.Params.URI == "demo://asks" {
			_, _ = r.Ask("roots/list", mcptest.Object{})
			_, _ = r.Ask("elicitation/create", mcptest.Object{"message": "Which ship?"})
		}
		return r.Default()
	})
	w.run(append([]string{"check"}, server.Args()...)...).exits(0).shows("needs-input", `"Which ship?"`)
}

func TestALackingCapabilityComesWithAdvice(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.Stdio)
	server.Put("demo://a", "a")
	refuse := func(what string) {
		server.Handle(
			"resources/read", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "Client does not support " + what}),
		)
	}
	refuse("listing roots")
	w.run(append([]string{"check"}, server.Args()...)...).exits(0).shows("needs-capability", "--root DIR")
	refuse("form elicitation.")
	w.run(append([]string{"cat", "demo://a"}, server.Args()...)...).exits(1).says("in a terminal")
}

func TestCheckCanBeStrictAndCanIgnore(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.Stdio)
	check := func(args ...string) outcome { return w.run(slices.Concat([]string{"check"}, args, server.Args())...) }
	for i := range maxRepeats + 5 {
		server.Put("demo://"+strconv.Itoa(i), "a\u200bb")
	}
	first := check("--strict").exits(1).says("25 warnings").shows("and 5 more", "0 errors, 25 warnings")
	check().exits(0).prints(first.stdout)
	if findings := jsonLines[findingLine](check("--json").exits(0)); len(findings) != maxRepeats+5 {
		t.Errorf("got %d findings", len(findings))
	}
	check("--strict", "--ignore", "secret,hidden-characters").exits(0).shows("nothing wrong (25 findings ignored)")
	check("--ignore", "hiden-characters").exits(2).says(`did you mean "hidden-characters"?`)
	check("--ignore", "unreachable").exits(2)
	check("demo://gone").exits(1).shows("unreadable  demo://gone")
	w.run("check", "https://server.invalid/mcp").exits(2).says("-s SERVER")
}

func TestCheckLeavesOutWhatAServerPrintedDuringARead(t *testing.T) {
	w := newWorld(t)
	w.write("server.sh", `reply() { printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"; }
while read -r line; do
  id=${line#*\"id\":}; id=${id%%[,\}]*}
  case $line in
  *notifications/*) ;;
  *'"initialize"'*) reply '"result":{"protocolVersion":"2025-11-25","capabilities":{"resources":{}}}' ;;
  *resources/read*) echo "process $$ failed" >&2; reply '"error":{"code":-32603,"message":"boom"}' ;;
  *) reply '"error":{"code":-32601,"message":"no"}' ;;
  esac
done
`)
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	w.run("check", "demo://a", "--", "sh", "server.sh").exits(1).shows("demo://a: ", "boom").hides("process")
}
