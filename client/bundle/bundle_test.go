package bundle

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
)

var (
	token    = "ghp" + "_" + strings.Repeat("a1B2c3", 6)
	password = "tr0ub" + "4dor"
)

func report(document *Document) string {
	var lines []string
	for _, finding := range document.Findings {
		lines = append(lines, document.At(finding.Line)+": "+finding.String())
	}
	return strings.Join(lines, "\n")
}

func uris(documents []*Document) (joined string) {
	for _, document := range documents {
		joined += document.Resource.URI
	}
	return joined
}

func TestSecretsAreMaskedAndReportedWithoutTheirValue(t *testing.T) {
	item := textItem("db://me:"+password+"@host/a.sh", "echo\nT="+token+"\n\nDB_PASSWORD="+password+"2\u202e\n")
	item.Resource.Description = "uses " + token
	whole := assemble(t, Options{}, item)
	got, findings := whole.String()+report(whole.Documents[0]), whole.Documents[0].Findings
	for _, want := range []string{
		"T=[masked GitHub token]\n", "a.sh:2: GitHub token masked", "a.sh:4: password masked",
		"password in the URI masked", "GitHub token in the description masked",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
	if strings.Contains(got, token) || strings.Contains(got, password) {
		t.Errorf("a secret is in\n%s", got)
	}

	id := findings[slices.IndexFunc(findings, func(f Finding) bool { return f.Line == 2 })].ID
	if got := assemble(t, Options{Except: []SecretID{id}}, item).String(); !strings.Contains(got, token) ||
		strings.Contains(got, password) {
		t.Errorf("keeping one secret gave\n%s", got)
	}
	kept := assemble(t, Options{NoMask: true}, item)
	if got := report(kept.Documents[0]); strings.Contains(kept.String(), "[masked") ||
		!strings.Contains(got, ":2: GitHub token kept") || strings.Contains(got, password) {
		t.Errorf("without masking:\n%s\n%s", kept, got)
	}
}

func privateKey() string {
	line := strings.Repeat("Qk9E", 16) + "\n"
	return "-----BEGIN PRIVATE " + "KEY-----\n" + line + line + line + "-----END PRIVATE " + "KEY-----\n"
}

func TestARangeInsideAPrivateKeyIsMasked(t *testing.T) {
	item := textItem("a.pem", privateKey())
	item.From, item.To = 3, 3
	if got := parse(t, XML, assemble(t, Options{}, item).String()); got[0] != "[masked private key]\n" {
		t.Errorf("got %q", got)
	}
}

func TestAFindingKnowsItsRowOfTheOutput(t *testing.T) {
	for format := range Format(len(layouts)) {
		whole := assemble(t, Options{Format: format}, textItem("a", "first\n"), textItem("b", privateKey()+"\n"+token+
			"\n"))
		document := whole.Documents[1]
		finding := document.Findings[1]
		line := strings.Split(whole.String(), "\n")[whole.Lines()[document.ID()]+finding.Row-1]
		if finding.Line != 7 || !strings.Contains(line, "[masked GitHub token]") {
			t.Errorf("%s: line %d is at %q", format, finding.Line, line)
		}
	}
}

func TestHiddenCharactersAreSpeltOutAndOrdinaryOnesSpared(t *testing.T) {
	const ordinary = "👩‍👩‍👧 שלום\tcafé\r\n"
	whole := assemble(t, Options{Format: JSON}, textItem("a", ordinary+"ok\u202e\U000e0041\u202e"))
	if got := parse(t, JSON, whole.String())[0]; got != ordinary+"ok<U+202E><U+E0041><U+202E>" {
		t.Errorf("got %q", got)
	}
	if got := report(whole.Documents[0]); got != "a:2: 3 hidden characters (U+202E, U+E0041) made visible" {
		t.Errorf("got %q", got)
	}
}

func TestRangesRunThroughParts(t *testing.T) {
	item := textItem("a", "1\n2\n3")
	item.Fixed.Parts = append(
		item.Fixed.Parts, resource.Part{Data: "\x00\x01", Blob: true}, resource.Part{Data: "4\n5\n"},
	)
	for _, c := range []struct {
		from, to int
		want     []string
	}{{2, 2, []string{"2\n"}}, {3, 4, []string{"3", "4\n"}}, {5, 99, []string{"5\n"}}} {
		item.From, item.To = c.from, c.to
		if got := parse(t, XML, assemble(t, Options{}, item).String()); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", item.Range(), got)
		}
	}
	item.From = 6
	if err := assemble(t, Options{}, item).Err; err == nil || !strings.Contains(err.Error(), "only 5 lines") {
		t.Errorf("past the end: %v", err)
	}
}

func TestAudience(t *testing.T) {
	item := textItem("diary", "private")
	item.Resource.Audience = resource.ForUser
	if whole := assemble(t, Options{}, item); !strings.Contains(whole.String(), "private") ||
		whole.Documents[0].Findings[0].Kind != ForUser {
		t.Errorf("named: %s", whole)
	}
	item.InBulk = true
	if whole := assemble(t, Options{}, item, textItem("b", "public")); whole.Err != nil ||
		strings.Contains(whole.String(), "diary") {
		t.Errorf("chosen in bulk: %s: %v", whole, whole.Err)
	}
}

