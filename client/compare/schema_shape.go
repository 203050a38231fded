package compare

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// This file brings the many ways to write one JSON Schema into one shape.

// schemaFile is a whole schema, in which references are looked up.
type schemaFile struct {
	root lenient.Value
	// targets has the references that have been followed, as plain pointers.
	targets map[string]lenient.Value
}

var definitionKeywords = []string{"$defs", "definitions"}

// remarks are the keywords that do not change what a schema accepts.
var remarks = []string{
	"description", "title", "default", "examples", "example", "deprecated", "readOnly", "writeOnly",
	"$schema", "$id", "$comment",
}

// flatten gives a schema's keywords together with those of its $ref and allOf.
func (f *schemaFile) flatten(schema lenient.Value) members {
	keywords := members{}
	f.gather(keywords, schema, map[lenient.Value]bool{})
	return keywords
}

func (f *schemaFile) gather(into members, schema lenient.Value, gathered map[lenient.Value]bool) {
	if gathered[schema] {
		return
	}
	gathered[schema] = true
	if schema == "false" {
		into["not"] = "{}"
	}
	own := membersOf(schema)
	parts := slices.Collect(own.take("allOf").Elements())
	if target := f.resolve(own["$ref"].String()); target != "" {
		delete(own, "$ref")
		parts = append(parts, target)
	}
	if value := own.take("const"); value != "" {
		own.merge("enum", "["+value+"]")
	}
	for _, name := range namesIn(own, nil) {
		if !slices.Contains(definitionKeywords, name) {
			into.merge(name, own[name])
		}
	}
	for _, part := range parts {
		f.gather(into, part, gathered)
	}
}

// repeated starts the name of a keyword that is given once more, with another value.
const repeated = "further "

// merge adds a keyword that holds together with those that are there.
func (m members) merge(name string, value lenient.Value) {
	switch before := m[name]; {
	case before == "" || before == value:
		m[name] = value
	case name == "required":
		m[name] = lenient.Encode(append(before.Words(), value.Words()...))
	case name == "properties":
		properties := membersOf(before)
		for property, schema := range value.Members() {
			if other := properties[property]; other != "" && other != schema {
				schema = `{"allOf":[` + other + "," + schema + "]}"
			}
			properties[property] = schema
		}
		m[name] = properties.value()
	default:
		m.merge(repeated+name, value)
	}
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// resolve finds what a reference within the schema points to. For any other it gives "".
func (f *schemaFile) resolve(reference string) lenient.Value {
	pointer, err := url.PathUnescape(reference)
	if err != nil || pointer != "#" && !strings.HasPrefix(pointer, "#/") {
		return ""
	}
	if target, known := f.targets[pointer]; known {
		return target
	}
	target := f.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		elements := slices.Collect(target.Elements())
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(elements) {
			target = elements[index]
		} else {
			target = target.Get(pointerEscapes.Replace(step))
		}
	}
	f.targets[pointer] = target
	return target
}

// reach follows every reference in a value, except in the keywords that are compared as they are written.
func (f *schemaFile) reach(schema lenient.Value, reached map[lenient.Value]bool) {
	if schema == "" || reached[schema] || !strings.Contains(string(schema), `"$ref"`) {
		return
	}
	reached[schema] = true
	for name, value := range schema.Members() {
		switch name {
		case "$ref":
			f.reach(f.resolve(value.String()), reached)
		case "items", "additionalProperties":
			f.reach(value, reached)
			fallthrough
		case "allOf", "anyOf", "oneOf", "prefixItems":
			for element := range value.Elements() {
				f.reach(element, reached)
			}
		case "properties":
			for _, property := range value.Members() {
				f.reach(property, reached)
			}
		}
	}
}

