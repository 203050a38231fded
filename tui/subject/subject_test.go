package subject

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/form"
	"github.com/mcpview/mcpview/tui/internal/looptest"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/preview"
)

// fixture is a Model on a server with the resources demo://a to demo://d and the prompt "ask", under fake time.
type fixture struct {
	*Model
	*looptest.Loop
	t      *testing.T
	server *mcptest.Server
}

func withFixture(t *testing.T, manual bool, test func(*fixture)) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		for _, name := range []string{"a", "b", "c", "d"} {
			server.Put("demo://"+name, "content of "+name)
		}
		server.PutDocument(mcptest.Document{URI: "demo://folder", Name: "folder", MIMEType: "inode/directory"})
		server.PutPrompt(mcptest.Prompt{Name: "ask", Text: "the answer"})
		theme, servers := themes.Default(true), connections.New(t.Context(), keys.Defaults())
		options := Options{Theme: theme, Keys: keys.Defaults(), Servers: servers, Preview: preview.New(theme)}
		options.Manual = manual
		f := &fixture{Model: New(t.Context(), options), t: t, server: server}
		f.Loop = looptest.New(t, func(msg tea.Msg) tea.Cmd {
			if apply, ok := msg.(feed.Msg); ok {
				return apply()
			}
			return nil
		})
		t.Cleanup(options.Preview.Close)
		f.Start(servers.Attach(server.Connect(client.Options{Timeout: 10 * time.Second})))
		f.Start(servers.Follow(func() tea.Cmd { return nil }))
		f.Pass(time.Second)
		test(f)
	})
}

func (f *fixture) moveTo(kind catalog.Kind, id string) {
	f.t.Helper()
	layout := f.options.Servers.Snapshot.Layout
	index, found := layout.Find(catalog.Key{Server: "fake", Kind: kind, ID: id})
	if !found {
		f.t.Fatalf("no row for %s", id)
	}
	f.Start(f.SetCursor(Cursor{Layout: layout, Index: index, UserMoved: true}))
}

// want checks the state, and that the placeholder has text. With no text, there must be no placeholder.
func (f *fixture) want(state State, text string) {
	f.t.Helper()
	box, needed := f.Placeholder(200, 20)
	var shown strings.Builder
	for _, line := range box.Body {
		fmt.Fprintln(&shown, line.String())
	}
	if f.State() != state || needed != (text != "") || !strings.Contains(shown.String(), text) {
		f.t.Fatalf("state %d, want %d with %q. The placeholder:\n%s", f.State(), state, text, &shown)
	}
}

func TestEachKindOfRowHasItsState(t *testing.T) {
	withFixture(t, false, func(f *fixture) {
		if f.State() != noRow {
			f.t.Errorf("state %d with no row", f.State())
		}
		f.moveTo(catalog.Branch, "Prompts")
		f.want(noContent, "ask")
		f.moveTo(catalog.Resource, "demo://folder")
		f.want(directory, "Press enter to list it")
		f.moveTo(catalog.Resource, "demo://a")
		f.Pass(time.Second)
		f.want(Shown, "")
	})
}

func TestOldContentStaysForAMomentAndASlowReadEndsWithAdvice(t *testing.T) {
	withFixture(t, false, func(f *fixture) {
		f.moveTo(catalog.Resource, "demo://a")
		f.Pass(time.Second)
		f.server.Handle("resources/read", func(request *mcptest.Request) (any, error) {
			<-request.Context.Done()
			return nil, mcptest.ErrNoReply
		})
		f.moveTo(catalog.Resource, "demo://b")
		f.Pass(slowAfter - time.Millisecond)
		f.want(loading, "")
		f.Pass(2 * time.Millisecond)
		f.want(Slow, "Reading…")
		f.Pass(11 * time.Second)
		f.want(readFailed, "raise --timeout")
	})
}

func TestAHeldKeyReadsOnlyWhereTheCursorRests(t *testing.T) {
	withFixture(t, false, func(f *fixture) {
		for _, name := range []string{"a", "b", "c", "d"} {
			f.moveTo(catalog.Resource, "demo://"+name)
			f.Pass(restExternal / 2)
		}
		f.Pass(time.Second)
		f.want(Shown, "")
		if reads := f.server.Count("resources/read"); reads != 3 {
			f.t.Errorf("%d reads, want the first row's, and the last's before and after it subscribes", reads)
		}
	})
}

func TestManualModeReadsOnlyWhenAsked(t *testing.T) {
	withFixture(t, true, func(f *fixture) {
		f.moveTo(catalog.Resource, "demo://a")
		f.Pass(time.Minute)
		f.want(notRead, "Press enter to read it")
		f.Start(f.Read())
		f.Pass(time.Second)
		f.want(Shown, "")
	})
}

func TestAWatchGoesOnWhenTheCursorLeaves(t *testing.T) {
	withFixture(t, false, func(f *fixture) {
		f.moveTo(catalog.Resource, "demo://a")
		f.Start(f.ToggleWatch())
		f.Pass(time.Second)
		f.moveTo(catalog.Resource, "demo://b")
		f.server.Put("demo://a", "changed")
		f.Pass(time.Second)
		if live, _, changed := f.WatchCounts(); live != 1 || changed != 1 {
			f.t.Errorf("%d live and %d changed, want one of each", live, changed)
		}
	})
}

func TestAStaleReadingSaysWhyWithoutTheServerAndTheURI(t *testing.T) {
	withFixture(t, false, func(f *fixture) {
		f.moveTo(catalog.Resource, "demo://a")
		f.Pass(time.Second)
		f.server.Handle("resources/read", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "broken"}))
		f.Start(f.ReadAgain())
		f.Pass(time.Second)
		f.want(Shown, "")
		if got := f.Details().State.Text; got != "! stale: broken (error -32603)" {
			f.t.Errorf("got %q", got)
		}
	})
}

func TestACallRunsAndThenAnswersOrFails(t *testing.T) {
	withFixture(t, false, func(f *fixture) {
		call := func() {
			opened := f.Form()
			f.Start(opened.Submit(form.Outcome{}))
			opened.Closed()
		}
		f.moveTo(catalog.Prompt, "ask")
		call()
		f.want(Calling, "Press esc to cancel")
		f.Pass(time.Second)
		f.want(Shown, "")
		if item, _ := f.ShownItem(); !strings.Contains(item.Fixed.Parts[0].Data, "the answer") {
			f.t.Errorf("the result is %+v", item.Fixed)
		}

		f.server.Handle("prompts/get", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "broken"}))
		call()
		f.Pass(time.Second)
		f.want(CallFailed, "ask failed")
		f.Start(f.DismissCall())
		f.Pass(time.Second)
		f.want(Shown, "")
	})
}

func TestADescriptionThatComesLateDoesNotCoverAResult(t *testing.T) {
	withFixture(t, false, func(f *fixture) {
		f.moveTo(catalog.Prompt, "ask")
		f.Pass(time.Second)
		describe, opened := f.showDefinitionOrResult(), f.Form()
		f.Start(opened.Submit(form.Outcome{}))
		opened.Closed()
		f.Pass(time.Second)
		f.Start(describe)
		f.Pass(time.Second)
		if shown := f.options.Preview.Part().Data; !strings.Contains(shown, "the answer") {
			f.t.Errorf("the preview has %q", shown)
		}
	})
}
