package skills

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// compareFrontMatter compares the YAML at the top of a SKILL.md with the JSON of its entry, field by field.
func compareFrontMatter(listed jsontext.Value, text string) (problem string) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	rest, opened := strings.CutPrefix(text, "---\n")
	source, _, closed := strings.Cut(rest, "\n---")
	if !opened || !closed {
		return "it has no front matter"
	}
	var document yaml.Node
	var fields map[string]any // Front matter may hold anything.
	err := yaml.Unmarshal([]byte(source+"\n"), &document)
	if err == nil {
		keepDatesAsText(&document)
		err = document.Decode(&fields)
	}
	if err != nil {
		return fmt.Sprintf("its front matter is not valid: %.200s", err)
	}
	written, promised := lenient.Encode(fields).Object(), lenient.Value(listed).Object()
	for _, field := range slices.Concat(written, promised) {
		if !bytes.Equal(canonical(written.Get(field.Name)), canonical(promised.Get(field.Name))) {
			return fmt.Sprintf("%.100q in its front matter differs from the skill's entry", field.Name)
		}
	}
	return ""
}

// keepDatesAsText stops the library from turning a date into a time, which JSON would spell differently.
func keepDatesAsText(node *yaml.Node) {
	if node.Tag == "!!timestamp" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		keepDatesAsText(child)
	}
}

func canonical(value lenient.Value) []byte {
	json := value.JSON()
	_ = json.Canonicalize() // An absent value stays empty.
	return json
}
