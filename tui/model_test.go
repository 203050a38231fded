package tui

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

var seeds = flag.Uint64("seeds", 4, "how many runs of random input to try")

var oddTexts = []string{
	"", "plain\n", `{"a":[1,{"b":"宽字符"}],"c":"demo://x/1"}`, "# Title\n\n| a | b |\n|---|---|\n| 👩‍👩‍👧 | 2 |\n",
	"a,b\n1,2\n",
	"\x1b[2J\ttab\u202e\r\n", "\x00\x01binary", strings.Repeat("long ", 400), strings.Repeat("line\n", 300),
}

func oddServer(t *testing.T, way mcptest.Way, random *rand.Rand) (server *mcptest.Server, change func()) {
	server = mcptest.New(t, way)
	server.PutTemplate(mcptest.Template{URITemplate: "demo://x/{id}", Name: "by id"})
	server.PutTool(mcptest.Tool{
		Name:        "echo",
		InputSchema: []byte(`{"type":"object","properties":{"n":{"type":"number"},"on":{"type":"boolean"}}}`),
	})
	server.PutPrompt(mcptest.Prompt{Name: "ask", Text: "about {topic}", Arguments: []mcptest.Argument{{Name: "topic"}}})
	folders := []string{"demo://x/", "demo://x/资源/", "demo://" +
		strings.Repeat("deep/", 40), "odd:", "demo://\x1b[31m/"}
	uri := func() string {
		return fmt.Sprint(
			folders[random.IntN(len(folders))], random.IntN(3), []string{"", ".json", ".md", ".csv"}[random.IntN(4)],
		)
	}
	for range 30 {
		server.Put(uri(), oddTexts[random.IntN(len(oddTexts))])
	}
	return server, func() {
		switch n := random.IntN(40); {
		case n == 0:
			server.Kill()
		case n < 10:
			server.Remove(uri())
		default:
			server.Put(uri(), oddTexts[random.IntN(len(oddTexts))])
		}
	}
}

func TestRandomInputNeverOverflowsTheTerminal(t *testing.T) {
	// All keys but those that reach outside the program, or end it.
	names := strings.Fields("j j j k k h l g G enter enter enter esc esc esc tab space space backspace " +
		"ctrl+d ctrl+u ctrl+f ctrl+a / : n N - = ` o J K z i r R w v W f d [ ] < > V u b s @ T ? X B F m 1 e 资")
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 7))
			first, change := oddServer(t, mcptest.Ways[1+int(seed)%(len(mcptest.Ways)-1)], random)
			servers := []*mcptest.Server{first}
			if seed%2 == 1 {
				second, _ := oddServer(t, mcptest.HTTP, random)
				servers = append(servers, second)
			}
			d := drive(t, servers...).wait("● live")
			if err := d.m.options.Keys.Rebind("edit", nil); err != nil {
				t.Fatal(err)
			}
			check := func(msg tea.Msg) {
				rows := strings.Split(d.send(msg), "\n")
				if len(rows) > max(d.m.layout.height, 1) {
					t.Fatalf("%d rows in a terminal of %d after %#v", len(rows), d.m.layout.height, msg)
				}
				for _, row := range rows {
					if ansi.StringWidth(row) > d.m.layout.width {
						t.Fatalf("wider than %d after %#v: %s", d.m.layout.width, msg, ansi.Strip(row))
					}
				}
			}
			for range 1500 {
				at := tea.Mouse{X: random.IntN(d.m.layout.width + 1), Y: random.IntN(d.m.layout.height +
					1), Button: tea.MouseLeft}
				switch n := random.IntN(100); {
				case n < 3:
					check(tea.WindowSizeMsg{Width: 1 + random.IntN(12), Height: 1 + random.IntN(6)})
				case n < 8:
					check(tea.WindowSizeMsg{Width: 1 + random.IntN(130), Height: 1 + random.IntN(45)})
				case n < 13:
					check(tea.MouseClickMsg(at))
				case n < 17:
					at.Button = []tea.MouseButton{tea.MouseWheelUp, tea.MouseWheelDown}[n%2]
					check(tea.MouseWheelMsg(at))
				case n < 23:
					change()
				default:
					if n < 60 {
						d.m.Queue.StopWaiting() // or most keys would still be held at the end
					}
					check(keyNamed(names[random.IntN(len(names))]))
				}
				for msg := d.Next(); msg != nil; msg = d.Next() {
					check(msg)
				}
			}
		})
	}
}

func TestTheScreenEndsUpEqualToTheServer(t *testing.T) {
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put("demo://a", "start")
		d, random := drive(t, server).wait("start"), rand.New(rand.NewPCG(3, 4))
		faults := []func(){server.Kill, server.DropConnections, server.ExpireSessions, server.EndListens}
		for round := range 6 {
			faults[random.IntN(len(faults))]()
			for n := range 300 {
				server.Put("demo://a", fmt.Sprintf("round %d step %d.", round, n))
			}
			server.Put(fmt.Sprint("demo://new", round), "x")
			server.Remove(fmt.Sprint("demo://new", round-1))
		}
		d.wait("round 5 step 299.", "new5", "2 resources", "● live")
	})
}