// otherDefinitions are those that are not compared where they are used. A model reads them all the same.
func (f *schemaFile) otherDefinitions() members {
	f.reach(f.root, map[lenient.Value]bool{})
	others := members{}
	for _, keyword := range definitionKeywords {
		for name, definition := range f.root.Get(keyword).Members() {
			if f.targets["#/"+keyword+"/"+name] == "" {
				others[name] = definition
			}
		}
	}
	return others
}

func (m members) hasChoice() bool { return m["anyOf"].IsArray() || m["oneOf"].IsArray() }

// takeRemarks moves the remarks out of a schema.
func (m members) takeRemarks() members {
	taken := members{}
	for name := range m {
		if slices.Contains(remarks, strings.ReplaceAll(name, repeated, "")) {
			taken[name] = m.take(name)
		}
	}
	return taken
}

// maxAlternatives bounds the expansion of choices within choices.
const maxAlternatives = 2000

// alternatives spells a schema as a choice among schemas that each have at most one type, and no choice.
func (f *schemaFile) alternatives(schema members) (all []members) {
	for queue, made := []members{schema}, 0; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		keyword := "anyOf"
		if !next[keyword].IsArray() {
			keyword = "oneOf"
		}
		switch {
		case next[keyword].IsArray() && made < maxAlternatives:
			for option := range next.take(keyword).Elements() {
				alternative := f.flatten(option)
				for _, name := range namesIn(next, nil) {
					alternative.merge(name, next[name])
				}
				queue = append(queue, alternative)
				made++
			}
		case next["type"].IsArray():
			for one := range next["type"].Elements() {
				alternative := maps.Clone(next)
				alternative["type"] = one
				all = append(all, alternative)
			}
		default:
			all = append(all, next)
		}
	}
	return all
}

// splitEnums gives each value of an enum an alternative of its own.
func splitEnums(alternatives []members) (all []members) {
	for _, alternative := range alternatives {
		if !alternative["enum"].IsArray() {
			all = append(all, alternative)
		}
		for value := range alternative["enum"].Elements() {
			if one := maps.Clone(alternative); acceptsType(typesOf(alternative), typeOfValue(value)) {
				one["enum"], one["type"] = "["+value+"]", lenient.Quote(typeOfValue(value))
				all = append(all, one)
			}
		}
	}
	return all
}

// typesOf lists the types that a schema names or that its enum has, in order. None means any.
func typesOf(schema members) []string {
	types := schema["type"].Words()
	if name, isOne := schema["type"].Text(); isOne {
		types = []string{name}
	}
	if types == nil {
		for value := range schema["enum"].Elements() {
			types = append(types, typeOfValue(value))
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

func typeOfValue(value lenient.Value) string {
	switch {
	case value.IsString():
		return "string"
	case value.IsObject():
		return "object"
	case value.IsArray():
		return "array"
	case value == "null":
		return "null"
	case value == "true" || value == "false":
		return "boolean"
	case strings.ContainsAny(string(value), ".eE"):
		return "number"
	}
	return "integer"
}

func acceptsType(types []string, one string) bool {
	return types == nil || slices.Contains(types, one) || one == "integer" && slices.Contains(types, "number")
}

func acceptsTypes(types, others []string) bool {
	refuses := func(one string) bool { return !acceptsType(types, one) }
	return types == nil || others != nil && !slices.ContainsFunc(others, refuses)
}

func describeTypes(types []string) string {
	if types == nil {
		return "any type"
	}
	return strings.Join(types, " or ")
}

// label tells an alternative from the others: by its one value, or by its type and the properties that have one value.
func (f *schemaFile) label(alternative members) string {
	if value := onlyValue(alternative); value != "" {
		return string(value)
	}
	label := describeTypes(typesOf(alternative))
	for name, property := range alternative["properties"].Members() {
		if value := onlyValue(f.flatten(property)); value != "" {
			label += " with " + name + "=" + string(value)
		}
	}
	return label
}

func onlyValue(schema members) lenient.Value {
	if values := slices.Collect(schema["enum"].Elements()); len(values) == 1 {
		return values[0]
	}
	return ""
}
