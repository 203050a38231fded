package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

// waitRow waits for a line of the screen that has all the texts.
func (s screen) waitRow(texts ...string) screen {
	s.w.t.Helper()
	s.w.must(s.WaitUntil(fmt.Sprintf("a row with %q", texts), func(screen string) bool {
		return slices.ContainsFunc(strings.Split(screen, "\n"), func(row string) bool {
			return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(row, text) })
		})
	}))
	return s
}

func (s screen) press(keys ...string) screen {
	s.Press(keys...)
	return s
}

// enter types a line.
func (s screen) enter(text string) screen {
	s.Type(text)
	return s.press("enter")
}

func (s screen) waitClipboard(text string) {
	s.w.t.Helper()
	s.w.eventually("the clipboard has "+text, func() bool { return strings.Contains(s.Clipboard(), text) })
}

func numbered(server *mcptest.Server, count int) *mcptest.Server {
	for i := range count {
		server.Put(fmt.Sprintf("demo://docs/%d.txt", i), fmt.Sprintf("document %d.\n", i))
	}
	return server
}

func TestBrowserStaysLiveOnEveryTransport(t *testing.T) {
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put("demo://docs/m.txt", "first words")
		s := newWorld(t).open(server.Args()...).wait("first words", "● live", server.Way.Protocol)

		server.Put("demo://docs/m.txt", "second words")
		s.wait("second words", "2 versions")
		server.Put("demo://docs/a.txt", "a newcomer")
		s.wait("a.txt").waitRow("▌", "m.txt")
		server.Remove("demo://docs/a.txt")
		s.waitGone("a.txt")

		server.Stop()
		s.wait("stale", "second words")
		server.Put("demo://docs/m.txt", "changed while away")
		server.Start()
		s.wait("changed while away", "● live")

		s.press("q").exits(0)
		if s.AltScreen() || s.CursorHidden() {
			t.Error("the terminal was not restored")
		}
	})
}

func TestBrowserFollowsAFolderThroughSavesAndDeletion(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	path := w.write("src/main.go", "package main // before\n")
	w.write("z.txt", "the other one")
	s := w.open().wait("// before", "text/x-go", "tokens")

	w.must(os.Rename(w.write("../staged", "package main // after\n"), path))
	s.wait("// after")
	w.must(os.Remove(path))
	s.wait("✗ deleted", "1 resource", "// after")
	s.press("j").wait("the other one").waitGone("main.go")
}

func TestBrowserFoldsFiltersAndSorts(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a/inner.txt", "inside a")
	w.write("b/deep/needle.txt", "found it")
	w.write("large.txt", strings.Repeat("large text\n", 500))
	s := w.open().wait("inside a", "needle.txt")

	s.press("-").waitGone("needle.txt").waitRow("▌", "▸ a").wait("Contents")
	s.press("/").enter("ndl").wait("found it", "1 of ").waitGone("large.txt")
	s.press("esc").wait("large.txt").waitRow("▌", "needle.txt")
	s.press("o").wait("by size", "large text")
	s.press("/").enter("size>huge").wait("Not a filter", "size>10k")
	s.press("esc").waitGone("Not a filter").press("esc").waitGone("by size").press("=").wait("inner.txt")

	x, y, _ := s.Find("inner.txt")
	s.Click(x, y)
	s.wait("inside a")
}

func TestHoldingAKeyReadsOnlyWhereItStops(t *testing.T) {
	t.Parallel()
	server := numbered(mcptest.New(t, mcptest.Stdio), 200)
	s := newWorld(t).open(server.Args()...).wait("document 0.")
	s.Type(strings.Repeat("j", 150))
	s.wait("document 150.")
	if reads := server.Count("resources/read"); reads > 30 {
		t.Errorf("%d reads for passing 150 rows", reads)
	}
}

func TestManualReadsOnlyOnEnter(t *testing.T) {
	t.Parallel()
	server := numbered(mcptest.New(t, mcptest.HTTP), 3)
	s := newWorld(t).open(append([]string{"--manual"}, server.Args()...)...).wait("Not read")
	s.press("j").wait("demo://docs/1.txt").press("enter").wait("document 1.")
	if reads := server.Count("resources/read"); reads != 1 {
		t.Errorf("%d reads, want 1", reads)
	}
}