func TestBudget(t *testing.T) {
	item := func(uri string, words int, priority float32) Item {
		item := textItem(uri, strings.Repeat(" word", words))
		item.Resource.Priority, item.Resource.HasPriority = priority, priority >= 0
		return item
	}
	items := []Item{item("a", 100, 0.9), item("b", 100, -1), item("c", 50, 0), item("d", 200, -1), item("e", 600, 1)}
	for format := range Format(len(layouts)) {
		total := assemble(t, Options{Format: format}, items...).Tokens
		if err := assemble(t, Options{Format: format, Budget: total}, items...).Err; err != nil {
			t.Errorf("at the budget: %v", err)
		}
		over, ok := errors.AsType[*OverBudgetError](assemble(
			t, Options{Format: format, Budget: total - 1}, items...,
		).Err)
		if !ok || !strings.HasPrefix(uris(over.Largest), "ed") {
			t.Errorf("one token over: %v", over)
		}
		for budget, dropped := range map[int]string{total - 1: "c", total - 200: "cd", 700: "abcd"} {
			whole := assemble(t, Options{Format: format, Budget: budget, Fit: true}, items...)
			if exact, _ := Tokens(t.Context(), whole.String()); whole.Err != nil || uris(whole.Dropped) != dropped ||
				whole.Tokens != exact || exact > budget {
				t.Errorf(
					"%s in %d: dropped %q, want %q; %d of %d tokens: %v", format, budget, uris(whole.Dropped), dropped,
					whole.Tokens, exact, whole.Err,
				)
			}
		}
		if _, ok := errors.AsType[*OverBudgetError](assemble(
			t, Options{Format: format, Budget: 20, Fit: true}, items...,
		).Err); !ok {
			t.Error("a budget that nothing fits is no error")
		}
	}
}

func TestParseBudget(t *testing.T) {
	for text, want := range map[string]int{"0": 0, "8000": 8000, "20,000": 20_000, "128K": 128_000,
		"1.1k": 1100, "1.5m": 1_500_000,
		"-1": -1, "20.000": -1, "lots": -1, "": -1, "nan": -1, "9999m": -1} {
		if got, err := ParseBudget(text); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%q: %d, %v", text, got, err)
		}
	}
}

func TestSchemas(t *testing.T) {
	const rules = `{"properties":{"port":{"type":"integer"},"password":{"pattern":"^x"}}}`
	given, err := schema.Compile([]byte(rules))
	if err != nil {
		t.Fatal(err)
	}
	text := `{"port":"80","password":"` + password + `"}`
	inListing, inContents, notJSON := textItem("a", text), textItem("a", text), textItem("a.md", text)
	inListing.Resource.Raw = `{"uri":"a","_meta":{"mcpview/schema":` + rules + `}}`
	inContents.Fixed.Parts[0].Meta = []byte(`{"mcpview/schema":` + rules + `}`)
	notJSON.Resource.MIMEType = "text/markdown"
	for _, whole := range []*Bundle{
		assemble(t, Options{}, inListing), assemble(t, Options{}, inContents),
		assemble(t, Options{Schema: given}, textItem("a", text)),
	} {
		if got := report(whole.Documents[0]); whole.Err == nil || !strings.Contains(got, "/port") ||
			!strings.Contains(got, "/password") || strings.Contains(got, password) {
			t.Errorf("%v:\n%s", whole.Err, got)
		}
	}
	if err := assemble(t, Options{Schema: given}, notJSON, textItem("b.json", `{"port":80}`)).Err; err != nil {
		t.Error(err)
	}
	if assemble(t, Options{Schema: given}, textItem("b.json", `{"port":`)).Err == nil {
		t.Error("broken JSON passed")
	}
}

func TestMeasure(t *testing.T) {
	reading := &resource.Reading{
		Parts: []resource.Part{{Data: "hello, world\n"}, {Data: "\x00\x01", Blob: true}, {Data: "\u200b"}},
	}
	stat, err := Measure(t.Context(), resource.Resource{}, reading)
	if got := fmt.Sprint(stat.Bytes, stat.Lines, stat.Tokens, stat.Hidden, " ", stat.SHA256[:12]); err != nil ||
		got != "18 2 5 1 0a8532158b8d" {
		t.Errorf("%s: %v", got, err)
	}
}

func BenchmarkPack(b *testing.B) {
	source, err := os.ReadFile("document.go")
	if err != nil {
		b.Fatal(err)
	}
	items := slices.Repeat([]Item{textItem("file:///a.go", string(source))}, 1000)
	b.SetBytes(int64(len(items) * len(source)))
	for b.Loop() {
		Assemble(b.Context(), slices.Collect(Load(b.Context(), slices.Values(items), Options{})), Options{})
	}
}

func TestAPartOfAWholeIsReported(t *testing.T) {
	for meta, want := range map[string]string{
		`{"mcpview/next":"db://t?offset=2"}`: "the next is db://t?offset=2", `{"mcpview/dropped":2000}`: "first 2.0 kB",
	} {
		item := Item{Fixed: &resource.Reading{Parts: []resource.Part{{Data: "[]", Meta: []byte(meta)}}}}
		if found := render(t.Context(), item, item.Fixed, Options{}).Findings; len(found) != 1 ||
			found[0].Kind != Partial || !strings.Contains(found[0].Detail, want) {
			t.Errorf("%s: got %+v", meta, found)
		}
	}
}
