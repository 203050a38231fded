package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// Pair is one KEY=VALUE from a command line.
type Pair struct{ Key, Value string }

// UnknownArgumentError is a key that a schema has no place for.
type UnknownArgumentError struct {
	Name  string
	Known []string
}

func (e *UnknownArgumentError) Error() string { return fmt.Sprintf("no argument %q", e.Name) }

// MissingArgumentError is a required argument of a prompt that was not given.
type MissingArgumentError struct{ Name string }

func (e *MissingArgumentError) Error() string { return e.Name + " is required" }

// BaseError says that the base given to Arguments is no JSON object.
type BaseError struct {
	// Problem lacks a subject, as in "is not JSON", so that a front end can name where the text came from.
	Problem error
}

func (e *BaseError) Error() string { return "the text of the arguments " + e.Problem.Error() }

// Arguments builds an object from base, a JSON object or empty, and pairs typed by the schema. A pair replaces base's
// value; a repeated key adds to an array; a key with dots sets a member of an object, or a numbered item of an array.
// A required member that is not given takes its default.
func Arguments(source jsontext.Value, base string, pairs []Pair) (jsontext.Value, error) {
	members, err := parseBase(base)
	if err != nil {
		return nil, &BaseError{err}
	}
	object := root(source)
	members, err = container{node: object, fields: object.fields()}.fill(members, pairs)
	if err != nil {
		return nil, err
	}
	return members.AppendTo(nil), nil
}

// maxNesting bounds the parts of a key, since a schema can refer to itself.
const maxNesting = 64

// container is an object that pairs are put in, or an array, whose members are named by their numbers.
type container struct {
	node    node
	fields  []Field
	isArray bool
	// path is what the keys of its members start with, such as "author.".
	path  string
	depth int
}

// given is what the pairs say of one member: its values, or else pairs for its own members.
type given struct {
	field  Field
	values []string
	nested []Pair
}

func (c container) fill(members lenient.Object, pairs []Pair) (lenient.Object, error) {
	all, err := c.group(pairs)
	if err != nil {
		return nil, err
	}
	for _, member := range all {
		name := member.field.Name
		var value jsontext.Value
		switch {
		case member.nested == nil:
			value, err = member.join(c.path + name)
		case member.values == nil:
			value, err = c.fillMember(member, members.Get(name))
		default:
			const clash = "%s and %[1]s.%s are both given; give it whole, or member by member"
			err = fmt.Errorf(clash, c.path+name, member.nested[0].Key)
		}
		if err != nil {
			return nil, err
		}
		members = members.Set(name, lenient.Value(value))
	}
	for _, field := range c.fields {
		if field.Required && field.Default != nil && members.Get(field.Name) == "" {
			members = members.With(field.Name, lenient.Value(field.Default))
		}
	}
	return members, nil
}

// group gathers the pairs by the member that they are for, in the order of first mention.
func (c container) group(pairs []Pair) (all []*given, err error) {
	byName := map[string]*given{}
	for _, pair := range pairs {
		name, rest := c.split(pair.Key)
		member := byName[name]
		if member == nil {
			field, err := c.find(name)
			if err != nil {
				return nil, err
			}
			member = &given{field: field}
			byName[name], all = member, append(all, member)
		}
		if rest == "" {
			member.values = append(member.values, pair.Value)
		} else {
			member.nested = append(member.nested, Pair{rest, pair.Value})
		}
	}
	return all, nil
}

// split cuts a key into a member's name and the key within that member, if any. A dot is part of the name if a
// declared name has it, if it is written \., or if the member could hold nothing.
func (c container) split(key string) (name, rest string) {
	for _, field := range c.fields {
		within, isWithin := strings.CutPrefix(key, field.Name+".")
		if field.Name == key {
			return key, ""
		} else if isWithin && within != "" && len(field.Name) > len(name) {
			name, rest = field.Name, within
		}
	}
	if name != "" {
		return name, rest
	}
	unescape := strings.NewReplacer(`\.`, ".").Replace
	others := c.node.document.node(c.node.keywords["additionalProperties"])
	hasFlatNames := !c.isArray && (!others.canNest() || c.node.keywords["patternProperties"] != nil)
	for i := 1; i < len(key)-1 && !hasFlatNames; i++ {
		if key[i] == '.' && key[i-1] != '\\' {
			return unescape(key[:i]), key[i+1:]
		}
	}
	return unescape(key), ""
}

