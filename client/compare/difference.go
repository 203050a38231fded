package compare

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
)

// Kind says what a Difference is about.
type Kind string

// The kinds. Server stands for its name, version and instructions.
const (
	Server   Kind = "server"
	Tool     Kind = "tool"
	Prompt   Kind = "prompt"
	Template Kind = "template"
	Skill    Kind = "skill"
	Resource Kind = "resource"
)

// Difference is one thing that two servers do not have alike. Its secrets are masked, unless Options say otherwise.
type Difference struct {
	Kind   Kind           `json:"kind"`
	Change catalog.Change `json:"change"`
	// Name is a definition's name, a file's path in its folder, or else a URI. OldName is set after a renaming.
	Name    string `json:"name"`
	OldName string `json:"oldName,omitzero"`
	// Breaking is set if a caller of the old server could fail with the new one.
	Breaking bool `json:"breaking"`
	// Tokens is how many more the new version has.
	Tokens int     `json:"tokens"`
	Fields []Field `json:"fields,omitempty"`
	// Notes say what neither Fields nor Diff show, such as a change of line ends.
	Notes []string `json:"notes,omitempty"`
	// Diff is the hunks of a unified diff of the content.
	Diff string `json:"diff,omitzero"`

	// id is the catalog's, as the new server would spell it.
	id string
	// removed is the *resource.Resource, or the tool, prompt or template, that only the old server has.
	removed any
}

// Field is one change within a definition.
type Field struct {
	// Path says where: "description", "argument filter.tags[] type", "annotations.readOnlyHint".
	Path string `json:"path"`
	// What says it in words. If it is empty, Old and New say it.
	What string `json:"what,omitzero"`
	// Old and New are nil where there is no value.
	Old      jsontext.Value `json:"old,omitzero"`
	New      jsontext.Value `json:"new,omitzero"`
	Breaking bool           `json:"breaking"`
}

var catalogKinds = map[Kind]catalog.Kind{
	Tool: catalog.Tool, Prompt: catalog.Prompt, Template: catalog.Template,
	Resource: catalog.Resource, Skill: catalog.Resource,
}

// Key is that of the difference's row in the tree of the new server.
func (d Difference) Key(server string) catalog.Key {
	return catalog.Key{Server: server, Kind: catalogKinds[d.Kind], ID: d.id}
}

func (d *Difference) addFields(fields ...Field) {
	d.Fields = append(d.Fields, fields...)
	d.Breaking = d.Breaking || breaks(fields)
}

func (d *Difference) isEmpty() bool { return len(d.Fields)+len(d.Notes)+len(d.Diff) == 0 }

// Tally adds up differences. The zero value has none.
type Tally struct {
	Differences, Breaking, Tokens int
	byChange                      [catalog.Removed + 1]int
}

// Add counts one more.
func (t *Tally) Add(d Difference) {
	t.Differences++
	t.byChange[d.Change]++
	t.Tokens += d.Tokens
	if d.Breaking {
		t.Breaking++
	}
}

// String is such as "2 changed, 1 removed; 1 breaking; -40 tokens".
func (t Tally) String() string {
	if t.Differences == 0 {
		return "no differences"
	}
	var counts []string
	for _, change := range []catalog.Change{catalog.Changed, catalog.Added, catalog.Renamed, catalog.Removed} {
		if n := t.byChange[change]; n > 0 {
			counts = append(counts, content.Number(n)+" "+change.String())
		}
	}
	text := strings.Join(counts, ", ")
	if t.Breaking > 0 {
		text += "; " + content.Number(t.Breaking) + " breaking"
	}
	if t.Tokens != 0 {
		text += "; " + signedTokens(t.Tokens)
	}
	return text
}

// Summary sums differences up in one line.
func Summary(differences []Difference) string {
	var tally Tally
	for _, d := range differences {
		tally.Add(d)
	}
	return tally.String()
}

func signedTokens(n int) string {
	if n < 0 {
		return "-" + content.Count(-n, "token")
	}
	return "+" + content.Count(n, "token")
}

// OnlyBreaking is the difference without the fields and content that break nothing.
func (d Difference) OnlyBreaking() Difference {
	d.Fields = slices.DeleteFunc(slices.Clone(d.Fields), func(field Field) bool { return !field.Breaking })
	d.Notes, d.Diff = nil, ""
	return d
}
