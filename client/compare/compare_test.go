package compare_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/compare"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

func twoServers(t *testing.T) (old, new *mcptest.Server) {
	t.Parallel()
	return mcptest.New(t, mcptest.HTTP), mcptest.New(t, mcptest.ModernHTTP)
}

func between(old, new *mcptest.Server) *compare.Comparison {
	return compare.New(old.Connect(client.Options{}), new.Connect(client.Options{}), compare.Options{})
}

// report is the text of all differences without their tokens, and the errors.
func report(t *testing.T, old, new *mcptest.Server) (text string, err error) {
	for d, failure := range between(old, new).Differences(t.Context()) {
		err = errors.Join(err, failure)
		if failure == nil {
			d.Tokens = 0
			text += d.Text()
		}
	}
	return text, err
}

func expect(t *testing.T, old, new *mcptest.Server, want string) {
	t.Helper()
	if got, err := report(t, old, new); got != want || err != nil {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
	}
}

func numberedLines(word string) (text string) {
	for i := range 20 {
		text += fmt.Sprintln(word, i)
	}
	return text
}

func TestResourcesAreAddedRemovedRenamedAndChanged(t *testing.T) {
	old, new := twoServers(t)
	for uri, text := range map[string]string{
		"a://same": "1", "a://text": "high\n", "a://crlf": "a\nb\n", "a://gone": "x", "a://empty": "",
		"a://moved": "keep", "a://edited": numberedLines("line"),
	} {
		old.Put(uri, text)
	}
	for uri, text := range map[string]string{
		"a://same": "1", "a://text": "low\x1b\n", "a://crlf": "a\r\nb\r\n", "a://blank": "",
		"a://to/moved": "keep", "a://to/other": numberedLines("line") + "more\n",
	} {
		new.Put(uri, text)
	}
	old.PutDocument(mcptest.Document{URI: "a://blob", Name: "b", Description: "A map", Blob: []byte{0, 1}})
	new.PutDocument(mcptest.Document{URI: "a://blob", Name: "b", Description: "A chart", Blob: []byte{0, 2, 3}})
	got, err := report(t, old, new)
	for _, want := range []string{
		"changed resource a://blob\n  description: A [-map-]{+chart+}\n  the binary content differs: 2 B → 3 B\n",
		"changed resource a://crlf\n  line ends: LF → CRLF\nchanged",
		"changed resource a://text\n@@ -1,1 +1,1 @@\n-high\n+low␛\n",
		"renamed resource a://moved → a://to/moved  (breaking)\n", "a://edited → a://to/other", " line 19\n+more\n",
		"added resource a://blank\nremoved resource a://empty  (breaking)\nremoved resource a://gone  (breaking)\n",
	} {
		if !strings.Contains(got, want) || strings.Contains(got, "same") || err != nil {
			t.Errorf("no %q in\n%s%v", want, got, err)
		}
	}
}

func TestPromptsTemplatesAndRenamedTools(t *testing.T) {
	old, new := twoServers(t)
	old.PutTool(mcptest.Tool{Name: "printEnv", Description: "Prints all the variables of the environment"})
	new.PutTool(mcptest.Tool{Name: "get-env", Description: "Returns all the variables of the environment"})
	old.PutPrompt(mcptest.Prompt{Name: "p", Arguments: []mcptest.Argument{{Name: "a"}, {Name: "b"}}})
	new.PutPrompt(mcptest.Prompt{Name: "p", Arguments: []mcptest.Argument{{Name: "b"}, {Name: "a", Required: true}}})
	old.PutTemplate(mcptest.Template{URITemplate: "a://{id}", Name: "n"})
	new.PutTemplate(mcptest.Template{URITemplate: "a://{key}", Name: "n"})
	expect(t, old, new, `renamed tool printEnv → get-env  (breaking)
  description: [-Prints-]{+Returns+} all the variables of the environment
changed prompt p  (breaking)
  argument a: now required  (breaking)
renamed template a://{id} → a://{key}
`)
}

func TestAVersionAloneIsADifferenceThatBreaksNothing(t *testing.T) {
	got := compare.DefinitionChanges(compare.Definitions{Version: "1"}, compare.Definitions{Version: "2"})
	if len(got) != 1 || got[0].Text() != "changed server\n  version: \"1\" → \"2\"\n" {
		t.Errorf("got %v", got)
	}
}

func TestSecretsAreComparedButNotShown(t *testing.T) {
	old, new := twoServers(t)
	token := func(letter string) string { return "ghp_" + strings.Repeat(letter+"7x", 12) }
	old.Put("a://s.txt", token("a")+"\n"+token("b")+"\n")
	new.Put("a://s.txt", token("a")+"\n"+token("c")+"\n")
	old.PutTool(mcptest.Tool{Name: "t", Description: "Use\n" + token("a")})
	new.PutTool(mcptest.Tool{Name: "t", Description: "Use\n" + token("b")})
	expect(t, old, new, `changed tool t
  description: Use
    [masked GitHub token{+ 2+}]
changed resource a://s.txt
@@ -1,2 +1,2 @@
 [masked GitHub token]
-[masked GitHub token 2]
+[masked GitHub token 3]
`)
}

