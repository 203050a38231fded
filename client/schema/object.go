package schema

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// Member is one name and value of a JSON object.
type Member struct {
	Name  string
	Value jsontext.Value
}

// Object joins members, in their order.
func Object(members []Member) jsontext.Value {
	var object lenient.Object
	for _, member := range members {
		object = object.With(member.Name, lenient.Value(member.Value))
	}
	return object.AppendTo(nil)
}
