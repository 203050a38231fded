package form_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/go-json-experiment/json"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/form"
)

// servePlaces completes countries, and the cities of the country already chosen.
func servePlaces(server *mcptest.Server) *client.Conn {
	server.Handle("completion/complete", func(r *mcptest.Request) (any, error) {
		var asked struct {
			Argument struct{ Value string }
			Context  struct{ Arguments map[string]string }
		}
		err := json.Unmarshal(r.RawParams, &asked, json.MatchCaseInsensitiveNames(true))
		places := map[string][]string{
			"": {"Nepal", "Norway", "Peru"}, "Norway": {"Oslo", "Tromsø"},
		}[asked.Context.Arguments["country"]]
		places = slices.DeleteFunc(places, func(place string) bool {
			return !strings.HasPrefix(place, asked.Argument.Value)
		})
		return mcptest.Object{"completion": mcptest.Object{"values": places}}, err
	})
	return server.Connect(client.Options{})
}

var weather = resource.Template{URITemplate: "weather://{country}{/city}{?days}"}

func TestTemplateCompletesAndShowsItsURI(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		conn := servePlaces(server)
		u := open(t, form.ForTemplate(t.Context(), theme, conn, weather)).sees("Nepal", "Peru", "→ weather://\n").
			do("N", "o").sees("Norway", "→ weather://No\n").
			do("tab").sees("→ weather://Norway\n").
			do("tab").sees("Oslo").
			do("down", "down").sees("→ weather://Norway/Troms%C3%B8\n").
			do("enter", "1 2", "enter")
		if got := u.outcome().URI; got != "weather://Norway/Troms%C3%B8?days=1%202" {
			t.Errorf("got %s", got)
		}
	})
}

func TestEnterKeepsWhatWasTypedAndFailedCompletionsDoNotBlock(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		conn := servePlaces(server)
		u := open(t, form.ForTemplate(t.Context(), theme, conn, weather)).do("N").sees("Nepal")
		server.Handle("completion/complete", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "broken"}))
		if got := u.do("enter", "x", "ctrl+s").outcome().URI; got != "weather://N/x" {
			t.Errorf("got %s", got)
		}
	})
}

func TestLateCompletionsAreDropped(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		conn := servePlaces(server)
		u := user{t, form.ForTemplate(t.Context(), theme, conn, weather)}
		u.form.SetSize(48, 11)
		ask := u.form.Init()().(feed.Msg)()
		late := ask().(feed.Msg)
		superseded := u.form.Update(tea.PasteMsg{Content: "P"})
		u.do("e").await(superseded)
		u.await(late())
		if screen := u.sees("Peru").screen(); strings.Contains(screen, "Nepal") ||
			server.Count("completion/complete") != 2 {
			t.Errorf("after %d requests:\n%s", server.Count("completion/complete"), screen)
		}
	})
}

func TestPromptTakesItsArguments(t *testing.T) {
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		conn := servePlaces(server)
		prompt := resource.Prompt{
			Name: "trip", Arguments: []resource.PromptArgument{{Name: "country", Required: true}, {Name: "city"}},
		}
		u := open(
			t, form.ForPrompt(t.Context(), theme, conn, prompt),
		).do("ctrl+s").sees("is required").do("down", "enter", "enter")
		if got := u.outcome().Arguments; !maps.Equal(got, map[string]string{"country": "Nepal"}) {
			t.Errorf("got %v", got)
		}
	})
}
