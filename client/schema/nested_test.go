package schema_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/schema"
)

const nestedSchema = `{"properties": {
	"a": {"$ref": "#/$defs/node"},
	"a.zip": {"type": "integer"},
	"log.options": {"properties": {"on": {"type": "boolean"}}},
	"name": {"type": "string"},
	"labels": {"type": "object", "additionalProperties": {"type": "string"}},
	"rows": {"type": "array", "items": {"properties": {"id": {"type": "integer"}}}},
	"page": {"anyOf": [{"type": "null"}, {"required": ["size"], "properties": {"size": {"default": 20}, "n": {}}}]},
	"free": {}
}, "$defs": {"node": {"properties": {
	"b": {"type": "integer"}, "s": {"type": "string"}, "tags": {"type": "array", "items": {"type": "string"}},
	"next": {"$ref": "#/$defs/node"}
}}}}`

func TestKeysWithDots(t *testing.T) {
	for _, c := range []struct{ base, words, want string }{
		{"", "a.b=1 a.s=007 a.next.next.b=2", `{"a":{"b":1,"s":"007","next":{"next":{"b":2}}}}`},
		{"", "a.tags=x a.tags=y", `{"a":{"tags":["x","y"]}}`},
		{"", "a.zip=5 a.b=1 log.options.on=yes", `{"a.zip":5,"a":{"b":1},"log.options":{"on":true}}`},
		{"", "labels.app.kubernetes.io/name=7", `{"labels":{"app.kubernetes.io/name":"7"}}`},
		{"", "rows.1.id=2 rows.0.id=1", `{"rows":[{"id":1},{"id":2}]}`},
		{"", "page.n=2", `{"page":{"n":2,"size":20}}`},
		{"", `free.x.y=1 free.p\.q=z`, `{"free":{"x":{"y":1},"p.q":"z"}}`},
		{
			`{"a":{"b":1,"s":"x"},"rows":[{"id":1}]}`, "a.b=2 rows.1.id=3",
			`{"a":{"b":2,"s":"x"},"rows":[{"id":1},{"id":3}]}`,
		},
		{`{"page":null}`, "page.size=1", `{"page":{"size":1}}`},

		{"", "a={} a.b=1", "a and a.b are both given"},
		{"", "a.next.b=1 a.next={}", "a.next and a.next.b are both given"},
		{"", "a.b=1 a.b=2", "a.b is given twice"},
		{"", "a.b=x", `a.b: "x" is not a number`},
		{"", "a.c=1", `no argument "a.c"`},
		{"", "name.first=A", "name.first: name is of type string, which has no members"},
		{`{"free":5}`, "free.x=1", "free is already given as a value that has no members"},
		{"", "rows.id=1", "as in rows.0.id"},
		{"", "rows.999999999999.id=1", "rows.0 is not given"},
		{"", "free" + strings.Repeat(".x", 1000) + "=1", "more than 64 parts"},
	} {
		var pairs []schema.Pair
		for word := range strings.FieldsSeq(c.words) {
			key, value, _ := strings.Cut(word, "=")
			pairs = append(pairs, schema.Pair{Key: key, Value: value})
		}
		got, err := schema.Arguments(jsontext.Value(nestedSchema), c.base, pairs)
		if err == nil && string(got) != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80s: got %s, %v; want %s", c.words, got, err, c.want)
		}
	}
}
