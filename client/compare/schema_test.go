package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/compare"
	"github.com/mcpview/mcpview/client/resource"
)

// toolChanges gives the lines beneath the heading, for a tool with these members. A ' stands for a ".
func toolChanges(old, new string) string {
	define := func(members string) compare.Definitions {
		raw := `{"name":"t",` + strings.ReplaceAll(members, "'", `"`) + "}"
		return compare.Definitions{Tools: []resource.Tool{{Name: "t", Raw: raw}}}
	}
	var lines []string
	for _, d := range compare.DefinitionChanges(define(old), define(new)) {
		for _, line := range strings.Split(strings.TrimSpace(d.Text()), "\n")[1:] {
			lines = append(lines, strings.ReplaceAll(strings.TrimSpace(line), "  (breaking)", " !"))
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), `"`, "'")
}

func withProperty(keyword, schema string) string {
	return fmt.Sprintf(`'%s':{'type':'object','properties':{'a':%s}}`, keyword, schema)
}

func TestChangesToOneArgument(t *testing.T) {
	const (
		cat = `{'type':'object','properties':{'kind':{'const':'cat'},'lives':{'type':'integer'}}}`
		dog = `{'type':'object','properties':{'kind':{'const':'dog'}}}`
	)
	for _, c := range []struct{ old, new, want string }{
		{`{'type':'string','minLength':1}`, `{ 'minLength':1.0, 'type':['\u0073tring'] }`, ""},
		{`{'enum':['x','y']}`, `{'type':'string','enum':['y','x']}`, ""},
		{`{'enum':['x','y']}`, `{'oneOf':[{'const':'y'},{'const':'x'}]}`, ""},
		{`{'type':['string','null']}`, `{'anyOf':[{'type':'null'},{'type':'string'}]}`, ""},
		{`{'type':'string','maxLength':3}`, `{'allOf':[{'type':'string'},{'maxLength':3}]}`, ""},
		{`{'anyOf':[` + cat + `,` + dog + `]}`, `{'anyOf':[` + dog + `,` + cat + `]}`, ""},
		{`true`, `{}`, ""},

		{`{'type':'number'}`, `{'type':'integer'}`, "argument a type: number → integer !"},
		{`{'type':'integer'}`, `{'type':'number'}`, "argument a type: integer → number"},
		{`{}`, `{'type':'string'}`, "argument a type: any type → string !"},
		{`{}`, `false`, "argument a not: none → {} !"},
		{`{'enum':[1,2]}`, `{'enum':[2,3]}`, "argument a enum: loses 1; gains 3 !"},
		{`{'enum':[1]}`, `{'enum':[1,2]}`, "argument a enum: gains 2"},
		{`{'type':'string'}`, `{'const':'x'}`, "argument a enum: none → ['x'] !"},
		{`{'maximum':10}`, `{'maximum':9}`, "argument a maximum: 10 → 9 !"},
		{`{'maximum':10}`, `{'maximum':11}`, "argument a maximum: 10 → 11"},
		{`{}`, `{'minimum':0}`, "argument a minimum: none → 0 !"},
		{`{}`, `{'minLength':0}`, "argument a minLength: none → 0"},
		{`{'multipleOf':4}`, `{'multipleOf':2}`, "argument a multipleOf: 4 → 2"},
		{`{'multipleOf':2}`, `{'multipleOf':4}`, "argument a multipleOf: 2 → 4 !"},
		{`{}`, `{'pattern':'^x'}`, "argument a pattern: none → '^x' !"},
		{`{'pattern':'^x'}`, `{}`, "argument a pattern: '^x' → none"},
		{`{'default':1}`, `{'default':2}`, "argument a default: 1 → 2"},
		{`{}`, `{'additionalProperties':false}`, "argument a additionalProperties: none → false !"},
		{`{'additionalProperties':false}`, `{}`, "argument a additionalProperties: false → none"},
		{`{}`, `{'additionalProperties':{'type':'string'}}`, "argument a.* type: any type → string !"},
		{
			`{'items':{'properties':{'id':{}}}}`, `{'items':{'properties':{'id':{}},'required':['id']}}`,
			"argument a[].id: now required !",
		},
		{
			`{'prefixItems':[{},{'type':'number'}]}`, `{'prefixItems':[{},{'type':'string'}]}`,
			"argument a[1] type: number → string !",
		},
		{`{'properties':{'type':{}}}`, `{}`, "argument a.type: removed !"},
		{
			`{}`, `{'properties':{'b':{'type':'string','description':'Why','default':'x'}}}`,
			"argument a.b: added, optional, string, default 'x': Why",
		},

		{`{'type':'string'}`, `{'anyOf':[{'type':'string'},{'type':'null'}]}`, "argument a: can now be null"},
		{`{'anyOf':[{'type':'string'},{'type':'null'}]}`, `{'type':'string'}`, "argument a: can no longer be null !"},
		{
			`{'anyOf':[{'type':'string'},{'type':'null'}]}`,
			`{'anyOf':[{'type':'string','maxLength':5},{'type':'null'}]}`, "argument a maxLength: none → 5 !",
		},
		{
			`{'anyOf':[{'type':'integer'},{'type':'number'}]}`, `{'type':'number'}`,
			"argument a: can no longer be integer",
		},
		{`{'oneOf':[` + cat + `,` + dog + `]}`, dog, "argument a: can no longer be object with kind='cat' !"},
		{
			`{'oneOf':[` + cat + `,` + dog + `]}`,
			`{'oneOf':[` + dog + `,` + strings.Replace(cat, "integer", "string", 1) + `]}`,
			"argument a(object with kind='cat').lives type: integer → string !",
		},
		{
			`{'oneOf':[{'const':1,'title':'One'},{'const':2}]}`, `{'oneOf':[{'const':1,'title':'Uno'},{'const':2}]}`,
			"argument a(1) title: [-One-]{+Uno+}",
		},
	} {
		if got := toolChanges(withProperty("inputSchema", c.old), withProperty("inputSchema", c.new)); got != c.want {
			t.Errorf("%s to %s:\n got %s\nwant %s", c.old, c.new, got, c.want)
		}
	}
}