func TestAWatchedResourceIsMarkedWhenItChanges(t *testing.T) {
	t.Parallel()
	server := numbered(mcptest.New(t, mcptest.ModernHTTP), 2)
	s := newWorld(t).open(server.Args()...).wait("document 0.")
	s.press("w", "j").wait("document 1.", "2 live")
	server.Put("demo://docs/0.txt", "news\n")
	s.waitRow("0.txt", "◆").wait("1 changed")
	s.press("k").wait("news").waitGone("◆").press("d").wait("document 0.")
}

func TestGoingToAURIAndBack(t *testing.T) {
	t.Parallel()
	server := numbered(mcptest.New(t, mcptest.Stdio), 1)
	server.PutDocument(mcptest.Document{URI: "other://hidden", Text: "not in the list", Unlisted: true})
	s := newWorld(t).open(server.Args()...).wait("document 0.")
	s.press(":").enter("other://hidden").wait("not in the list")
	s.press(":").enter("other://mistyped").wait("Cannot read it")
	s.press("backspace").wait("not in the list").waitGone("mistyped")
	s.press("backspace").wait("document 0.")
}

func TestAURIThatNoFolderCanHaveIsAskedOfAnotherServer(t *testing.T) {
	t.Parallel()
	server := numbered(mcptest.New(t, mcptest.Stdio), 1)
	server.PutDocument(mcptest.Document{URI: "other://hidden", Text: "not in the list", Unlisted: true})
	w := newWorld(t)
	w.write("README.md", "a local file")
	s := w.open(append([]string{"."}, server.Args()...)...).wait("README.md", "0.txt")
	s.press(":").enter("README.md").wait("a local file")
	s.press(":").enter("other://hidden").wait("not in the list")
}

func TestServerTextIsShownAndNotObeyed(t *testing.T) {
	t.Parallel()
	const attack = "\x1b]2;RETITLED\a\x1b]52;c;Q0xJUA==\a"
	server := mcptest.New(t, mcptest.Stdio)
	server.PutDocument(mcptest.Document{URI: "demo://" + attack, Name: attack, Description: attack, Text: attack +
		"the end"})
	s := newWorld(t).open(server.Args()...).wait("the end", "␛]2;RETITLED␇")
	s.press("i").wait("As listed").press("@").wait("resources/read").press("esc").wait("Details").press(
		"space", "b",
	).wait("<documents>")
	if s.Title() == "RETITLED" || s.Clipboard() != "" {
		t.Errorf("the title is %q and the clipboard %q", s.Title(), s.Clipboard())
	}
}

func TestADeadServerHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "still here")
	s := w.open(".", "--", "sh", "-c", "echo out of $((6*7)) cheese >&2; exit 3").wait("still here", "✗ ")
	s.press("G").wait("Cannot reach", "42 cheese")
}

func TestCopySaveAndEdit(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	temporary := filepath.Join(w.home, "tmp")
	w.must(os.Mkdir(temporary, 0o700))
	w.env = append(w.env, "TMPDIR="+temporary, `EDITOR=sh -c 'cp "$0" edited'`)
	server := mcptest.New(t, mcptest.HTTP)
	server.Put("demo://docs/..%2F..%2F.notes.txt", "exact\r\nbytes")
	existing := w.write("notes.txt", "precious")
	has := func(path, text string) func() bool {
		return func() bool { data, _ := os.ReadFile(path); return string(data) == text }
	}
	s := w.open(server.Args()...).wait("exact")

	s.press("y").waitClipboard("exact\r\nbytes")
	s.press("Y").waitClipboard("demo://docs/..%2F")
	s.press("ctrl+s").wait("Save as: notes.txt").press("enter").wait("Overwrite it?")
	s.press("n").waitGone("Overwrite it?")
	if !has(existing, "precious")() {
		t.Fatal("the file was overwritten without a yes")
	}
	s.press("ctrl+s", "enter").wait("Overwrite it?").press("y").wait("Saved")
	w.eventually("the file is saved", has(existing, "exact\r\nbytes"))

	s.press("e")
	w.eventually("the editor has the copy", has(w.path("edited"), "exact\r\nbytes"))
	w.eventually("the browser is back", s.AltScreen)
	w.must(s.Process().Signal(syscall.SIGHUP))
	s.exits(129)
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAPipedBrowserPrintsWhatPackWould(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("docs/a.md", "alpha")
	w.write("docs/b.md", "beta")
	w.write("z.txt", "left out")
	open := func(out *bytes.Buffer) screen {
		command := w.command()
		command.Stdout = out
		return w.openCommand(command, terminal.Options{}).wait("alpha", "z.txt")
	}
	var confirmed, cancelled bytes.Buffer
	open(&confirmed).press("k", "space").wait("context: 2").press("b", "enter").exits(0)
	w.run("pack", "file://**/*.md").exits(0).prints(confirmed.String())

	open(&cancelled).press("space").wait("context: 1").press("q").exits(1)
	if cancelled.Len() > 0 {
		t.Errorf("cancelling printed %q", cancelled.String())
	}
}

func TestSearchingAllContents(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "nothing here")
	w.write("b.txt", strings.Repeat("filler\n", 300)+"the Needle\nits neighbour\n")
	s := w.open().wait("nothing here", "b.txt")
	s.press("ctrl+f").enter("need+le").wait("b.txt:301", "2 of 2 searched")
	s.press("space").wait("context: 1").press("enter").wait("its neighbour")
	s.press("b").wait("<documents>").press("S", "enter").wait("Saved").press("q").exits(0)
	w.open("--from", "selection.txt").wait("context: 1").waitRow("✓", "b.txt")
}

