package tui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/tui/form"
)

// goTo moves to the row that a filter finds.
func (d *driver) goTo(name string) *driver {
	d.press("/").press(strings.Split(name, "")...).press("enter")
	d.until("the cursor on "+name, func() bool { return strings.HasSuffix(d.m.subject.Row().Key.ID, name) })
	return d
}

func TestACallIsRepeatedFromAnywhereAndAsksAsItsToolNowDemands(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Put("demo://notes.txt", "some notes")
	tally := mcptest.Tool{
		Name: "tally", Description: "Harmless", Annotations: jsontext.Value(`{"readOnlyHint":true}`),
		InputSchema: jsontext.Value(`{"properties":{"of":{"type":"string"}}}`),
		Run: func(r *mcptest.Request) (any, error) {
			text := func(text string) mcptest.Object { return mcptest.Object{"type": "text", "text": text} }
			count := fmt.Sprintf("run %d of %s", min(server.Count("tools/call"), 2), r.Params.Arguments)
			return mcptest.Object{"content": []mcptest.Object{text("The tally"), text(count)}}, nil
		},
	}
	server.PutTool(tally)
	d := drive(t, server).wait("some notes", "Tools").press(".").wait("has been called yet")
	d.goTo("tally").wait("Harmless").press("enter", "x", "enter").wait("The tally")

	d.press("esc", "esc").goTo("notes.txt").wait("some notes")
	d.press(".").wait(`run 1 of {"of":"x"}`, `run 2 of {"of":"x"}`)
	d.press(".").wait("the same as before")

	tally.Annotations = nil
	server.PutTool(tally)
	d.press("ctrl+r", ".").wait("Run tally?", "› x").press("esc", "esc")
	if count := server.Count("tools/call"); count != 3 {
		t.Fatalf("the tool ran %d times", count)
	}
	d.press(".").wait("Run tally?").press("y")
	d.until("the fourth call", func() bool { return server.Count("tools/call") == 4 })
}

func TestAFormFromBeforeARestartDoesNotRunAToolThatNowWrites(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	tool := mcptest.Tool{
		Name: "tally", Description: "Harmless", Annotations: jsontext.Value(`{"readOnlyHint":true}`),
		InputSchema: jsontext.Value(`{"type":"object"}`),
		Run: func(*mcptest.Request) (any, error) {
			t.Error("the tool ran unasked")
			return mcptest.Object{}, nil
		},
	}
	server.PutTool(tool)
	d := drive(t, server).wait("Tools").goTo("tally").wait("Harmless")
	outdated := d.m.subject.Form()

	tool.Annotations, tool.Description = nil, "Writes"
	server.PutTool(tool)
	d.press("ctrl+r").wait("Reconnected", "Writes")
	d.Start(outdated.Submit(form.Outcome{JSON: jsontext.Value(`{}`)}))
	d.wait("no longer read-only")
}

func TestAnOpenFormTakesTheDefinitionOfARestartedServer(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	tool := mcptest.Tool{
		Name: "tally", Description: "Harmless", Annotations: jsontext.Value(`{"readOnlyHint":true}`),
		InputSchema: jsontext.Value(`{"properties":{"of":{"type":"string"}}}`),
		Run: func(r *mcptest.Request) (any, error) {
			echo := mcptest.Object{"type": "text", "text": string(r.Params.Arguments)}
			return mcptest.Object{"content": []mcptest.Object{echo}}, nil
		},
	}
	server.PutTool(tool)
	d := drive(t, server).wait("Tools").goTo("tally").wait("Harmless").press("enter", "x").wait("› x")

	tool.Annotations = nil
	tool.InputSchema = jsontext.Value(`{"properties":{"unit":{"type":"string"},"of":{"type":"string"}}}`)
	server.PutTool(tool)
	d.m.subject.Server().Restart() // as a save does; the form has the keys
	d.wait("The definition has changed", "unit")
	d.until("the restart", func() bool { return d.m.subject.Server().Status().State == client.Connected })
	d.press("y", "enter").wait("Run tally?").press("enter").wait(`"xy"`)
}
