package compare

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// maxSchemaSteps bounds the comparison of one schema, since references can make a small one stand for a vast one.
const maxSchemaSteps = 20_000

// schemaComparison finds the changes between two versions of a tool's schema.
//
// A caller sends arguments, so it breaks when their schema accepts less. It receives a result, so it breaks when that
// may be of a new type or value, or may lack a property.
type schemaComparison struct {
	old, new *schemaFile
	isResult bool
	// open has the pairs that are being compared. To meet one again is to have gone round a recursive schema.
	open  map[[2]lenient.Value]bool
	steps int
	// outlined has where each new object was first shown.
	outlined map[lenient.Value]string
}

func newSchemaComparison(old, new lenient.Value, isResult bool) *schemaComparison {
	return &schemaComparison{
		old: &schemaFile{old, members{}}, new: &schemaFile{new, members{}},
		isResult: isResult, open: map[[2]lenient.Value]bool{}, outlined: map[lenient.Value]string{},
	}
}

func compareSchemas(old, new lenient.Value, isResult bool) []Field {
	if old == new {
		return nil
	}
	c := newSchemaComparison(old, new, isResult)
	others := compareMembers(c.path("", "$defs."), c.old.otherDefinitions(), c.new.otherDefinitions(), 0)
	fields := append(c.compare("", old, new), others...)
	if c.steps > maxSchemaSteps {
		const what = "too complex to compare in full"
		fields = append(fields, Field{Path: c.path("", ""), What: what, Breaking: true})
	}
	return fields
}

// path names a keyword at a place, which is such as "filter.tags[]". Either may be empty.
func (c *schemaComparison) path(place, keyword string) string {
	start := "argument " + place
	switch {
	case c.isResult:
		start = "result " + place
	case place == "":
		start = "arguments"
	}
	return strings.TrimSpace(strings.TrimSpace(start) + " " + keyword)
}

// breaks says whether a change of types or values breaks a caller.
func (c *schemaComparison) breaks(narrower, wider bool) bool {
	return narrower && !c.isResult || wider && c.isResult
}

// takeStep reports whether the comparison may go on.
func (c *schemaComparison) takeStep() bool {
	c.steps++
	return c.steps <= maxSchemaSteps
}

func (c *schemaComparison) compare(place string, old, new lenient.Value) []Field {
	pair := [2]lenient.Value{old, new}
	if c.open[pair] || old == new && !strings.Contains(string(old), `"$ref"`) {
		return nil
	}
	if len(c.open) > maxDepth {
		c.steps += maxSchemaSteps
	}
	if !c.takeStep() {
		return nil
	}
	c.open[pair] = true
	defer delete(c.open, pair)
	a, b := c.old.flatten(old), c.new.flatten(new)
	if place == "" && !c.isResult { // Arguments are an object, whether or not their schema says so.
		a["type"], b["type"] = `"object"`, `"object"`
	}
	if a.hasChoice() || b.hasChoice() {
		return append(c.keywords(place, a.takeRemarks(), b.takeRemarks()), c.choices(place, a, b)...)
	}
	return c.keywords(place, a, b)
}

// keywords compares two flat schemas that have no choices.
func (c *schemaComparison) keywords(place string, old, new members) (fields []Field) {
	old, new = maps.Clone(old), maps.Clone(new)
	if a, b := typesOf(old), typesOf(new); !slices.Equal(a, b) {
		field := changed(c.path(place, "type"), old["type"], new["type"])
		field = field.saying(describeTypes(a) + " → " + describeTypes(b))
		fields = append(fields, field.breakingIf(c.breaks(!acceptsTypes(b, a), !acceptsTypes(a, b))))
	}
	for _, name := range namesIn(old, new) {
		a, b := old[name], new[name]
		switch name {
		case "type", "properties", "required":
		case "enum":
			fields = append(fields, c.enum(place, a, b)...)
		case "items", "prefixItems":
			fields = append(fields, c.items(place, a, b)...)
		case "additionalProperties":
			fields = append(fields, c.otherProperties(place, a, b)...)
		default:
			if a != b {
				field := changed(c.path(place, name), a, b)
				fields = append(fields, field.breakingIf(!c.isResult && narrows(name, a, b)))
			}
		}
	}
	return append(fields, c.properties(place, old, new)...)
}

// These keywords restrict a value in ways that are not compared: any new or other value may refuse more.
var opaqueKeywords = []string{
	"pattern", "format", "not", "if", "then", "else", "contains", "propertyNames", "patternProperties",
	"dependentRequired", "dependentSchemas", "dependencies", "unevaluatedProperties", "unevaluatedItems",
	"additionalItems", "$ref", "$dynamicRef", "anyOf", "oneOf", "type", "enum", "items", "additionalProperties",
}

