package sqlite

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/ncruces/go-sqlite3"
)

type jsonSchema struct {
	Title           string                 `json:"title,omitzero"`
	Type            typeList               `json:"type,omitzero"`
	ContentEncoding string                 `json:"contentEncoding,omitzero"`
	Items           *jsonSchema            `json:"items,omitzero"`
	Properties      map[string]*jsonSchema `json:"properties,omitzero"`
	Required        []string               `json:"required,omitzero"`
}

func (t *table) rowSchema() jsontext.Value { return t.objectSchema().encode() }

func (t *table) pageSchema() jsontext.Value {
	return (&jsonSchema{Type: []string{"array"}, Items: t.objectSchema()}).encode()
}

func (t *table) objectSchema() *jsonSchema {
	object := &jsonSchema{Title: t.name, Type: []string{"object"}, Properties: map[string]*jsonSchema{}}
	for _, c := range t.columns {
		object.Properties[c.name], object.Required = c.schema(t.isView), append(object.Required, c.name)
	}
	return object
}

var jsonTypes = [...]string{
	sqlite3.INTEGER: "integer", sqlite3.FLOAT: "number", sqlite3.TEXT: "string", sqlite3.BLOB: "string",
	sqlite3.NULL: "",
}

// schema follows SQLite's rules of type affinity, and also allows the types that were read.
func (c column) schema(inView bool) *jsonSchema {
	declares := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(c.declared, word) })
	}
	s := &jsonSchema{}
	switch {
	case declares("INT"):
		s.Type = []string{"integer"}
	case declares("CHAR", "CLOB", "TEXT"):
		s.Type = []string{"string"}
	case c.declared == "" || c.declared == "ANY" || (inView && declares("BLOB")):
		// A view reports BLOB for a column without a type.
		return s
	case declares("BLOB"):
		s.Type, s.ContentEncoding = []string{"string"}, "base64"
	case declares("REAL", "FLOA", "DOUB"): //nolint:misspell // SQLite looks for these letters
		s.Type = []string{"number"}
	default: // dates and decimals are stored either way
		s.Type = []string{"number", "string"}
	}
	for class, name := range jsonTypes {
		covered := slices.Contains(s.Type, name) || name == "integer" && slices.Contains(s.Type, "number")
		if c.seen&(1<<class) != 0 && name != "" && !covered {
			s.Type = append(s.Type, name)
		}
	}
	if !c.notNull {
		s.Type = append(s.Type, "null")
	}
	return s
}

func (s *jsonSchema) encode() jsontext.Value {
	oneOrList := json.MarshalToFunc(func(out *jsontext.Encoder, types typeList) error {
		if len(types) == 1 {
			return out.WriteToken(jsontext.String(types[0]))
		}
		return json.MarshalEncode(out, []string(types))
	})
	// A value that holds only strings cannot fail to encode.
	encoded, _ := json.Marshal(s, json.Deterministic(true), json.WithMarshalers(oneOrList),
		jsontext.AllowInvalidUTF8(true))
	return encoded
}

// typeList is written as a plain string when it has one member, as schemas usually are.
type typeList []string
