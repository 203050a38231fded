package lenient

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Object is a JSON object that keeps its members in order and their values as they were written.
type Object []Member

// Member is one name and value of an Object.
type Member struct {
	Name  string
	Value Value
}

// Object takes an object apart. Any other value has no members.
func (v Value) Object() (object Object) {
	for name, value := range v.Members() {
		object = append(object, Member{name, value})
	}
	return object
}

// Get returns the value of a member, or the empty Value.
func (o Object) Get(name string) Value {
	for _, member := range o {
		if member.Name == name {
			return member.Value
		}
	}
	return ""
}

// Without returns a copy that lacks the named members.
func (o Object) Without(names ...string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(member Member) bool { return slices.Contains(names, member.Name) })
}

// With returns a copy that ends with this member, in place of any of that name. An empty value only removes it.
func (o Object) With(name string, value Value) Object {
	if value == "" {
		return o.Without(name)
	}
	return append(o.Without(name), Member{name, value})
}

// Set is With, but a member that is there keeps its place. It may change the object itself, as append does.
func (o Object) Set(name string, value Value) Object {
	i := slices.IndexFunc(o, func(member Member) bool { return member.Name == name })
	if i < 0 || value == "" {
		return o.With(name, value)
	}
	o[i].Value = value
	return o
}

// AppendTo writes the object on one line. The result is valid JSON if all the values are.
func (o Object) AppendTo(out []byte) []byte {
	out = append(out, '{')
	for _, member := range o {
		out = append(appendQuoted(out, member.Name), ':')
		out = append(append(out, member.Value...), ',')
	}
	return closeWith(out, '}')
}

// Value is the object as one value.
func (o Object) Value() Value { return Value(o.AppendTo(nil)) }

// Array joins values. The result is valid JSON if they all are.
func Array(values []Value) Value {
	out := []byte{'['}
	for _, value := range values {
		out = append(append(out, value...), ',')
	}
	return Value(closeWith(out, ']'))
}

// Quote returns text as a JSON string.
func Quote(text string) Value { return Value(appendQuoted(nil, text)) }

// Encode is for values that cannot fail to encode: plain types that hold only valid JSON. Maps are sorted.
func Encode(value any) Value {
	data, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	return Value(data)
}

// Words returns the Word of each element of an array.
func (v Value) Words() (words []string) {
	for element := range v.Elements() {
		words = append(words, element.Word())
	}
	return words
}