func TestWhatFailsIsNeitherTheSameNorRemoved(t *testing.T) {
	for _, method := range []string{"resources/list", "resources/read", "tools/list"} {
		t.Run(method, func(t *testing.T) {
			whole, failing := twoServers(t)
			for _, server := range []*mcptest.Server{whole, failing} {
				server.Put("a://1", "text")
				server.PutTool(mcptest.Tool{Name: "t"})
			}
			failing.Handle(method, mcptest.Fail(&mcptest.Error{Code: -32603, Message: "disk on fire"}))
			for _, sides := range [][2]*mcptest.Server{{whole, failing}, {failing, whole}, {failing, failing}} {
				got, err := report(t, sides[0], sides[1])
				if got != "" || err == nil || !strings.Contains(err.Error(), "disk on fire") {
					t.Errorf("got %q and %v", got, err)
				}
			}
		})
	}
}

func TestTokensAreThoseThatTheChangeAdds(t *testing.T) {
	old, new := twoServers(t)
	old.Put("a://1", numberedLines("line")+"red\n"+numberedLines("row"))
	new.Put("a://1", numberedLines("line")+"red green blue\n"+numberedLines("row"))
	old.Put("a://2", `{"a":"red"}`)
	new.Put("a://2", `{"a":"red green"}`)
	var tally compare.Tally
	for d := range between(old, new).Differences(t.Context()) {
		tally.Add(d)
	}
	if tally.String() != "2 changed; +3 tokens" {
		t.Error(tally)
	}
}

func TestFollowKeepsTheMarksCurrent(t *testing.T) {
	old, new := twoServers(t)
	old.Put("a://1", "one")
	old.Put("a://2", "two")
	old.PutTool(mcptest.Tool{Name: "t"})
	new.Put("a://1", "uno")
	new.Put("a://moved", "two")
	key := func(uri string) catalog.Key { return catalog.Key{Kind: catalog.Resource, ID: uri} }
	tool := catalog.Key{Kind: catalog.Tool, ID: "t"}
	comparison := between(old, new)
	steps := []struct {
		want map[catalog.Key]catalog.Change
		then func(compare.Progress)
	}{
		{
			map[catalog.Key]catalog.Change{
				key("a://1"): catalog.Changed, key("a://moved"): catalog.Renamed, tool: catalog.Removed,
			},
			func(progress compare.Progress) {
				reading, err := comparison.OldReading(t.Context(), "a://moved")
				differences, _ := comparison.RowDifferences(t.Context(), key("a://1"))
				text := ""
				for _, d := range differences {
					text += d.Text()
				}
				if err != nil || reading.Parts[0].Data != "two" || !strings.Contains(text, "+uno") {
					t.Errorf("got %v, %v and %q", reading, err, text)
				}
				if len(progress.Marks.Tools) != 1 {
					t.Errorf("the removed tools are %v", progress.Marks.Tools)
				}
				new.Put("a://1", "one")
				new.Remove("a://moved")
			},
		},
		{
			map[catalog.Key]catalog.Change{key("a://2"): catalog.Removed, tool: catalog.Removed},
			func(compare.Progress) {
				new.Put("a://2", "two")
				new.PutTool(mcptest.Tool{Name: "t"})
			},
		},
		{nil, func(compare.Progress) {}},
	}
	for progress := range comparison.Follow(t.Context()) {
		if progress.Err != nil && !errors.Is(progress.Err, resource.ErrNotFound) {
			t.Fatal(progress.Err)
		}
		if progress.Done && maps.Equal(progress.Marks.Changes, steps[0].want) {
			steps[0].then(progress)
			steps = steps[1:]
		}
		if len(steps) == 0 {
			return
		}
	}
}

func TestFollowSeesADescriptionThatOnlyANewListingHas(t *testing.T) {
	old, new := twoServers(t)
	old.Put("a://doc/1", "one")
	new.Put("a://doc/1", "one")
	for progress := range between(old, new).Follow(t.Context()) {
		if progress.Marks.Changes[catalog.Key{Kind: catalog.Resource, ID: "a://doc/1"}] == catalog.Changed {
			return
		}
		if progress.Done {
			new.Handle("resources/list", func(*mcptest.Request) (any, error) {
				return mcptest.Raw(`{"resources":[{"uri":"a://doc/1","name":"1","description":"new"}]}`), nil
			})
			new.AnnounceList("resources")
		}
	}
}

func TestFollowComparesServersThatHaveOnlyTools(t *testing.T) {
	old, new := twoServers(t)
	new.Configure(func(settings *mcptest.Settings) { settings.Capabilities = `{"tools":{}}` })
	new.PutTool(mcptest.Tool{Name: "t"})
	for progress := range between(old, new).Follow(t.Context()) {
		if progress.Done {
			if change := progress.Marks.Changes[catalog.Key{Kind: catalog.Tool, ID: "t"}]; change != catalog.Added {
				t.Errorf("the tool is %v: %v", change, progress.Err)
			}
			return
		}
	}
}