// narrows reports whether a keyword's new value may refuse something that the old one accepted.
func narrows(keyword string, old, new lenient.Value) bool {
	keyword = strings.ReplaceAll(keyword, repeated, "")
	a, hadNumber := old.Number()
	b, hasNumber := new.Number()
	switch keyword {
	case "minLength", "minItems", "minProperties", "minContains":
		return b > a
	case "minimum", "exclusiveMinimum":
		return hasNumber && (!hadNumber || b > a) || new.True()
	case "maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties", "maxContains":
		return hasNumber && (!hadNumber || b < a) || new.True()
	case "multipleOf":
		return hasNumber && (!hadNumber || math.Abs(math.Remainder(a, b)) > b*1e-9)
	case "uniqueItems":
		return new.True()
	case "nullable":
		return old.True()
	}
	return new != "" && slices.Contains(opaqueKeywords, keyword)
}

func (c *schemaComparison) enum(place string, old, new lenient.Value) []Field {
	field := changed(c.path(place, "enum"), old, new)
	if old == "" || new == "" {
		return []Field{field.breakingIf(c.breaks(old == "", new == ""))}
	}
	lost, gained := missingFrom(new, old), missingFrom(old, new)
	var what []string
	if lost != "" {
		what = append(what, "loses "+lost)
	}
	if gained != "" {
		what = append(what, "gains "+gained)
	}
	if what == nil {
		return nil
	}
	return []Field{field.saying(strings.Join(what, "; ")).breakingIf(c.breaks(lost != "", gained != ""))}
}

// missingFrom lists the values that an array lacks.
func missingFrom(array, values lenient.Value) string {
	has := map[lenient.Value]bool{}
	for value := range array.Elements() {
		has[value] = true
	}
	var missing []string
	for value := range values.Elements() {
		if !has[value] {
			missing = append(missing, string(value))
		}
	}
	return strings.Join(missing, ", ")
}

func (c *schemaComparison) items(place string, old, new lenient.Value) (fields []Field) {
	if !old.IsArray() && !new.IsArray() {
		return c.compare(place+"[]", old, new)
	}
	olds, news := slices.Collect(old.Elements()), slices.Collect(new.Elements())
	at := func(whole lenient.Value, tuple []lenient.Value, i int) lenient.Value {
		switch {
		case i < len(tuple):
			return tuple[i]
		case whole.IsArray():
			return ""
		}
		return whole
	}
	for i := range max(len(olds), len(news)) {
		fields = append(fields, c.compare(place+"["+strconv.Itoa(i)+"]", at(old, olds, i), at(new, news, i))...)
	}
	return fields
}

func (c *schemaComparison) otherProperties(place string, old, new lenient.Value) []Field {
	if (old == "false") == (new == "false") {
		return c.compare(within(place, "*"), old, new)
	}
	field := changed(c.path(place, "additionalProperties"), old, new)
	return []Field{field.breakingIf(new == "false" && !c.isResult)}
}

func within(place, name string) string {
	if place == "" {
		return name
	}
	return place + "." + name
}

func (c *schemaComparison) properties(place string, old, new members) (fields []Field) {
	olds, news := membersOf(old["properties"]), membersOf(new["properties"])
	wasRequired, isRequired := requiredIn(old, olds), requiredIn(new, news)
	for _, name := range namesIn(olds, news) {
		a, b, inner := olds[name], news[name], within(place, name)
		field := changed(c.path(inner, ""), a, b)
		switch {
		case b == "":
			fields = append(fields, field.saying("removed").breakingIf(true))
		case a == "":
			added := c.outline(inner, "added, "+necessity(isRequired[name]), b)
			added[0].Breaking = isRequired[name] && !c.isResult
			fields = append(fields, added...)
		default:
			if wasRequired[name] != isRequired[name] {
				field = Field{Path: field.Path, What: "now " + necessity(isRequired[name])}
				fields = append(fields, field.breakingIf(c.breaks(isRequired[name], wasRequired[name])))
			}
			fields = append(fields, c.compare(inner, a, b)...)
		}
	}
	return fields
}

// requiredIn gives the set of required names. It adds to the properties any that is required and not described.
func requiredIn(schema, properties members) map[string]bool {
	required := map[string]bool{}
	for _, name := range schema["required"].Words() {
		required[name] = true
		properties[name] = cmp.Or(properties[name], "{}")
	}
	return required
}

func necessity(required bool) string {
	if required {
		return "required"
	}
	return "optional"
}
