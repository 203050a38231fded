package form_test

import (
	"fmt"
	"strings"
	"testing"
)

// Nothing is drawn between the keys, so the scroll position cannot come from drawing.
func TestAFormScrollsWithoutBeingDrawn(t *testing.T) {
	var properties []string
	for i := range 12 {
		properties = append(properties, fmt.Sprintf(`"field%02d":{"type":"string"}`, i))
	}
	u := openTool(t, true, `{"properties":{`+strings.Join(properties, ",")+`}}`)
	u.do("pgdown").sees("field04", "↑↓ more")
	u.do("tab", "tab", "tab", "tab", "tab", "tab", "up").sees("▌ field05", "field06")
	u.form.SetSize(48, 4)
	u.sees("▌ field05")
}
