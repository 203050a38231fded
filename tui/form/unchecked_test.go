package form_test

import "testing"

func TestAFormSaysThatItsSchemaCannotBeUsed(t *testing.T) {
	openTool(t, true, `{"properties":{"a":{"$ref":"other.json"}}}`).sees("arguments cannot be checked")
}
