package bundle

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/content"
)

// file is an item of a folder, with about so many tokens.
func file(name string, words int) Item {
	item := textItem("file:///home/me/project/"+name, strings.Repeat("some more words\n", words/4))
	item.Name, item.InBulk = name, true
	return item
}

func pinned(item Item) Item {
	item.InBulk, item.Pinned = false, true
	return item
}

func names(documents []*Document) string { return strings.Join(sortedNames(documents), " ") }

func TestTheWrapperIsLean(t *testing.T) {
	item := file("client/bundle/format_test.go", 0)
	item.Resource.Name, item.Resource.MIMEType = "format_test.go", "text/x-go"
	item.Fixed.Parts[0].Data = "a < b\n"
	for _, format := range []Format{XML, Markdown} {
		document := render(t.Context(), item, item.Fixed, Options{Format: format})
		if document.Tokens > 25+4 || strings.Contains(document.Text, "home") {
			t.Errorf("%d tokens: %s", document.Tokens, document.Text)
		}
	}
}

func TestFitGivesUpTheLeastValuableFirst(t *testing.T) {
	lock := file("go.sum", 400)
	lock.InBulk = false
	items := []Item{pinned(file("big.go", 2000)), lock, file("a_test.go", 400), file("a.go", 400), file("b.go", 900)}
	for budget, want := range map[int]string{
		4000: "go.sum", 3500: "a_test.go go.sum", 3100: "a.go a_test.go go.sum", 2600: "a_test.go b.go go.sum",
		2048: "a.go a_test.go b.go go.sum",
	} {
		whole := assemble(t, Options{Budget: budget, Fit: true}, items...)
		if got := names(whole.Dropped); got != want || whole.Err != nil ||
			!strings.Contains(whole.String(), "left out") {
			t.Errorf("in %d: dropped %s: %v", budget, got, whole.Err)
		}
	}
	over, ok := errors.AsType[*OverBudgetError](assemble(t, Options{Budget: 1900, Fit: true}, items...).Err)
	if !ok || !over.Pinned || names(over.Largest) != "big.go" {
		t.Errorf("got %+v", over)
	}
}

func TestFitKeepsSourceBeforeWhatSupportsIt(t *testing.T) {
	items := []Item{file("LICENSE", 200), file("docs/a.md", 200), file(".ci/run", 200), file("a.go", 800)}
	if whole := assemble(t, Options{Budget: 1000, Fit: true}, items...); names(whole.Documents) != "a.go" {
		t.Errorf("kept %s", names(whole.Documents))
	}
}

func TestFitCutsALogToItsEnd(t *testing.T) {
	log := file("app.log", 20_000)
	log.Fixed.Parts[0].Data = "first\n" + log.Fixed.Parts[0].Data + "last\n"
	for _, log := range []Item{log, pinned(log)} {
		whole := assemble(t, Options{Budget: 2000, Fit: true}, log, file("a.go", 400))
		got := parse(t, XML, whole.String())
		if len(got) != 2 || !strings.HasPrefix(got[0], "some") || !strings.HasSuffix(got[0], "last\n") ||
			names(whole.Cut) != "app.log" || whole.Tokens < 1950 || whole.Tokens > 2000 {
			t.Fatalf("%d tokens: %.200s", whole.Tokens, whole)
		}
		if from := fmt.Sprint("from line ", 5003-content.CountLines(got[0])); !strings.Contains(whole.String(), from) {
			t.Errorf("no %q in %.200s", from, whole)
		}
	}
}

func TestLimitsHoldForTheExactBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 1))
	atoms := []string{"word ", "語", "\n", "\r\n", "<", "]]>", "```", "/", `"`, "12345", "\n\n"}
	for range 80 {
		var items []Item
		var all string
		for i := range 1 + random.IntN(12) {
			item := file(fmt.Sprint("d", i%3, "/f", i, []string{".go", "_test.go", ".log"}[random.IntN(3)]), 0)
			for range random.IntN(1 + random.IntN(600)) {
				item.Fixed.Parts[0].Data += atoms[random.IntN(len(atoms)-random.IntN(2)*9)]
			}
			items, all = append(items, item), all+item.Fixed.Parts[0].Data
		}
		options := Options{
			Format: Format(random.IntN(3)), Map: random.IntN(2) == 0,
			Prompt: strings.Repeat("Fix <it>.\n", random.IntN(3)),
			Split:  random.IntN(2) * (250 + random.IntN(500)), Budget: random.IntN(2) * (1000 + random.IntN(1000)),
			Fit: true,
		}
		whole, total, joined := assemble(t, options, items...), 0, ""
		for _, part := range whole.Parts {
			exact, _ := Tokens(t.Context(), part.String())
			if exact != part.Tokens || options.Split > 0 && exact > options.Split || !isSavedContext(part.String()) &&
				options.Format != JSON {
				t.Fatalf("%+v: counted %d of %d in %s", options, part.Tokens, exact, part)
			}
			total, joined = total+exact, joined+strings.Join(parse(t, options.Format, part.String()), "")
		}
		if whole.Err != nil || total != whole.Tokens || options.Budget > 0 && total > options.Budget {
			t.Fatalf("%+v: %d tokens: %v", options, total, whole.Err)
		}
		if options.Budget == 0 && options.Format != Markdown && joined != all {
			t.Fatalf("%+v: the parts hold\n%q, not\n%q", options, joined, all)
		}
	}
}