func (n node) canNest() bool {
	types := n.types()
	return len(types) == 0 || slices.Contains(types, "object") || slices.Contains(types, "array")
}

// find refuses an undeclared name, which is most likely a typing mistake that the server
// would ignore, unless the schema declares no names or allows others.
func (c container) find(name string) (Field, error) {
	if c.isArray {
		if !isIndex(name) {
			array := strings.TrimSuffix(c.path, ".")
			return Field{}, fmt.Errorf("%s is an array, so its items go by number, as in %[1]s.0.%s", array, name)
		}
		return c.node.items().field(name, false), nil
	}
	unknown := &UnknownArgumentError{Name: c.path + name}
	for _, field := range c.fields {
		if field.Name == name {
			return field, nil
		}
		unknown.Known = append(unknown.Known, c.path+field.Name)
	}
	others := c.node.keywords["additionalProperties"]
	if c.node.keywords["patternProperties"] == nil && (others.Kind() == 'f' || others == nil && len(c.fields) > 0) {
		return Field{}, unknown
	}
	return c.node.document.node(others).field(name, false), nil
}

func isIndex(name string) bool {
	n, err := strconv.Atoi(name)
	return err == nil && n >= 0 && strconv.Itoa(n) == name
}

// join parses the values of one key. Several must be arrays, and are joined.
func (g given) join(key string) (jsontext.Value, error) {
	var items []jsontext.Value
	for _, text := range g.values {
		value, err := g.field.Parse(text)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", key, err)
		case len(g.values) == 1:
			return value, nil
		case value.Kind() != '[':
			return nil, fmt.Errorf("%s is given twice", key)
		}
		items = append(items, Items(value)...)
	}
	return Array(items), nil
}

// fillMember puts nested pairs in an object or an array, on top of its value in the base.
func (c container) fillMember(member *given, base lenient.Value) (jsontext.Value, error) {
	field, key, first := member.field, c.path+member.field.Name, member.nested[0].Key
	switch {
	case c.depth == maxNesting:
		return nil, fmt.Errorf("a key has more than %d parts; give the value as JSON", maxNesting)
	case !field.node.canNest():
		return nil, fmt.Errorf("%s.%s: %[1]s is of type %[3]s, which has no members", key, first, field.Type())
	case !base.Absent() && !base.IsObject() && !base.IsArray():
		return nil, fmt.Errorf("%s.%s: %[1]s is already given as a value that has no members", key, first)
	}
	inner := container{node: field.node, path: key + ".", depth: c.depth + 1, isArray: base.IsArray()}
	if types := field.node.types(); base.Absent() && slices.Contains(types, "array") {
		firstName, _, _ := strings.Cut(first, ".")
		inner.isArray = isIndex(firstName) || !slices.Contains(types, "object")
	}
	if inner.isArray {
		return inner.fillArray(base, member.nested)
	}
	inner.fields = field.node.fields()
	members, err := inner.fill(base.Object(), member.nested)
	return members.AppendTo(nil), err
}

func (c container) fillArray(base lenient.Value, pairs []Pair) (jsontext.Value, error) {
	var members lenient.Object
	for item := range base.Elements() {
		members = append(members, lenient.Member{Name: strconv.Itoa(len(members)), Value: item})
	}
	members, err := c.fill(members, pairs)
	if err != nil {
		return nil, err
	}
	items := make([]jsontext.Value, len(members))
	for _, member := range members {
		if i, _ := strconv.Atoi(member.Name); i < len(items) {
			items[i] = jsontext.Value(member.Value)
		}
	}
	if gap := slices.IndexFunc(items, func(item jsontext.Value) bool { return item == nil }); gap >= 0 {
		return nil, fmt.Errorf("%s%d is not given, but a later item is; items are numbered from 0", c.path, gap)
	}
	return Array(items), nil
}

func parseBase(text string) (lenient.Object, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	object, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	if object.Kind() != '{' {
		return nil, errors.New("is not a JSON object")
	}
	return lenient.Value(object).Object(), nil
}
