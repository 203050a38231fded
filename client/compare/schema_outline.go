package compare

import (
	"strings"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// outline shows all of a schema that is new, since a model will read all of it. It gives a field for the schema
// itself, which starts with a phrase, and then one for each property in it.
func (c *schemaComparison) outline(place, phrase string, schema lenient.Value) []Field {
	field := changed(c.path(place, ""), "", schema)
	keywords := c.new.flatten(schema)
	if first, isShown := c.outlined[keywords["properties"]]; isShown {
		phrase += ", with the properties of " + first
		delete(keywords, "properties")
	} else if strings.Contains(string(keywords["properties"]), `"$ref"`) {
		c.outlined[keywords["properties"]] = field.Path
	}
	var inner []Field
	pair := [2]lenient.Value{"outline", schema}
	if !c.open[pair] && len(c.open) < maxDepth && c.takeStep() {
		c.open[pair] = true
		inner = c.outlineParts(place, keywords)
		delete(c.open, pair)
	}
	words := []string{phrase}
	if types := typesOf(keywords); types != nil {
		words = append(words, describeTypes(types))
	}
	description := keywords.take("description")
	for _, name := range namesIn(keywords, nil) {
		if name != "type" && name != "$schema" {
			words = append(words, name+" "+string(keywords[name]))
		}
	}
	what := strings.Join(words, ", ")
	if description != "" {
		what += ": " + description.Word()
	}
	return append([]Field{field.saying(what)}, inner...)
}

// outlineParts takes the schemas out of a schema, and outlines them.
func (c *schemaComparison) outlineParts(place string, keywords members) (fields []Field) {
	properties := membersOf(keywords.take("properties"))
	required := requiredIn(members{"required": keywords.take("required")}, properties)
	for _, name := range namesIn(properties, nil) {
		fields = append(fields, c.outline(within(place, name), necessity(required[name]), properties[name])...)
	}
	if hasParts(keywords["items"]) {
		fields = append(fields, c.outline(place+"[]", "each item", keywords.take("items"))...)
	}
	if hasParts(keywords["additionalProperties"]) {
		fields = append(fields, c.outline(within(place, "*"), "any other", keywords.take("additionalProperties"))...)
	}
	for _, keyword := range []string{"anyOf", "oneOf", "prefixItems", "items"} {
		if !keywords[keyword].IsArray() || !hasParts(keywords[keyword]) {
			continue
		}
		for option := range keywords.take(keyword).Elements() {
			label := c.new.label(c.new.flatten(option))
			fields = append(fields, c.outline(place+"("+label+")", "in "+keyword, option)...)
		}
	}
	return fields
}

// hasParts reports whether a schema is too much to show as it is written.
func hasParts(schema lenient.Value) bool {
	return strings.Contains(string(schema), `"properties"`) || strings.Contains(string(schema), `"$ref"`)
}

// outlineSchema shows a whole schema that is new.
func outlineSchema(schema lenient.Value, phrase string, isResult bool) []Field {
	c := newSchemaComparison("", schema, isResult)
	others := compareMembers(c.path("", "$defs."), nil, c.new.otherDefinitions(), 0)
	return append(c.outline("", phrase, schema), others...)
}
