package tui

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/mcptest"
)

func TestTheLogPairsBothSidesRequestsAndShowsThemWhole(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.PutTool(mcptest.Tool{
		Name: "quiz", Annotations: jsontext.Value(`{"readOnlyHint":true}`),
		Run: func(r *mcptest.Request) (any, error) {
			_, err := r.Elicit("Who?", `{"type":"object","properties":{"name":{"type":"string"}}}`)
			return mcptest.Raw(`{"content":[],"padding":"` + strings.Repeat("x ", 2000) + `","last":"the end"}`), err
		},
	})
	d := drive(t, server)
	d.m.options.Workspace.Log().KeepMessages()
	d.wait("Tools").goTo("quiz").press("enter", "enter").wait("Who?").press("Z", "o", "e", "enter").wait("answered")

	d.press("@", "/").press(strings.Split("who?", "")...).press("enter")
	d.wait("following · 2", "← request #", "→ reply #", "without your answers", `"action": "accept"`)
	if strings.Contains(d.screen(), "Zoe") {
		t.Errorf("the log has an answer:\n%s", d.screen())
	}
	d.press("/", "esc", "/").press(strings.Split("padding", "")...).press("enter")
	d.wait(`"padding": "`, "following · 2")
	d.press("h").wait(`"name": "quiz"`).press("enter", ">").wait("╭─ ← reply #", `"content": []`)
	d.press("G").wait(`"last": "the end"`).press("esc").wait("following · 2")
}
