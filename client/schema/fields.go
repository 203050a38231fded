package schema

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// Kind is how a field's value is entered.
type Kind int

// The kinds. JSON covers objects, arrays and values that may have several types.
const (
	JSON Kind = iota
	String
	Integer
	Number
	Boolean
	OneOf  // one of Options
	ManyOf // an array of Options
)

// Field is one property of an object.
type Field struct {
	Name, Title, Description string
	Kind                     Kind
	Required                 bool
	Default                  jsontext.Value
	Options                  []Option

	node node
}

// Option is one of the values that a field is limited to.
type Option struct {
	Value jsontext.Value
	Label string
}

// Fields lists the properties of an object's schema in the server's order. It
// takes what it can understand, so a schema that does not compile still has fields.
func Fields(source jsontext.Value) []Field {
	return root(source).fields()
}

// Type names the field's type for people: "integer", "array of string", "string or null".
func (f Field) Type() string {
	names := f.node.types()
	if i := slices.Index(names, "array"); i >= 0 {
		if items := f.node.items().types(); len(items) == 1 {
			names[i] = "array of " + items[0]
		}
	}
	if len(names) == 0 {
		return "any"
	}
	return strings.Join(names, " or ")
}

// Limits puts the field's constraints into words.
func (f Field) Limits() (limits []string) {
	for _, limit := range [...]struct{ keyword, before, after string }{
		{"format", "", ""},
		{"minimum", "≥ ", ""},
		{"exclusiveMinimum", "> ", ""},
		{"maximum", "≤ ", ""},
		{"exclusiveMaximum", "< ", ""},
		{"multipleOf", "multiple of ", ""},
		{"minLength", "length ≥ ", ""},
		{"maxLength", "length ≤ ", ""},
		{"minItems", "at least ", ""},
		{"maxItems", "at most ", ""},
		{"pattern", "matches /", "/"},
	} {
		value := f.node.keywords[limit.keyword]
		// Zod bounds every integer by JavaScript's own range, which is not worth showing.
		if (value.Kind() == '"' || value.Kind() == '0') &&
			strings.TrimPrefix(string(value), "-") != "9007199254740991" {
			limits = append(limits, limit.before+Text(value)+limit.after)
		}
	}
	return limits
}

// Members are the fields of an object, or of the objects in an array.
func (f Field) Members() []Field {
	if fields := f.node.fields(); len(fields) > 0 {
		return fields
	}
	return f.node.items().fields()
}

// Text spells a value as it is typed: a string without its quotes, anything else as compact JSON.
func Text(value jsontext.Value) string {
	if value.Kind() == '"' {
		text, _ := jsontext.AppendUnquote(nil, value) // invalid UTF-8 is replaced
		return string(text)
	}
	value = value.Clone()
	_ = value.Compact() // left as it is on failure
	return string(value)
}

// decodeAs decodes what it can. A keyword of the wrong type counts as absent.
func decodeAs[T any](value jsontext.Value) (decoded T) {
	_ = json.Unmarshal(value, &decoded, content.LenientJSON)
	return decoded
}

type keywords = map[string]jsontext.Value

// node is a subschema with what it refers to and is composed of merged in.
type node struct {
	keywords keywords
	// parts are the unmerged subschemas, whose properties add up.
	parts []keywords
	// alternatives are those of an anyOf or oneOf.
	alternatives []keywords
	document     *document
}

// document resolves the references within one schema.
type document struct {
	source  jsontext.Value
	objects map[jsontext.Pointer]keywords
}

// maxMerged bounds the subschemas behind one node, since references can form cycles.
const maxMerged = 64

func root(source jsontext.Value) node {
	return (&document{source, map[jsontext.Pointer]keywords{}}).node(source)
}

func (d *document) at(pointer jsontext.Pointer) keywords {
	object, known := d.objects[pointer]
	if known {
		return object
	}
	value := d.source
	if pointer != "" {
		value = d.at(pointer.Parent())[pointer.LastToken()]
	}
	object = decodeAs[keywords](value)
	if value.Kind() == '[' {
		object = keywords{}
		for i, item := range decodeAs[[]jsontext.Value](value) {
			object[strconv.Itoa(i)] = item
		}
	}
	d.objects[pointer] = object
	return object
}

// target is what a subschema's $ref names, or nil.
func (d *document) target(subschema keywords) keywords {
	fragment, local := strings.CutPrefix(decodeAs[string](subschema["$ref"]), "#")
	pointer, err := url.PathUnescape(fragment)
	if !local || err != nil || len(pointer) > 1000 || !jsontext.Pointer(pointer).IsValid() {
		return nil
	}
	return d.at(jsontext.Pointer(pointer))
}

