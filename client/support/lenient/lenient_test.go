package lenient

import (
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestRepair(t *testing.T) {
	for text, want := range map[Value]string{
		`{ "a" : [1.10, "\u00e9"] }`:      `{"a":[1.10,"\u00e9"]}`,
		`{"a":NaN,"b":[-Infinity,2,],}`:   `{"a":null,"b":[null,2]}`,
		"{\"a\":\"x\ty\xff\\q\",\"a\":2}": `{"a":"x\ty�\\q"}`,
		`{"a":[1,"cut`:                    `{"a":[1,null]}`,
		`{a:1}`:                           `{}`,
	} {
		if got := string(text.JSON()); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestDeepNestingIsCutOff(t *testing.T) {
	deep := Value(strings.Repeat("[", 1_000_000) + strings.Repeat("]", 1_000_000))
	if got := deep.JSON(); !got.IsValid() || len(got) != 2*maxRepairDepth+len("null") {
		t.Errorf("got %d bytes", len(got))
	}
}

func build(v Value) any {
	switch {
	case v.IsObject():
		object := map[string]any{}
		for name, member := range v.Members() {
			object[name] = build(member)
		}
		return object
	case v.IsArray():
		array := []any{}
		for element := range v.Elements() {
			array = append(array, build(element))
		}
		return array
	case v.IsString():
		return v.String()
	case v.Absent():
		return nil
	}
	if n, ok := v.Number(); ok {
		return n
	}
	return v.True()
}

// Valid JSON reads as a strict parser reads it, and anything else can be made valid.
func FuzzValue(f *testing.F) {
	f.Add(`{"a\"\\":[1,-2e3,true,null,{"b":"\ud83d\ude00\n\/"}],"c":{}}`)
	f.Add(`{"a":[NaN,},"\ud800\u12`)
	f.Fuzz(func(t *testing.T, text string) {
		if repaired := Value(text).JSON(); repaired != nil && !repaired.IsValid() {
			t.Errorf("repaired to %q", repaired)
		}
		s := Scan(text)
		got := build(s.Value())
		var want any
		if json.Unmarshal([]byte(text), &want) == nil && (s.Broken() || !reflect.DeepEqual(got, want)) {
			t.Errorf("read %#v, want %#v", got, want)
		}
	})
}
