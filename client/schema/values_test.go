package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/schema"
)

const sample = `{
	"type": "object",
	"properties": {
		"text": {"type": "string", "minLength": 1},
		"count": {"type": "integer", "default": 3, "maximum": 9007199254740991},
		"ratio": {"anyOf": [{"type": "number"}, {"type": "null"}], "default": null},
		"loud": {"type": "boolean"},
		"mode": {"$ref": "#/$defs/a~1mode", "description": "nearest wins"},
		"colour": {"oneOf": [{"const": "#f00", "title": "Red"}, {"const": "#0f0", "title": "Green"}]},
		"tags": {"type": "array", "items": {"enum": ["a", "b", "c,d"]}},
		"ids": {"type": "array", "items": {"type": "integer"}},
		"child": {"$ref": "#"},
		"either": {"type": ["string", "integer"]},
		"anything": true,
		"never": false
	},
	"required": ["text"],
	"$defs": {"a/mode": {"enum": [1, 2], "enumNames": ["one", "two"], "description": "furthest"}}
}`

func TestFields(t *testing.T) {
	for source, want := range map[string]string{
		sample: "text* string [length ≥ 1]; count integer =3; ratio number or null; loud boolean; mode any one " +
			"two; colour any Red Green; " +
			"tags array a b c,d; ids array of integer; child object; either string or integer; anything any",
		`{"allOf":[{"properties":{"b":{}}},{"properties":{"a":{}},"required":["b",` +
			`"c"]}]}`: "b* any; a any; c* any",
		`{"oneOf":[{"properties":{"k":{"const":1},"a":{}},"required":["a"]},{"properties":{"k":{"const":2},` +
			`"b":{}}}]}`: "k any; a any; b any",
		`{"properties":{"a":{"type":7,"enum":"x","description":[]},"b":{"$ref":"#/properties/b"}},` +
			`"required":true}`: "a any; b any",
		`{"properties":{"a":{"$ref":"#/$defs/list/1"}},"$defs":{"list":[{},{"type":"string",` +
			`"format":"date"}]}}`: "a string [date]",
		`null`: "",
	} {
		var got []string
		for _, field := range schema.Fields(jsontext.Value(source)) {
			line := field.Name + map[bool]string{true: "*"}[field.Required] + " " + field.Type()
			for _, option := range field.Options {
				line += " " + option.Label
			}
			if field.Default != nil {
				line += " =" + string(field.Default)
			}
			if limits := field.Limits(); limits != nil {
				line += fmt.Sprint(" ", limits)
			}
			got = append(got, line)
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestArguments(t *testing.T) {
	for _, c := range []struct{ schema, base, pairs, want string }{
		{sample, "", "", `{}`},
		{sample, "", "text=007|count=007|ratio=.5|loud=Yes", `{"text":"007","count":7,"ratio":0.5,"loud":true}`},
		{
			sample, "", "count=123456789012345678901234567890|ratio=-1.10e+3",
			`{"count":123456789012345678901234567890,"ratio":-1.10e+3}`,
		},
		{sample, "", `text=null|ratio=null`, `{"text":"null","ratio":null}`},
		{sample, "", `text= "a"=b `, `{"text":" \"a\"=b "}`},
		{sample, "", "mode=2|colour=green", `{"mode":2,"colour":"#0f0"}`},
		{sample, "", "tags=a, b|tags=c,d", `{"tags":["a","b","c,d"]}`},
		{sample, "", "ids=1|ids=[2, 3]", `{"ids":[1,2,3]}`},
		{sample, "", `child={ "count": 9007199254740993 }`, `{"child":{"count":9007199254740993}}`},
		{sample, "", "either=5|anything=five", `{"either":5,"anything":"five"}`},
		{sample, "", "either=true|anything=true", `{"either":"true","anything":true}`},
		{sample, "\uFEFF{\"ids\": [1],\r\n\"other\": 1e2}", "ids=2", `{"ids":[2],"other":1e2}`},
		{
			`{"properties":{"a":{"default":1},"b":{"default":2},"c":{"default":3}},"required":["a","b"]}`, "", "b=5",
			`{"b":5,"a":1}`,
		},
		{`{"type":"object"}`, "", "a=1|b=x", `{"a":1,"b":"x"}`},
		{`{"properties":{"a":{}},"additionalProperties":{"type":"string"}}`, "", "b=1", `{"b":"1"}`},
		{`{"properties":{"a":{"type":"array","items":{"$ref":"#/properties/a"}}}}`, "", "a=[[]]|a=1", `{"a":[[],1]}`},

		{sample, "", "count=1,000", `count: "1,000" is not a number`},
		{sample, "", "count=1e99999", `count: "1e99999" is not a number`},
		{sample, "", "loud=maybe", `loud: "maybe" is neither true nor false`},
		{sample, "", "mode=3", `mode: "3" is not one of: 1, 2`},
		{sample, "", "child={\n\"a\":", `child: is not JSON: line 2: unexpected EOF`},
		{sample, "", "text=\xff", `text: is not UTF-8 text`},
		{sample, "", "text=a|text=b", `text is given twice`},
		{sample, "", "txet=a", `no argument "txet"`},
		{sample, "[]", "", `the text of the arguments is not a JSON object`},
	} {
		var pairs []schema.Pair
		for word := range strings.FieldsFuncSeq(c.pairs, func(r rune) bool { return r == '|' }) {
			key, value, _ := strings.Cut(word, "=")
			pairs = append(pairs, schema.Pair{Key: key, Value: value})
		}
		object, err := schema.Arguments(jsontext.Value(c.schema), c.base, pairs)
		got := string(object)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.pairs, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{"+1.", "a,b", "[1", "null", `{"a":1}`} {
		f.Add(sample, text)
	}
	f.Add(doubling(60), "")
	f.Fuzz(func(t *testing.T, source, text string) {
		for _, field := range schema.Fields(jsontext.Value(source)) {
			value, err := field.Parse(text)
			if err == nil && !value.IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
				t.Errorf("%s (%s) made %q of %q", field.Name, field.Type(), value, text)
			}
		}
	})
}