func (d *document) node(source jsontext.Value) node {
	n := node{keywords: keywords{}, parts: []keywords{decodeAs[keywords](source)}, document: d}
	for i := 0; i < len(n.parts) && i < maxMerged; i++ {
		part := n.parts[i]
		if target := d.target(part); target != nil {
			n.parts = append(n.parts, target)
		}
		n.parts = append(n.parts, subschemas(part["allOf"])...)
		alternatives := append(subschemas(part["anyOf"]), subschemas(part["oneOf"])...)
		// "X or null" is how an optional X is commonly written.
		if notNull := slices.DeleteFunc(slices.Clone(alternatives), isNull); len(notNull) == 1 {
			n.parts = append(n.parts, notNull[0])
		}
		if len(alternatives) > 0 {
			n.alternatives = alternatives
		}
	}
	n.parts = n.parts[:min(len(n.parts), maxMerged)]
	for _, part := range slices.Backward(n.parts) {
		maps.Copy(n.keywords, part)
	}
	return n
}

func subschemas(list jsontext.Value) (objects []keywords) {
	for _, item := range decodeAs[[]jsontext.Value](list) {
		objects = append(objects, decodeAs[keywords](item))
	}
	return objects
}

func isNull(subschema keywords) bool { return decodeAs[string](subschema["type"]) == "null" }

func (n node) items() node { return n.document.node(n.keywords["items"]) }

// types are the JSON types that the value may have; none means any.
func (n node) types() []string {
	names := typeNames(n.keywords)
	for _, alternative := range n.alternatives {
		names = append(names, typeNames(alternative)...)
		names = append(names, typeNames(n.document.target(alternative))...)
	}
	var distinct []string
	for _, name := range names {
		if slices.Contains(jsonTypes, name) && !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}

var jsonTypes = []string{"string", "integer", "number", "boolean", "object", "array", "null"}

func typeNames(subschema keywords) []string {
	switch declared := subschema["type"]; {
	case declared.Kind() == '[':
		return decodeAs[[]string](declared)
	case declared != nil:
		return []string{decodeAs[string](declared)}
	case subschema["properties"] != nil:
		return []string{"object"}
	}
	return nil
}

// options are the values of an enum, in any of its spellings.
func (n node) options() []Option {
	if options := ownOptions(n.keywords); len(options) > 0 {
		return options
	}
	var options []Option
	for _, alternative := range n.alternatives {
		more := append(ownOptions(alternative), ownOptions(n.document.target(alternative))...)
		if len(more) == 0 && !isNull(alternative) {
			return nil
		}
		if title := decodeAs[string](alternative["title"]); len(more) == 1 && title != "" {
			more[0].Label = title
		}
		options = append(options, more...)
	}
	return options
}

// ownOptions returns the options in a subschema's own const or enum.
func ownOptions(subschema keywords) (options []Option) {
	if only := subschema["const"]; only != nil {
		return []Option{{only, Text(only)}}
	}
	labels := decodeAs[[]string](subschema["enumNames"])
	for i, value := range decodeAs[[]jsontext.Value](subschema["enum"]) {
		options = append(options, Option{value, Text(value)})
		if i < len(labels) {
			options[i].Label = labels[i]
		}
	}
	return options
}

func (n node) fields() (fields []Field) {
	required, seen := map[string]bool{}, map[string]bool{}
	var requiredInOrder []string
	for _, part := range n.parts {
		for _, name := range decodeAs[[]string](part["required"]) {
			required[name], requiredInOrder = true, append(requiredInOrder, name)
		}
	}
	add := func(name string, source jsontext.Value) {
		if !seen[name] {
			seen[name] = true
			fields = append(fields, n.document.node(source).field(name, required[name]))
		}
	}
	// The properties of a union's members are all offered, and none is required.
	parts := slices.Clone(n.parts)
	for _, alternative := range n.alternatives {
		parts = append(parts, alternative, n.document.target(alternative))
	}
	for _, part := range parts {
		for name, property := range lenient.Value(part["properties"]).Members() {
			if property != "false" { // false forbids the property
				add(name, jsontext.Value(property))
			}
		}
	}
	for _, name := range requiredInOrder {
		add(name, nil)
	}
	if len(n.alternatives) > 1 {
		// One member's constant must not rule out the others'.
		for i, field := range fields {
			if field.node.keywords["const"] != nil {
				fields[i] = n.document.node(nil).field(field.Name, field.Required)
			}
		}
	}
	return fields
}

var kindOfType = map[string]Kind{"string": String, "integer": Integer, "number": Number, "boolean": Boolean}

func (n node) field(name string, required bool) Field {
	field := Field{
		Name: name, Title: decodeAs[string](n.keywords["title"]),
		Description: decodeAs[string](n.keywords["description"]),
		Required:    required, Options: n.options(), node: n,
	}
	if value := n.keywords["default"]; value.Kind() != 'n' {
		field.Default = value
	}
	types := slices.DeleteFunc(n.types(), func(name string) bool { return name == "null" })
	switch {
	case len(field.Options) > 0:
		field.Kind = OneOf
	case len(types) != 1:
	case types[0] == "array":
		field.Options = n.items().options()
		if len(field.Options) > 0 {
			field.Kind = ManyOf
		}
	default:
		field.Kind = kindOfType[types[0]]
	}
	return field
}