func TestAToolRunsOnlyWhenItsFormIsSubmitted(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.Stdio)
	finish := make(chan struct{})
	server.PutTool(mcptest.Tool{
		Name: "greet", Description: "Says hello",
		InputSchema: []byte(`{"type":"object","properties":{"who":{"type":"string"}},"required":["who"]}`),
		Annotations: []byte(`{"readOnlyHint":true}`),
		Run: func(request *mcptest.Request) (any, error) {
			request.Progress(1, 4, "warming up")
			select {
			case <-finish:
			case <-request.Context.Done():
			}
			return "greeted " + string(request.Params.Arguments), nil
		},
	})
	s := newWorld(t).open(server.Args()...).wait("no resources", "Says hello", "read-only", "tokens")
	s.press("enter").wait("esc cancel")
	if calls := server.Count("tools/call"); calls != 0 {
		t.Fatalf("%d calls before the form was submitted", calls)
	}
	s.enter("Ada").wait("25%", "warming up").press("esc").wait("Cancelled")
	mcptest.Eventually(t, "the server hears of it", func() bool { return server.Count("notifications/cancelled") > 0 })

	close(finish)
	s.press("enter").wait("esc cancel").enter("Grace").wait(`greeted {"who":"Grace"}`)
	s.press("space", "tab", "space").wait("context: 2")
}

func TestACheckoutsServerStartsOnlyOnceApproved(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	server := numbered(mcptest.New(t, mcptest.HTTP), 1)
	w.write(".mcp.json", fmt.Sprintf(`{"mcpServers": {"theirs": {"url": %q}}}`, server.Target().URL))
	s := w.open().wait("mcpServers").press("s").wait("not approved")
	s.press("j", "enter").wait("Approve theirs and connect?", server.Target().URL)
	if server.Count("initialize")+server.Count("server/discover") > 0 {
		t.Fatal("it was contacted before it was approved")
	}
	s.press("y").wait("Identity", "fake 1.0").press("enter").wait("0.txt")
	s.press("s", "x").wait("Disconnected").press("esc").wait("Resources").waitGone("0.txt")
	w.run("ls", "-s", "theirs").exits(0).shows("demo://docs/0.txt")
}

func TestAServerAddedInTheBrowserCanBeSaved(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	server := numbered(mcptest.New(t, mcptest.SSE), 1)
	s := w.open().wait("no resources").press("s", "a").enter(server.Target().URL).wait("Save in config.toml")
	s.press("ctrl+u").enter("mine").wait("Saved: next time")
	w.run("cat", "demo://docs/0.txt", "-s", "mine").exits(0).prints("document 0.\n")
}

func TestReboundKeysReachDispatchHintsAndHelp(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "some text")
	w.configure("[keys]\nfilter = [\"F\"]\n")
	s := w.open().wait("some text", "F filter").press("?").waitRow(" F ", "filter by name")
	s.press("esc").wait("some text").press("F").enter("zzz").wait("No matches")

	w.configure("[keys]\n\nfliter = [\"F\"]\n")
	w.run().exits(1).says("config.toml:3", "fliter")
}

