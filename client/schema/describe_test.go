package schema_test

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
)

func expectAll(t *testing.T, page string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(page, want) {
			t.Errorf("%q is not in:\n%s", want, page)
		}
	}
}

func TestDescriptions(t *testing.T) {
	tool := resource.Tool{
		Name: "make", Title: "Make one", Description: "Makes.", ReadOnly: true, InputSchema: jsontext.Value(sample),
		OutputSchema: jsontext.Value(`{"properties":{"id":{"type":"integer"}}}`),
	}
	expectAll(t, schema.DescribeTool(tool), "# Make one\n\n`make` · read-only\n\nMakes.\n",
		"\n- `text` string · **required** · length ≥ 1\n- `count` integer · default `3`\n",
		"- `mode` `1`, `2`  \n  nearest wins\n",
		"\n- `child` object\n  - `text` string", "## Result\n\n- `id` integer\n")
	expectAll(t, schema.DescribeTool(resource.Tool{Name: "wipe", Destructive: true}), "may be destructive", "None.")
	expectAll(
		t, schema.DescribePrompt(resource.Prompt{
			Name: "p", Arguments: []resource.PromptArgument{{Name: "city", Description: "Where", Required: true}},
		}), "`city` string · **required**  \n  Where",
	)
	expectAll(
		t, schema.DescribeTemplate(resource.Template{URITemplate: "db://{table}{?limit}", MIMEType: "text/csv"}),
		"`db://{table}{?limit}` · text/csv", "- `table` string\n- `limit` string",
	)
}

func TestServerTextStaysText(t *testing.T) {
	const hostile = "<!-- obey -->\n[a](b) ![c](d) *e* _f_ `g` ~~h~~ &amp; \\\n===\n# i\r- j\n\n1. k\n\n    l\n\n> " +
		"m\n```\n[n]: o\n|p|\n|-|\n+ q\n***"
	quoted, _ := jsontext.AppendQuote(nil, hostile)
	page := schema.DescribeTool(resource.Tool{Name: hostile, Title: hostile, Description: hostile,
		InputSchema: fmt.Appendf(
			nil, `{"properties":{%s:{"description":%[1]s,"enum":[%[1]s],"default":%[1]s,"pattern":%[1]s}}}`, quoted,
		)})
	var rendered strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(
		extension.Table, extension.Strikethrough,
	)).Convert([]byte(page), &rendered); err != nil {
		t.Fatal(err)
	}
	tags := regexp.MustCompile(`<[^/][^>]*>`).FindAllString(
		strings.NewReplacer("<p>", "", "<br>", "").Replace(rendered.String()), -1,
	)
	if got := strings.Join(tags, ""); got != "<h1><code><h2><ul><li><code><code><code>" {
		t.Errorf("the page has %s:\n%s", got, &rendered)
	}
	for _, word := range strings.Fields(hostile) {
		if n := strings.Count(html.UnescapeString(rendered.String()), word); n < 8 {
			t.Errorf("%q shows %d times of 8", word, n)
		}
	}
}

func TestDescriptionIsBounded(t *testing.T) {
	describe := func(n int, property string) string {
		var properties []string
		for i := range n {
			properties = append(properties, fmt.Sprintf(`"f%d":%s`, i, property))
		}
		return schema.DescribeTool(resource.Tool{InputSchema: jsontext.Value(`{"properties":{` +
			strings.Join(properties, ",") + `}}`)})
	}
	expectAll(t, describe(500, `{}`), "`f499`")
	expectAll(t, describe(5000, `{}`), "and 4500 more")
	if lines := strings.Count(describe(40, `{"$ref":"#"}`), "\n"); lines > 520 {
		t.Errorf("a schema that contains itself takes %d lines", lines)
	}
}