func TestKeysAreAnsweredWhileTheServerHangs(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
		server.PutDocument(mcptest.Document{URI: "demo://a", Name: "a", Description: "the first one"})
		server.PutDocument(mcptest.Document{URI: "demo://b", Name: "b", Description: "the second one"})
		server.Handle("resources/read", mcptest.Fail(mcptest.ErrNoReply))
		d := drive(t, server).wait("the first one", "Reading…")
		if screen := d.press("j").screen(); !strings.Contains(screen, "the second one") {
			t.Errorf("details wait for the read:\n%s", screen)
		}
	})
}

func TestOldContentIsNeverCopiedOrShownAsTheNewRows(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
		server.Put("demo://a", "content of a")
		server.Put("demo://b", "content of b")
		d := drive(t, server).wait("content of a")
		server.Handle("resources/read", mcptest.Fail(mcptest.ErrNoReply))
		if screen := d.press("j", "ctrl+s").wait(
			"no content on screen", "Reading…",
		).screen(); strings.Contains(screen, "content of a") {
			t.Errorf("a's content stands under b's details:\n%s", screen)
		}
	})
}

func TestTemplatesPromptsAndQuestionsUseForms(t *testing.T) {
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.PutTemplate(mcptest.Template{URITemplate: "users://{id}", Name: "user"})
	server.PutDocument(mcptest.Document{URI: "users://7", Text: "user seven", Unlisted: true})
	server.PutPrompt(mcptest.Prompt{
		Name: "ask", Text: "tell me about {topic}", Arguments: []mcptest.Argument{{Name: "topic"}},
	})
	server.Handle("resources/read", func(request *mcptest.Request) (any, error) {
		if _, err := request.Elicit(
			"Which colour?", `{"type":"object","properties":{"colour":{"type":"string"}}}`,
		); err != nil {
			return nil, err
		}
		return request.Default()
	})
	d := drive(t, server).wait("Templates", "Prompts", "enter fill in")
	d.press("enter", "7").wait("users://7").press("enter").wait("Which colour?").press("r", "enter").wait("user seven")
	d.press("G", "enter", "x", "enter").wait("tell me about x")
}

func TestFoldersOfTheSkillsExtensionOpenOnRequest(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Configure(func(s *mcptest.Settings) {
		s.Capabilities = `{"resources":{},"extensions":{"io.modelcontextprotocol/skills":{"directoryRead":true}}}`
	})
	server.PutDocument(mcptest.Document{URI: "skill://pdf", Name: "pdf", MIMEType: "inode/directory"})
	server.PutDocument(mcptest.Document{URI: "skill://pdf/SKILL.md", Text: "how to", Unlisted: true})
	server.Handle(
		"resources/directory/read", mcptest.Reply(`{"resources":[{"uri":"skill://pdf/SKILL.md","name":"SKILL.md"}]}`),
	)
	d := drive(t, server).wait("A folder")
	if server.Count("resources/directory/read")+server.Count("resources/read") > 0 {
		t.Fatal("it was read before it was opened")
	}
	d.press("enter").wait("SKILL.md").press("j").wait("how to", "polling")
}

func TestMarkingPastTheLimitIsRefused(t *testing.T) {
	d := withRows(t, 6000)
	d.press("g", "space").wait("holds up to 5,000 items")
	if d.m.context.HasItems() {
		t.Error("items were marked")
	}
}

// withRows shows a listing without sending it through a server.
func withRows(t testing.TB, count int) *driver {
	server := mcptest.New(t, mcptest.HTTP)
	server.Put("load://first", "ready")
	d := drive(t, server).wait("ready")
	resources := make([]resource.Resource, count)
	for i := range resources {
		resources[i].URI = fmt.Sprintf("load://repo/pkg%04d/mod%02d/item%07d.json", i/1000, i/50%20, i)
	}
	tree := catalog.NewTree()
	tree.Add(resources)
	d.m.servers.Catalog = catalog.New() // the real one would lay its own rows out again
	d.m.tree.SetLayout(catalog.NewLayout(catalog.Source{Name: "a", Tree: tree}))
	return d
}

func BenchmarkKeyToFrame(b *testing.B) {
	for _, count := range []int{100, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			d, names := withRows(b, count), strings.Fields("j j ctrl+d G k - = g")
			for i := 0; b.Loop(); i++ {
				d.press(names[i%len(names)])
			}
		})
	}
}