func TestThemesAreTriedLive(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.go", "package main\n")
	colour := func(s screen) string {
		x, y, _ := s.Find("package")
		return fmt.Sprint(s.Style(x, y).Fg)
	}
	s := w.open().wait("package main")
	dark := colour(s)
	s.press("T").wait("Themes", "light").press("j")
	w.eventually("the light theme shows", func() bool { return colour(s) != dark })
	light := colour(s)
	s.press("esc")
	w.eventually("the dark theme is back", func() bool { return colour(s) == dark })

	onWhite := w.openCommand(w.command(), terminal.Options{Light: true}).wait("package main")
	w.eventually("a light terminal gets the light theme", func() bool { return colour(onWhite) == light })
}

func TestANarrowTerminalShowsOnePaneAtATime(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("资源.txt", "宽字符 wide")
	s := w.openCommand(w.command(), terminal.Options{Width: 50, Height: 20}).wait("资源.txt")
	s.press("enter").wait("宽字符 wide").waitGone("Resources")
	w.must(s.Resize(80, 24))
	s.wait("Resources", "宽字符 wide")
}

func TestWithoutATerminalTheBrowserPointsToTheCommands(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run().exits(1).prints("").says("mcpview ls", "mcpview cat")
	w.run("./missing").exits(1).says("missing")
}

func TestKeysWithNoPauseDoWhatTheyWouldOneByOne(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ keys, copied string }{
		"move":            {"jjy", "document 2.\n"},
		"filter":          {"/17.txt\ry", "document 17.\n"},
		"clear a filter":  {"/17.txt\r\x1bjy", "document 18.\n"},
		"go to a URI":     {":other://hidden\ry", "not listed"},
		"search, select":  {"/poem\r\r/two\rVjy", "two\nthree"},
		"follow a link":   {"/poem\r\rG\ry", "document 5.\n"},
		"search all":      {"\x06three\r\rVy", "three"},
		"mark lines":      {"/poem\r\r:2\rV by", "<document_content>two"},
		"select in xml":   {" b\tVy", "<documents>"},
		"result of a run": {"/ask\r\rcats\ry", "about cats"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := numbered(mcptest.New(t, mcptest.HTTP), 20)
			server.Put("demo://poem.txt", "one\ntwo\nthree\nsee demo://docs/5.txt")
			server.PutDocument(mcptest.Document{URI: "other://hidden", Text: "not listed", Unlisted: true})
			server.PutPrompt(mcptest.Prompt{
				Name: "ask", Text: "about {topic}", Arguments: []mcptest.Argument{{Name: "topic"}},
			})
			s := newWorld(t).open(server.Args()...).wait("document 0.", "Prompts")
			s.Type(c.keys + "q")
			s.exits(0).waitClipboard(c.copied)
			if name == "select in xml" && strings.Contains(s.Clipboard(), "</documents>") {
				t.Errorf("more than the selection was copied: %s", s.Clipboard())
			}
		})
	}
}

func TestPipedInputIsWhatTheBrowserOpensOn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	reader, writer, err := os.Pipe()
	w.must(err)
	t.Cleanup(func() { _, _ = reader.Close(), writer.Close() })
	command := w.command("-")
	command.Stdin = reader
	fmt.Fprintln(writer, "the first line")
	s := w.openCommand(command, terminal.Options{}).wait("the first line").press("f").wait("following")
	fmt.Fprintln(writer, strings.Repeat("filler\n", 200)+"the last line")
	s.wait("the last line")
}

func TestAThemesBackgroundFillsTheScreen(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "some text")
	s := w.openCommand(w.command("--theme", "nord"), terminal.Options{Width: 100, Height: 20}).wait("some text")
	w.eventually("the corners have it", func() bool {
		background := s.Style(0, 0).Bg
		return background != nil && s.Style(99, 0).Bg == background && s.Style(99, 19).Bg == background
	})
}

func TestAnUndeclaredCharacterSetIsNamedAndNotGuessed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("towns.csv", "town;n\r\nK\xf6ln;1\r\n")
	w.open().wait(`K\xf6ln`, "not UTF-8")
	w.run("pack").exits(0).shows(`K\xf6ln`).says("towns.csv", "not UTF-8")
}

func TestAFolderOfOnlyCredentialsSaysThatTheyAreWithheld(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(".env", "PASSWORD=hunter2\n")
	w.open().wait("withheld", ".env", "--all")
}

func TestATypedCommandMayStartWithVariables(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), mcptest.New(t, mcptest.Stdio)
	w.write("a.txt", "the folder")
	server.Put("demo://a", "the server")
	command := "FOO=1 '" + strings.Join(server.Target().Command, "' '") + "'"
	w.open().wait("the folder").press("s", "a").enter(command).wait("2 resources")
}
