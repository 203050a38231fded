package details

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// knownMeta is what mcpview's own server puts in a read's _meta.
type knownMeta struct {
	SHA256  string   `json:"mcpview/sha256"`
	Tags    []string `json:"mcpview/tags"`
	Dropped int64    `json:"mcpview/dropped"`
	File    *struct {
		Created      *time.Time `json:"creationTime"`
		Directory    bool       `json:"isDirectory"`
		Regular      bool       `json:"isRegularFile"`
		SymbolicLink bool       `json:"isSymbolicLink"`
		Hidden       bool       `json:"isHidden"`
		Readable     bool       `json:"isReadable"`
		Writable     bool       `json:"isWritable"`
		Executable   bool       `json:"isExecutable"`
	} `json:"mcpview/file"`
}

func parseMeta(meta jsontext.Value) (known knownMeta) {
	_ = json.Unmarshal(meta, &known) // another server's _meta is shown as it is
	return known
}

func (k knownMeta) facts() []string {
	var facts []string
	if len(k.Tags) > 0 {
		facts = append(facts, "#"+strings.Join(k.Tags, " #"))
	}
	if k.File == nil {
		return facts
	}
	var traits []string
	for _, trait := range []struct {
		has  bool
		name string
	}{
		{k.File.Directory, "folder"}, {k.File.Regular, "file"}, {k.File.SymbolicLink, "symbolic link"}, {k.File.Hidden, "hidden"},
		{k.File.Readable, "readable"}, {k.File.Writable, "writable"}, {k.File.Executable, "executable"},
	} {
		if trait.has {
			traits = append(traits, trait.name)
		}
	}
	facts = append(facts, strings.Join(traits, ", "))
	if k.File.Created != nil {
		facts = append(facts, "created "+k.File.Created.Local().Format(timeToTheMinute))
	}
	return facts
}
