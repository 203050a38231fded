package form_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/form"
)

var theme = themes.Default(true)

// user fills in a form on a small screen, and waits for each of its commands.
type user struct {
	*testing.T
	form *form.Model
}

func open(t *testing.T, m *form.Model) user {
	m.SetSize(48, 11)
	u := user{t, m}
	u.await(m.Init())
	return u
}

func openTool(t *testing.T, readOnly bool, inputSchema string) user {
	return open(t, form.ForTool(theme, resource.Tool{
		Name: "make", ReadOnly: readOnly, Destructive: true, InputSchema: jsontext.Value(inputSchema),
	}))
}

func (u user) await(cmd tea.Cmd) {
	for cmd != nil {
		result, arrived := cmd().(feed.Msg)
		if !arrived {
			return
		}
		cmd = result()
	}
}

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace,
	"backspace": tea.KeyBackspace, "delete": tea.KeyDelete,
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "home": tea.KeyHome,
	"pgdown": tea.KeyPgDown,
}

// do presses each named key, and pastes anything else.
func (u user) do(steps ...string) user {
	for _, step := range steps {
		var msg tea.Msg = tea.PasteMsg{Content: step}
		if code, named := namedKeys[step]; named {
			msg = tea.KeyPressMsg{Code: code}
		} else if letter, isControl := strings.CutPrefix(step, "ctrl+"); isControl {
			msg = tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
		} else if len(step) == 1 {
			msg = tea.KeyPressMsg{Code: rune(step[0]), Text: step}
		}
		u.await(u.form.Update(msg))
	}
	return u
}

func (u user) screen() string {
	var screen strings.Builder
	for _, line := range u.form.Lines() {
		fmt.Fprintln(&screen, line)
	}
	return screen.String()
}

// sees also checks that the form is still open.
func (u user) sees(texts ...string) user {
	u.Helper()
	if outcome, ended := u.form.Outcome(); ended {
		u.Fatalf("the form ended with %+v", outcome)
	}
	for _, text := range texts {
		if !strings.Contains(u.screen(), text) {
			u.Fatalf("%q is not on the screen:\n%s", text, u.screen())
		}
	}
	return u
}

func (u user) outcome() form.Outcome {
	u.Helper()
	outcome, ended := u.form.Outcome()
	if !ended {
		u.Fatalf("the form is still open:\n%s", u.screen())
	}
	return outcome
}

func (u user) sent(want string) {
	u.Helper()
	if got := string(u.outcome().JSON); got != want {
		u.Errorf("sent %s, want %s", got, want)
	}
}

const everyKind = `{"type":"object","required":["name"],"properties":{
	"name":{"type":"string","description":"What to call it"},
	"count":{"type":"integer","minimum":1,"default":3},
	"loud":{"type":"boolean"},
	"size":{"enum":["small","medium","large"],"default":"medium"},
	"tags":{"type":"array","items":{"enum":["a","b","c"]}},
	"extra":{"type":"object","properties":{"depth":{"type":"integer"}}}}}`

func TestEveryKindOfField(t *testing.T) {
	openTool(t, true, everyKind).sees("name *", "What to call it", "↓ more").
		do(
			"a\tb\rc", "enter", "ctrl+u", "9007199254740993", "enter", "n", "enter", "right", "enter", "space", "left",
			"space", "enter",
		).
		sees(`{"depth": …}`, "↑ more").
		do("{", "enter", `"depth": 2`, "enter", "}", "enter").
		sent(`{"name":"a\tb\nc","count":9007199254740993,"loud":false,"size":"large","tags":["a","c"],` +
			`"extra":{"depth":2}}`)
}

func TestDefaultsAreSentAndEmptyFieldsAreNot(t *testing.T) {
	openTool(t, true, everyKind).do("x\r\n", "ctrl+s").sent(`{"name":"x","count":3,"size":"medium"}`)
	openTool(t, true, `{"properties":{"v":{"const":2}},"required":["v"]}`).do("enter").sent(`{"v":2}`)
	openTool(t, true, everyKind).do(`""`, "tab", "backspace", "tab", "tab", "backspace", "ctrl+s").sent(`{"name":""}`)
}

func TestFaultsAreShownAtTheirFields(t *testing.T) {
	openTool(t, true, everyKind).do("ctrl+s").sees("✗ is required").
		do("x", "tab", "z", "ctrl+s").sees(`"3z" is not a number`).
		do("ctrl+u", "0", "ctrl+s").sees("minimum: got 0, want 1").
		do(
			"backspace", "down", "down", "down", "down", `{"depth":"deep"}`, "enter",
		).sees("depth: got string, want integer").
		do("left", "ctrl+w", "backspace", "7", "enter").sent(`{"name":"x","size":"medium","extra":{"depth":7}}`)
	openTool(t, true, `{"minProperties":1,"properties":{"a":{}}}`).do("enter").sees("minProperties")
}

