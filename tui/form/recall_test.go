package form_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/tui/form"
)

func (u user) recall(last form.Values) user {
	u.form.Recall(last)
	u.form.SetSize(80, 40)
	return u
}

func (u user) repeat() user {
	u.form.Repeat()
	return u
}

func TestARepeatSendsJustTheLastValues(t *testing.T) {
	const source = `{"properties": {
		"text": {"type": "string"}, "limit": {"type": "integer", "default": 10}, "any": {},
		"on": {"type": "boolean", "default": true}, "kind": {"enum": ["a", "b"]},
		"kinds": {"type": "array", "items": {"enum": ["a", "b"]}}}}`
	for _, object := range []string{
		`{}`, `{"text":""}`, `{"text":" a\tb\n"}`, `{"limit":12345678901234567890}`, `{"any":"5"}`,
		`{"any":{"x":[1,null]}}`, `{"on":false,"kind":"b","kinds":["a","b"]}`, `{"kinds":[]}`,
	} {
		last := form.Values{Object: jsontext.Value(object)}
		if got := openTool(t, true, source).recall(last).repeat().outcome().JSON; string(got) != object {
			t.Errorf("sent %s, want %s", got, object)
		}
	}
}

func TestWhatOnlyJSONCanHoldComesBackAsJSON(t *testing.T) {
	const source = `{"properties": {"n": {"type": "integer"}}}`
	last := openTool(t, true, source).do("ctrl+r", `"extra":1`, "ctrl+s").outcome().Values
	if got := openTool(
		t, true, source,
	).recall(last).sees(`"extra": 1`).repeat().outcome().JSON; string(got) != `{"extra":1}` {
		t.Errorf("sent %s", got)
	}
	last = openTool(t, true, source).do("ctrl+r", `"n":1`, "ctrl+s").outcome().Values
	openTool(t, true, source).recall(last).sees("› 1")
}

func TestARepeatStopsAtWhatTheSchemaNoLongerTakes(t *testing.T) {
	last := form.Values{Object: jsontext.Value(`{"city":"Oslo","unit":"F"}`)}
	for source, want := range map[string]string{
		`{"properties": {"city": {"type": "string"}}}`:                                  "last value of unit",
		`{"properties": {"city": {"type": "string"}, "unit": {"enum": ["C", "K"]}}}`:    "last value of unit",
		`{"properties": {"city": {"type": "integer"}, "unit": {}}}`:                     `"Oslo" is not a number`,
		`{"properties": {"city": {"type": "string"}, "unit": {}}, "required": ["day"]}`: "is required",
	} {
		openTool(t, true, source).recall(last).repeat().sees("Oslo", want)
	}
}

func TestTypingReplacesARecalledValueUnlessItIsBeingEdited(t *testing.T) {
	const source = `{"properties": {"a": {"type": "string"}, "b": {"type": "string"}, "c": {"type": "string"}}}`
	u := openTool(t, true, source).recall(form.Values{Object: jsontext.Value(`{"a":"old","b":"old","c":"old"}`)})
	got := u.do("n", "ew", "tab", "right", "er", "tab", "enter").outcome().JSON
	if string(got) != `{"a":"new","b":"older","c":"old"}` {
		t.Errorf("sent %s", got)
	}
}