func TestAHitInALaterPartOpensThere(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Put("demo://a", "")
	server.Handle(
		"resources/read", mcptest.Reply(`{"contents":[{"text":"one\ntwo\n"},{"text":"three\nneedle\nfive\n"}]}`),
	)
	d := drive(t, server).wait("part 1/2", "> next part")
	d.press("ctrl+f", "n", "e", "e", "enter").wait("a:4").press("enter").wait("part 2/2", "five")
}

func TestTheHeaderCountsTheContextsSubscriptions(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	for _, name := range []string{"a", "b", "c"} {
		server.Put("demo://"+name, "content of "+name)
	}
	drive(t, server).wait("content of a", "1 live").press("space", "space").wait("content of c", "3 live")
}

func TestAListedURIWithoutSlashesIsALink(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Put("app:a", "note:this and see:app:info.")
	server.Put("app:info", "the information")
	drive(t, server).wait("note:this").press("enter", "enter").wait("the information")
}

func TestAnIncompleteListingSaysWhy(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Handle("resources/list", mcptest.Reply(`{"resources":[{"uri":"demo://a","name":"a"}],"nextCursor":"again"}`))
	drive(t, server).wait("the listing is incomplete").press("k").wait("1 resource · incomplete", "? help")
}

func TestAFailedCallIsNotCopiedAndCanBeTriedAgain(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.PutPrompt(mcptest.Prompt{Name: "ask", Text: "about {topic}", Arguments: []mcptest.Argument{{Name: "topic"}}})
	server.Handle("prompts/get", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "broken"}))
	d := drive(t, server).wait("enter get").press("tab", "enter", "x", "enter").wait("ask failed")
	d.press("y").wait("no content on screen").press("enter").wait("Prompt · ask")
}

func TestMovingOnReleasesKeysThatWaitForASlowRead(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
		server.PutDocument(mcptest.Document{URI: "demo://a", Name: "a"})
		server.PutDocument(mcptest.Document{URI: "demo://b", Name: "b", Description: "the second one"})
		server.Handle("resources/read", mcptest.Fail(mcptest.ErrNoReply))
		if screen := drive(t, server).wait("Reading…").press("v", "j").screen(); !strings.Contains(
			screen, "the second one",
		) {
			t.Errorf("the cursor waits for the read:\n%s", screen)
		}
	})
}

func TestHintsSayWhatEscapeDoes(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Put("demo://a", "before")
	server.PutPrompt(mcptest.Prompt{Name: "ask", Text: "about {topic}", Arguments: []mcptest.Argument{{Name: "topic"}}})
	server.Handle("prompts/get", mcptest.Fail(mcptest.ErrNoReply))
	d := drive(t, server).wait("before", "● live", "Prompts")
	server.Put("demo://a", "after")
	d.wait("after").press("d").wait("esc newest").press("G", "enter", "x", "enter").wait("Running ask", " esc cancel ")
}

func TestKeysTypedAheadDoNotAnswerAServersQuestion(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		server.Put("demo://a", "content of a")
		server.Put("demo://b", "content of b")
		d := drive(t, server).wait("content of a")
		server.Handle("resources/read", func(request *mcptest.Request) (any, error) {
			if _, err := request.Elicit("May I?", `{"type":"object","properties":{}}`); err != nil {
				return nil, err
			}
			return request.Default()
		})
		d.press("j", "tab", "G", "enter").wait("May I?").press("enter").wait("content of b")
	})
}

func TestTheFooterSaysWhenAMarkedItemHasFailed(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Put("demo://a", "")
	server.Handle("resources/read", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "broken"}))
	drive(t, server).wait("Cannot read it").press("space").wait("context: 1 · 0 tokens, 1 failed")
}

func TestADeletedResourceStaysOnlyWhileItIsWatched(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Put("demo://doomed", "last words")
	server.Put("demo://other", "the other")
	d := drive(t, server).wait("last words").press("w", "j").wait("the other")
	server.Remove("demo://doomed")
	d.wait("1 resource", "1 changed").press("k").wait("✗ deleted", "last words").press("w", "j")
	d.until("its row has gone", func() bool { return !strings.Contains(d.screen(), "doomed") })
}

func TestPrintingWaitsForASlowContext(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
		server.Put("demo://a", "worth the wait")
		server.Handle("resources/read", func(request *mcptest.Request) (any, error) {
			time.Sleep(5 * time.Second)
			return request.Default()
		})
		d := driveWith(t, Options{Picking: true}, server).wait("Reading…").press("space", "b", "enter")
		d.until("the output", func() bool { return strings.Contains(d.m.context.Picked(), "worth the wait") })
	})
}

func TestHelpGoesBackToTheScreenThatItWasAbout(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Put("demo://a", "content of a")
	d := drive(t, server).wait("content of a").press("s", "?").wait("Keys")
	d.press("q").wait("x disconnect").press("x").wait("Disconnected from a").press("s").wait("No server")
}
