package compare

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// maxDepth is how far into a definition changes are told apart. Below it, a value has changed as a whole.
const maxDepth = 64

// canonical spells JSON in one way, so that the order of keys, spaces and escapes make no difference.
func canonical(value lenient.Value) lenient.Value {
	formatted, err := jsontext.AppendFormat(nil, value.JSON(), content.LenientJSON,
		jsontext.ReorderRawObjects(true), jsontext.CanonicalizeRawFloats(true))
	if err != nil {
		return value
	}
	return lenient.Value(formatted)
}

// members is a JSON object whose values are canonical.
type members map[string]lenient.Value

func membersOf(value lenient.Value) members {
	object := members{}
	for name, member := range value.Members() {
		object[name] = member
	}
	return object
}

// take removes a member and returns it.
func (m members) take(name string) lenient.Value {
	value := m[name]
	delete(m, name)
	return value
}

func (m members) value() lenient.Value {
	var object lenient.Object
	for _, name := range namesIn(m, nil) {
		object = append(object, lenient.Member{Name: name, Value: m[name]})
	}
	return object.Value()
}

// namesIn gives the keys of both maps in order, each once.
func namesIn[M ~map[string]V, V any](old, new M) []string {
	names := make([]string, 0, len(old)+len(new))
	for _, object := range []M{old, new} {
		for name := range object {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func changed(path string, old, new lenient.Value) Field {
	field := Field{Path: path}
	if old != "" {
		field.Old = jsontext.Value(old)
	}
	if new != "" {
		field.New = jsontext.Value(new)
	}
	return field
}

func (f Field) saying(what string) Field {
	f.What = what
	return f
}

func (f Field) breakingIf(breaking bool) Field {
	f.Breaking = breaking
	return f
}

func breaks(fields []Field) bool {
	return slices.ContainsFunc(fields, func(field Field) bool { return field.Breaking })
}

// compareMembers gives a field for each value that differs, going into objects. A null is the same as no value.
func compareMembers(prefix string, old, new members, depth int) (fields []Field) {
	for _, name := range namesIn(old, new) {
		a, b := old[name], new[name]
		switch {
		case a == b || a.Absent() && b.Absent():
		case (a.IsObject() || a.Absent()) && (b.IsObject() || b.Absent()) && len(a+b) > len("{}") && depth < maxDepth:
			fields = append(fields, compareMembers(prefix+name+".", membersOf(a), membersOf(b), depth+1)...)
		default:
			fields = append(fields, changed(prefix+name, a, b))
		}
	}
	return fields
}
