package details

import (
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/resource"
)

// metaFacts spells out the tags and file attributes that mcpview's own server puts in a read's _meta. It leaves
// out what holds for nearly every file, or shows in its name.
func metaFacts(meta resource.Meta) []string {
	var facts []string
	if len(meta.Tags) > 0 {
		facts = append(facts, "#"+strings.Join(meta.Tags, " #"))
	}
	if meta.File == nil {
		return facts
	}
	var traits []string
	for _, trait := range []struct {
		has  bool
		name string
	}{
		{meta.File.IsSymbolicLink, "symbolic link"},
		{!meta.File.IsReadable, "unreadable"},
		{meta.File.IsReadable && !meta.File.IsWritable, "read-only"},
		{meta.File.IsExecutable && !meta.File.IsDirectory, "executable"},
	} {
		if trait.has {
			traits = append(traits, trait.name)
		}
	}
	if len(traits) > 0 {
		facts = append(facts, strings.Join(traits, ", "))
	}
	created := meta.File.CreationTime
	if created != nil && meta.File.LastModified.Time().Sub(created.Time()).Abs() >= time.Minute {
		facts = append(facts, "created "+created.Time().Local().Format(timeToTheMinute))
	}
	return facts
}