func TestAsksOnceMoreUnlessReadOnly(t *testing.T) {
	openTool(t, true, `{}`).sees("enter to run").do("enter").sent(`{}`)
	openTool(t, false, `{}`).do("enter").sees("Run make? It may be destructive.").do("enter").sent(`{}`)
	openTool(t, false, everyKind).do(
		"x", "ctrl+s", "ignored", "esc", "y", "ctrl+s", "y",
	).sent(`{"name":"xy","count":3,"size":"medium"}`)

	held := openTool(t, false, `{}`).do("enter")
	held.form.Update(tea.KeyPressMsg{Code: tea.KeyEnter, IsRepeat: true})
	if outcome := held.sees("Run make?").do("esc").outcome(); !outcome.Cancelled || outcome.JSON != nil {
		t.Errorf("got %+v", outcome)
	}
}

func TestEditingAsJSON(t *testing.T) {
	openTool(t, true, everyKind).do("ctrl+r").sees(`"count": 3,`).do("enter").sees("name: is required").
		do(
			"up", "up", "home", `"name": "", "other": null,`, "enter",
		).sent(`{"name":"","other":null,"count":3,"size":"medium"}`)
	openTool(t, true, `{}`).do("ctrl+r", "ctrl+k", "ctrl+u", "[]", "enter").sees("is not a JSON object")
}

func TestFieldLimit(t *testing.T) {
	withFields := func(n int) user {
		var properties []string
		for i := range n {
			properties = append(properties, fmt.Sprintf(`"f%d":{"type":"integer"}`, i))
		}
		return openTool(t, true, `{"properties":{`+strings.Join(properties, ",")+`}}`)
	}
	withFields(200).sees("f0").do("1", "ctrl+s").sent(`{"f0":1}`)
	withFields(5000).sees("arguments").do(`"f4999": 1`, "enter").sent(`{"f4999":1}`)
}

func TestLongListOfOptions(t *testing.T) {
	var options []string
	for i := range 1000 {
		options = append(options, fmt.Sprint(i))
	}
	openTool(t, true, `{"properties":{"n":{"enum":[`+strings.Join(options, ",")+`]}}}`).
		do("left").sees("● 999", "1000 of 1000").do("7", "7").sees("● 70").do("enter").sent(`{"n":70}`)
}

func TestRequestForInput(t *testing.T) {
	request := resource.InputRequest{Server: "shop", Message: "Who are you?", Schema: jsontext.Value(
		`{"properties":{"mail":{"type":"string","title":"Your address","format":"email"},"news":{"type":"boolean",` +
			`"default":true}}}`)}
	for want, steps := range map[string][]string{
		`accept {"mail":"a@example.com","news":true}`: {"a@example.com", "enter", "enter"},
		`decline `: {"typed", "ctrl+x"},
		`cancel `:  {"typed", "esc"},
	} {
		u := open(t, form.ForInput(theme, request)).sees("Who are you?", "Your address")
		if got := u.do(steps...).outcome().Input; got.Action+" "+string(got.Content) != want ||
			!strings.HasPrefix(u.form.Title(), "shop asks") {
			t.Errorf("%s gave %s %s, want %s", u.form.Title(), got.Action, got.Content, want)
		}
	}
	open(t, form.ForInput(theme, request)).do("nobody", "ctrl+s").sees("not valid email")

	request.Message = strings.Repeat("Terms.\n", 15) + "The end."
	open(
		t, form.ForInput(theme, request),
	).sees("Terms.").do("pgdown").sees("The end.").do("pgdown", "pgdown", "a").sees("› a")
}

func TestRequestToOpenAPage(t *testing.T) {
	t.Setenv("SSH_CONNECTION", "set")
	ask := func(address string) user {
		return open(t, form.ForInput(theme, resource.InputRequest{Server: "shop", Message: "Pay here", URL: address}))
	}
	u := ask("https://bank.example@example.com/pay").sees(
		"https://bank.example@example.com/pay", "Goes to example.com", "before the @",
	)
	if got := u.do("ctrl+s", "enter").sees("Open it yourself").do("enter").outcome().Input; got.Action != "accept" ||
		got.Content != nil {
		t.Errorf("got %+v", got)
	}
	if got := ask("file:///bin/sh").do(
		"enter", "enter",
	).sees("only http and https").do("ctrl+x").outcome().Input; got.Action != "decline" {
		t.Errorf("got %+v", got)
	}
}

func TestAnyKeysAtAnySizeStayInTheBox(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	steps := strings.Fields(`enter tab space backspace delete up down left right home pgdown ctrl+w ctrl+u ctrl+k ` +
		`ctrl+j ctrl+r ctrl+s { " 世界世界世界世界世界世界 a`)
	steps = append(steps, "\x1b[2J\n\n\n", strings.Repeat("long ", 100))
	for range 20 {
		u := openTool(t, false, everyKind)
		for range 60 {
			u.do(steps[random.IntN(len(steps))])
			width, height := random.IntN(60), random.IntN(24)
			u.form.SetSize(width, height)
			lines := u.form.Lines()
			for _, line := range lines {
				if len(lines) > height || line.Width() > width || strings.ContainsRune(line.String(), '\x1b') {
					t.Fatalf("at %dx%d there are %d lines, among them %q", width, height, len(lines), line)
				}
			}
		}
	}
}
