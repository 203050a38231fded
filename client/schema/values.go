package schema

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
)

// Array joins values.
func Array(items []jsontext.Value) jsontext.Value {
	array, _ := json.Marshal(items, content.LenientJSON) // the items are JSON already
	return array
}

// Items splits an array. Anything else has none.
func Items(array jsontext.Value) []jsontext.Value { return decodeAs[[]jsontext.Value](array) }

// Parse turns what a person typed into a value of the field's type. Numbers
// keep their digits, however many there are.
func (f Field) Parse(text string) (jsontext.Value, error) {
	types, word := f.node.types(), strings.TrimSpace(text)
	if f.Kind != String && f.Kind != OneOf && word == "null" && slices.Contains(types, "null") {
		return jsontext.Value("null"), nil
	}
	switch f.Kind {
	case String:
		return quote(text)
	case Integer, Number:
		return parseNumber(word)
	case Boolean:
		return parseBoolean(word)
	case OneOf:
		return f.choose(text)
	case ManyOf:
		return f.chooseMany(word)
	}
	value, err := parseJSON(word)
	if err == nil && (len(types) == 0 || allows(types, value)) {
		return value, nil
	}
	nested := strings.HasPrefix(word, "{") && slices.Contains(types, "object") ||
		strings.HasPrefix(word, "[") && slices.Contains(types, "array")
	switch {
	case len(types) == 0 || slices.Contains(types, "string"):
		return quote(text)
	case slices.Contains(types, "array") && !nested:
		return f.parseItem(text)
	}
	return value, err
}

// Spell is the text that Parse turns into a value, as far as the field's type allows.
func (f Field) Spell(value jsontext.Value) string {
	text := Text(value)
	if parsed, _ := f.Parse(text); f.Kind == JSON && !Same(parsed, value) {
		return string(value) // a string such as "5", where a number is allowed too
	}
	return text
}

// Same reports whether two values differ only in spacing, escapes and the order of members. Numbers must have the
// same digits, since large ones would otherwise be rounded to be compared.
func Same(a, b jsontext.Value) bool {
	a, b = a.Clone(), b.Clone()
	ordered := jsontext.ReorderRawObjects(true)
	return a.Format(ordered) == nil && b.Format(ordered) == nil && string(a) == string(b)
}

// parseItem makes an array of one item. The item's own type is not looked at
// beyond the first level, since arrays can nest for ever.
func (f Field) parseItem(text string) (item jsontext.Value, err error) {
	if field := f.node.items().field(f.Name, true); slices.Contains(field.node.types(), "array") {
		item, err = parseJSON(text)
	} else {
		item, err = field.Parse(text)
	}
	if err != nil {
		return nil, err
	}
	return Array([]jsontext.Value{item}), nil
}

var typeOfKind = map[jsontext.Kind]string{
	'"': "string", '0': "number", 't': "boolean", 'f': "boolean", '{': "object", '[': "array", 'n': "null",
}

// allows reports whether a value has one of a schema's types.
func allows(types []string, value jsontext.Value) bool {
	name := typeOfKind[value.Kind()]
	return slices.Contains(types, name) || name == "number" && slices.Contains(types, "integer")
}

func quote(text string) (jsontext.Value, error) {
	value, err := jsontext.AppendQuote(nil, text)
	if err != nil {
		return nil, errors.New("is not UTF-8 text")
	}
	return value, nil
}

func parseJSON(text string) (jsontext.Value, error) {
	value := jsontext.Value(strings.TrimPrefix(text, "\uFEFF"))
	err := value.Format()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + strings.Count(text[:min(int(syntax.ByteOffset), len(text))], "\n")
		return nil, fmt.Errorf("is not JSON: line %d: %w", line, syntax.Err)
	} else if err != nil {
		return nil, fmt.Errorf("is not JSON: %w", err)
	}
	return value, nil
}

// numberSpelling also takes what people write and JSON does not: +5, 007, .5 and 5.
var numberSpelling = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\+|(-))?(\d*)(?:\.(\d*))?([eE][-+]?\d{1,4})?$`)
})

func parseNumber(word string) (jsontext.Value, error) {
	parts := numberSpelling().FindStringSubmatch(word)
	if parts == nil || parts[2]+parts[3] == "" {
		return nil, fmt.Errorf("%q is not a number", word)
	}
	whole, fraction := strings.TrimLeft(parts[2], "0"), parts[3]
	if whole == "" {
		whole = "0"
	}
	if fraction != "" {
		fraction = "." + fraction
	}
	return jsontext.Value(parts[1] + whole + fraction + parts[4]), nil
}

func parseBoolean(word string) (jsontext.Value, error) {
	switch strings.ToLower(word) {
	case "true", "yes", "y", "on", "1":
		return jsontext.Value("true"), nil
	case "false", "no", "n", "off", "0":
		return jsontext.Value("false"), nil
	}
	return nil, fmt.Errorf("%q is neither true nor false", word)
}

// choose finds an option by its value or, failing that, by its label in any letter case.
func (f Field) choose(text string) (jsontext.Value, error) {
	for _, option := range f.Options {
		if Text(option.Value) == text {
			return option.Value, nil
		}
	}
	text = strings.TrimSpace(text)
	for _, option := range f.Options {
		if strings.EqualFold(Text(option.Value), text) || strings.EqualFold(option.Label, text) {
			return option.Value, nil
		}
	}
	return nil, fmt.Errorf("%q is not one of: %.500s", text, f.OptionList())
}

// OptionList spells the values of the options, separated by commas.
func (f Field) OptionList() string {
	values := make([]string, len(f.Options))
	for i, option := range f.Options {
		values[i] = Text(option.Value)
	}
	return strings.Join(values, ", ")
}

// chooseMany takes a JSON array, or options separated by commas.
func (f Field) chooseMany(text string) (jsontext.Value, error) {
	if one, err := f.choose(text); err == nil {
		return Array([]jsontext.Value{one}), nil
	}
	if strings.HasPrefix(text, "[") {
		return parseJSON(text)
	}
	var items []jsontext.Value
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		item, err := f.choose(word)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return Array(items), nil
}