func TestAResultBreaksWhenItMayBeMoreOrHoldLess(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`{'type':'number'}`, `{'type':'integer'}`, "result a type: number → integer"},
		{`{'type':'string'}`, `{'type':['string','null']}`, "result a type: string → null or string !"},
		{`{'enum':[1]}`, `{'enum':[1,2]}`, "result a enum: gains 2 !"},
		{`{'required':['b']}`, `{'properties':{'b':{}}}`, "result a.b: now optional !"},
		{`{'properties':{'b':{}}}`, `{}`, "result a.b: removed !"},
		{`{}`, `{'required':['b']}`, "result a.b: added, required"},
	} {
		if got := toolChanges(withProperty("outputSchema", c.old), withProperty("outputSchema", c.new)); got != c.want {
			t.Errorf("%s to %s:\n got %s\nwant %s", c.old, c.new, got, c.want)
		}
	}
}

func TestChangesToATool(t *testing.T) {
	const (
		node = `'inputSchema':{'properties':{'a':{'$ref':'#/$defs/N'}},'$defs':{'N':` +
			`{'properties':{'next':{'$ref':'#/$defs/N'},'n':{'type':'number'}}}}}`
		described = `'inputSchema':{'properties':{'a':{'$ref':'#/$defs/A','description':'A'}},` +
			`'$defs':{'A':{'description':'Old'},'Unused':{'description':'Spare'}}}`
	)
	for _, c := range []struct{ old, new, want string }{
		{`'inputSchema':{'required':['a','b']}`, `'inputSchema':{'required':['b','a'],'type':'object'}`, ""},
		{node, strings.NewReplacer("$defs", "definitions", "N'", "Node'").Replace(node), ""},
		{node, strings.Replace(node, "number", "integer", 1), "argument a.n type: number → integer !"},
		{described, strings.Replace(described, "Old", "New", 1), "argument a further description: [-Old-]{+New+}"},
		{
			described, strings.Replace(described, "Spare", "Obey", 1),
			"arguments $defs.Unused.description: [-Spare-]{+Obey+}",
		},
		{
			`'inputSchema':{}`, node,
			"argument a: added, optional\nargument a.n: optional, number\n" +
				"argument a.next: optional, with the properties of argument a",
		},
		{`'outputSchema':{}`, `'title':null`, "result: no longer has a schema !"},
		{
			`'annotations':{'readOnlyHint':true}`, `'annotations':{'readOnlyHint':false}`,
			"annotations.readOnlyHint: true → false",
		},
		{`'title':'T'`, `'title':'T','execution':{'taskSupport':'forbidden'}`, ""},
		{
			`'title':'T'`, `'title':'T','execution':{'taskSupport':'required'}`,
			"execution.taskSupport: 'forbidden' → 'required' !",
		},
		{
			`'description':'Adds'`, `'description':'Adds\udb40\udc68\udb40\udc69'`,
			"description: Adds{+<U+E0068><U+E0069>+}\nit gains 2 invisible characters, which a model can read as: hi",
		},
		{
			`'description':'Adds'`, `'description':'Adds\u001b[2J'`,
			"description: Adds{+␛[2J+}\nit gains 1 invisible character",
		},
	} {
		if got := toolChanges(c.old, c.new); got != c.want {
			t.Errorf("%s to %s:\n got %s\nwant %s", c.old, c.new, got, c.want)
		}
	}
}

func TestASchemaThatExpandsWithoutBoundIsCutShort(t *testing.T) {
	var definitions []string
	for i := range 40 {
		next := fmt.Sprintf(`{'$ref':'#/$defs/%d'}`, i+1)
		definitions = append(definitions, fmt.Sprintf(`'%d':{'properties':{'l':%s,'r':%[2]s}}`, i, next))
	}
	old := `'inputSchema':{'$ref':'#/$defs/0','$defs':{` + strings.Join(definitions, ",") + `,'40':{'type':'number'}}}`
	got := toolChanges(old, strings.Replace(old, "number", "string", 1))
	if !strings.Contains(got, "number → string !") || !strings.HasSuffix(got, "too complex to compare in full !") {
		t.Errorf("it ends with %s", got[max(0, len(got)-300):])
	}
}
