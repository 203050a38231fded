package secrets

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
)

// shapeOf parses a file, and describes its nesting without the values.
func shapeOf(file, text string) (string, error) {
	var tree any
	var err error
	switch path.Ext(file) {
	case ".json":
		err = json.Unmarshal([]byte(text), &tree)
	case ".yaml":
		err = yaml.Unmarshal([]byte(text), &tree)
	case ".toml":
		err = toml.Unmarshal([]byte(text), &tree)
	case ".csv":
		reader := csv.NewReader(strings.NewReader(text))
		if header, _, _ := strings.Cut(text, "\n"); strings.Contains(header, ";") {
			reader.Comma = ';'
		}
		rows, err := reader.ReadAll() // which wants as many cells in each row
		return fmt.Sprint(len(rows)), err
	case ".xml", ".plist", ".config":
		tokens := 0
		for decoder := xml.NewDecoder(strings.NewReader(text)); err == nil; tokens++ {
			_, err = decoder.Token()
		}
		if errors.Is(err, io.EOF) {
			return fmt.Sprint(tokens), nil
		}
	}
	return fmt.Sprint(withoutValues(tree)), err
}

func withoutValues(tree any) any {
	switch tree := tree.(type) {
	case map[string]any:
		for key, value := range tree {
			tree[key] = withoutValues(value)
		}
		return tree
	case []any:
		if len(tree) == 1 {
			if word, _ := tree[0].(string); strings.HasPrefix(word, "masked ") {
				return "_" // to YAML, a bare mask is a list of one item
			}
		}
		for i, value := range tree {
			tree[i] = withoutValues(value)
		}
		return tree
	}
	return "_"
}

func wantSameShape(t *testing.T, file, text string) {
	t.Helper()
	want, err := shapeOf(file, text)
	if err != nil {
		return
	}
	masked, _ := MaskFile(file, text)
	if got, err := shapeOf(file, masked); err != nil || got != want {
		t.Errorf("%s: %q became %q: %v", file, text, masked, err)
	}
}

func TestMaskingKeepsSyntaxAndLines(t *testing.T) {
	for _, samples := range samplesByRule {
		for _, s := range samples.masks {
			if _, err := shapeOf(s.file, s.filled()); err != nil {
				t.Errorf("the sample %q: %v", s.text, err)
			}
			wantSameShape(t, s.file, s.filled())
			masked, _ := MaskFile(s.file, s.filled())
			if strings.Count(masked, "\n") != strings.Count(s.filled(), "\n") || strings.Contains(masked, s.secret) {
				t.Errorf("%q became %q", s.filled(), masked)
			}
		}
	}
}

// Any sample may be a string of another format, and a password may hold that format's punctuation.
func TestMaskingKeepsTheSyntaxAroundAnyText(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for _, rule := range rules {
		for _, s := range samplesByRule[rule.name].masks {
			for range 8 {
				const marks = `"'\,;:]}{[<>&# `
				at := source.IntN(len(s.secret))
				text := strings.ReplaceAll(s.text, "§", s.secret[:at]+string(marks[source.IntN(len(marks))])+
					s.secret[at:])
				if strings.Count(text, ",") == strings.Count(s.filled(), ",") { // or the sample has become another
					wantSameShape(t, s.file, text)
				}
				record := map[string][]string{"a": {text, "b"}}
				asJSON, _ := json.Marshal(record)
				asYAML, _ := yaml.Marshal(record)
				asTOML, _ := toml.Marshal(record)
				asXML, _ := xml.Marshal(record["a"])
				var asCSV strings.Builder
				_ = csv.NewWriter(&asCSV).WriteAll([][]string{{"a", "b"}, record["a"]})
				wantSameShape(t, "a.json", string(asJSON))
				wantSameShape(t, "a.yaml", string(asYAML))
				wantSameShape(t, "a.yaml", string(asJSON))
				wantSameShape(t, "a.toml", string(asTOML))
				wantSameShape(t, "a.xml", string(asXML))
				wantSameShape(t, "a.csv", asCSV.String())
			}
		}
	}
}

func TestMasksTellValuesApartAndNothingMore(t *testing.T) {
	const text = "A_PASSWORD: %s\nB_PASSWORD: %s\nurl: db://a:%[1]s@b\n"
	for file, want := range map[string]string{
		"a.env":  fmt.Sprintf(text, "[masked password]", "[masked password 2]"),
		"a.conf": fmt.Sprintf(text, "masked-password", "masked-password-2"),
	} {
		for _, values := range [][]any{{chosen, plainWord}, {randomKey, chosen}} {
			if got, _ := MaskFile(file, fmt.Sprintf(text, values...)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		if _, again := MaskFile(file, want); len(again) > 0 {
			t.Errorf("%s: a mask was taken for a secret", file)
		}
	}
}