func TestAPartThatIsTooSmallIsAnError(t *testing.T) {
	if err := assemble(t, Options{Split: 20}, file("a.go", 40)).Err; !strings.Contains(fmt.Sprint(err), "a.go cannot") {
		t.Errorf("got %v", err)
	}
}

func TestPartsReplaceOnlyEarlierParts(t *testing.T) {
	for format := range Format(len(layouts)) {
		path := filepath.Join(t.TempDir(), "c.txt")
		write := func(words int) error {
			return assemble(t, Options{Split: 500, Format: format}, file("a", words)).WriteParts(path)
		}
		if err := errors.Join(
			write(1000), write(40), os.WriteFile(PartPath(path, 2), []byte("mine"), 0o600),
		); err != nil {
			t.Fatal(err)
		}
		err := write(1000)
		if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 2 || err == nil {
			t.Errorf("%s: %v: %v", format, files, err)
		}
	}
}

func TestLineNumbersAreThoseOfTheResource(t *testing.T) {
	item := textItem("a", "one\ntwo\n"+privateKey()+"eight")
	item.From, item.To = 2, 8
	got := parse(t, XML, assemble(t, Options{LineNumbers: true}, item).String())[0]
	if !strings.HasPrefix(got, "2: two\n") || !strings.HasSuffix(got, "\n8: eight") || strings.Contains(got, "Qk9E") {
		t.Errorf("got %q", got)
	}
}

func TestTheMapAndTheTaskSurroundTheDocuments(t *testing.T) {
	whole := assemble(
		t, Options{Map: true, Prompt: "Use " + token}, file("src/b/c.go", 4), file("README", 4), file("src/a.go", 4),
	)
	if got := whole.String(); !strings.HasPrefix(
		got, "<documents>\n<map>README\nsrc/\n  a.go\n  b/\n    c.go\n</map>\n",
	) ||
		!strings.HasSuffix(got, "<task>Use [masked GitHub token]</task>\n</documents>\n") || len(whole.Findings) != 1 {
		t.Errorf("got %s", got)
	}
}

func TestGeneratedFilesAreTakenOnlyByName(t *testing.T) {
	const notice = "// Code generated by stringer. DO NOT EDIT.\n"
	for _, c := range []struct {
		name, text string
		generated  bool
	}{
		{"Cargo.lock", "x", true}, {"web/package-lock.json", "{}", true}, {"a.min.js", "x", true},
		{"bundle.js", strings.Repeat("a=1;", 1000), true}, {"a.go", "// Copyright\r\n\r\n" + notice, true},
		{"a_pb2.py", "# Generated by the protocol buffer compiler.  DO NOT EDIT!\n", true},
		{"lock.go", "package lock\n", false}, {"gen.go", "package main\nconst head = `\n" + notice + "`\n", false},
		{"AGENTS.md", "# Generated files: do not edit\n", false}, {"a.json", strings.Repeat("1,", 2000), false},
	} {
		item := file(c.name, 0)
		item.Fixed.Parts[0].Data = c.text
		for _, inBulk := range []bool{true, false} {
			item.InBulk = inBulk
			if got := loadItem(t.Context(), item, Options{}); got.LeftOut() != (c.generated && inBulk) {
				t.Errorf("%s, in bulk %v: %+v", c.name, inBulk, got.Findings)
			}
		}
	}
}

func TestAContextOfTheFirstReleaseIsRecognised(t *testing.T) {
	for text, want := range map[string]bool{
		"<documents>\n<document>\n<source>file:///a</source>\n<server>p</server>\n": true,
		"## `file:///a`\n\n- server: `p`\n":                                         true,
		"## `main.go`\n\n```go\n":                                                   false,
	} {
		if isSavedContext(text) != want {
			t.Errorf("%q", text)
		}
	}
}

func TestASelectionHasShortNamesAndPins(t *testing.T) {
	items := []Item{pinned(file("src/a b.go", 0)), file("#odd", 0)}
	items[0].Fixed, items[1].Fixed = nil, nil
	got, err := ReadSelection(strings.NewReader("x\x00y\x00a.go:7:\tb\tc\n" + Selection(items)))
	want := []Entry{{URI: "x"}, {URI: "y"}, {URI: "a.go:7:"}, {URI: "src/a b.go", Pinned: true}, {URI: "#odd"}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%+v: %v", got, err)
	}
}

func TestAURIThatResemblesAHitKeepsItsServerAndLines(t *testing.T) {
	const uri, firstReleaseTitle = "logs://10:30:00", "# mcpview selection: URI, server and lines, separated by tabs\n"
	for text, want := range map[string]Entry{
		firstReleaseTitle + uri + "\tapp\n": {URI: uri, Server: "app"},
		uri + "\tapp\t2-3\n":                {URI: uri, Server: "app", From: 2, To: 3},
	} {
		if got, err := ReadSelection(strings.NewReader(text)); err != nil || !slices.Equal(got, []Entry{want}) {
			t.Errorf("%q gave %+v: %v", text, got, err)
		}
	}
}
