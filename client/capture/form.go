// Package capture turns a connection into a snapshot. Take writes one, and a Form shows any connection as its
// snapshot would, so that the two can be compared.
package capture

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/mask"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/snapshot"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// Form gives what one server sends the form in which it is stored: without the times and paths that mcpview's own
// server adds, and masked if that is wanted. It is safe for concurrent use.
type Form struct {
	conn *client.Conn
	// masks is not set for a snapshot that is masked already.
	masks bool
	// isLocal is set for mcpview's own server of something on this machine, and root if that is files.
	isLocal bool
	root    catalog.Root
}

// FormOf waits for a server of local files to start.
func FormOf(ctx context.Context, conn *client.Conn, masked bool) *Form {
	target := conn.Target()
	return &Form{
		conn: conn, masks: masked && (target.Snapshot == nil || !target.Snapshot.Masked),
		isLocal: target.Embedded != nil && target.Snapshot == nil, root: catalog.LocalRoot(ctx, conn),
	}
}

// Text is for instructions, names and the like.
func (f *Form) Text(text string) string {
	if !f.masks {
		return text
	}
	return secrets.Masked(f.conn.HideCredentials(text))
}

// URI is the stored form of a URI. Entries also tells apart those that masking makes the same.
func (f *Form) URI(uri string) string {
	if f.root.IsLocal() && strings.HasPrefix(uri, "file:") {
		rest, isInside := strings.CutPrefix(uri, f.root.Prefix)
		if uri+"/" == f.root.Prefix { // One file is served.
			rest = uri[strings.LastIndexByte(uri, '/')+1:]
		} else if !isInside {
			rest = strings.TrimPrefix((&url.URL{Path: f.root.Name(uri)}).EscapedPath(), "/")
		}
		uri = resource.RelativeFilePrefix + rest
	}
	if masked := f.Text(uri); masked != uri {
		uri = mask.EscapeURI(masked)
	}
	return strings.ToValidUTF8(uri, "\uFFFD")
}

// json is for valid JSON, which may be empty.
func (f *Form) json(value string) string {
	if !f.masks {
		return value
	}
	return mask.JSON(value, f.Text)
}

func (f *Form) value(value jsontext.Value) jsontext.Value {
	if len(value) == 0 || !f.masks {
		return value
	}
	return jsontext.Value(f.json(string(value)))
}

// Entry is a resource in its stored form.
type Entry struct {
	resource.Resource
	// Source is the URI by which its server knows it.
	Source string
}

// Entries returns each resource once, in the order of the stored URIs.
func (f *Form) Entries(listed []resource.Resource) []Entry {
	entries := make([]Entry, len(listed))
	for i, entry := range listed {
		entries[i] = f.entry(entry)
	}
	return distinct(entries)
}

func (f *Form) entry(r resource.Resource) Entry {
	source := r.URI
	r.URI, r.MIMEType = f.URI(r.URI), f.Text(r.MIMEType)
	r.Name, r.Title, r.Description = f.Text(r.Name), f.Text(r.Title), f.Text(r.Description)
	if r.Raw != "" {
		r.Raw = f.json(r.JSON())
		if lenient.Value(r.Raw).Get("uri").String() != r.URI {
			r.Raw = withMember(r.Raw, "uri", lenient.Quote(r.URI))
		}
	}
	if f.isLocal {
		meta := withoutLocalMembers(r.Meta())
		r.ModifiedNanos, r.Raw = 0, ""
		if meta != nil {
			r.Raw = withMember(r.JSON(), "_meta", lenient.Value(meta))
		}
	}
	return Entry{r, source}
}

// distinct sorts entries, and numbers the URIs that masking has made the same.
func distinct(entries []Entry) []Entry {
	inOrder := func(a, b Entry) int {
		return cmp.Or(strings.Compare(a.URI, b.URI), strings.Compare(a.Source, b.Source))
	}
	slices.SortFunc(entries, inOrder)
	entries = slices.CompactFunc(entries, func(a, b Entry) bool { return a.Source == b.Source })
	first := 0
	wasNumbered := false
	for i := range entries {
		switch entry := &entries[i]; {
		case entry.URI != entries[first].URI:
			first = i
		case i > first:
			entry.URI, wasNumbered = entry.URI+"~"+strconv.Itoa(i-first+1), true
			if entry.Raw != "" {
				entry.Raw = withMember(entry.Raw, "uri", lenient.Quote(entry.URI))
			}
		}
	}
	if wasNumbered {
		return distinct(entries)
	}
	return entries
}

// withMember sets a member of an object where it stands. An empty value removes it.
func withMember(object, name string, value lenient.Value) string {
	return string(lenient.Value(object).Object().Set(name, value).Value())
}

// localMembers are those of our own _meta that tell of this machine or of a time, or that repeat the content.
var localMembers = []string{"file", "created", "updated", "polling", "version", "sha256"}

func withoutLocalMembers(meta jsontext.Value) jsontext.Value {
	var kept lenient.Object
	for name, value := range lenient.Value(meta).Members() {
		if !slices.Contains(localMembers, strings.TrimPrefix(name, resource.MetaPrefix)) {
			kept = append(kept, lenient.Member{Name: name, Value: value})
		}
	}
	if kept == nil {
		return nil
	}
	return kept.AppendTo(nil)
}

// LeavesOut reports whether a resource is a snapshot in a local folder. None is stored, or else each snapshot that
// is kept in its own folder would hold the one before. The reading is nil if there is none.
func (f *Form) LeavesOut(source string, reading *resource.Reading) bool {
	switch {
	case !f.root.IsLocal() || !strings.HasPrefix(source, "file:///"):
		return false
	case reading == nil:
		return snapshot.IsFile(catalog.PathOf(source))
	}
	return len(reading.Parts) == 1 && snapshot.IsContent(reading.Parts[0].Data)
}

// Reading is the stored form of a resource's contents. If ctx has ended, it must not be used.
func (f *Form) Reading(ctx context.Context, reading *resource.Reading) *resource.Reading {
	stored, _ := f.reading(ctx, reading)
	return stored
}

// reading also counts the secrets that it masked, by kind.
func (f *Form) reading(ctx context.Context, reading *resource.Reading) (_ *resource.Reading, masked map[string]int) {
	stored := &resource.Reading{At: reading.At, Skill: reading.Skill, Parts: slices.Clone(reading.Parts)}
	for i := range stored.Parts {
		part := &stored.Parts[i]
		if f.isLocal {
			part.Meta = withoutLocalMembers(part.Meta)
		}
		part.URI, part.MIMEType, part.Meta = f.URI(part.URI), f.Text(part.MIMEType), f.value(part.Meta)
		if !f.masks {
			continue
		}
		for kind, count := range f.maskData(ctx, part) {
			if masked == nil {
				masked = map[string]int{}
			}
			masked[kind] += count
		}
	}
	return stored, masked
}

// maskData says in the part's _meta what it masked, and takes from that whatever could confirm a guess.
func (f *Form) maskData(ctx context.Context, part *resource.Part) (masked map[string]int) {
	var done resource.Meta
	if hidden := f.conn.HideCredentials(part.Data); hidden != part.Data {
		part.Data, done.Masked = hidden, map[string]int{"credential of the server": 1}
	}
	name, plain := secrets.NameOf(part.URI), part.Data
	maskedPart, _ := mask.Part(ctx, name, *part, &done)
	if done.Masked == nil ||
		done.Masked[mask.WholeFile] > 0 && mask.IsCleanArchive(ctx, name, plain, f.conn.HideCredentials) {
		return nil
	}
	*part = maskedPart
	if done.Masked[mask.WholeFile] > 0 {
		// Without a digest a comparison would miss its changes. To test a guess against it takes the whole file.
		part.Data += fmt.Sprintf("sha256:%x\n", sha256.Sum256([]byte(plain)))
	}
	masked = maps.Clone(done.Masked)
	for kind, count := range resource.ParseMeta(part.Meta).Masked {
		done.Masked[kind] += count
	}
	meta := lenient.Value(mask.Meta(part.Meta)).Object()
	for name, value := range done.Members() {
		meta = meta.With(name, lenient.Encode(value))
	}
	part.Meta = meta.AppendTo(nil)
	return masked
}

// Template is the stored form of a template.
func (f *Form) Template(t resource.Template) resource.Template {
	t.URITemplate, t.MIMEType, t.Raw = f.Text(t.URITemplate), f.Text(t.MIMEType), f.json(t.Raw)
	t.Name, t.Title, t.Description = f.Text(t.Name), f.Text(t.Title), f.Text(t.Description)
	return t
}

// Tool is the stored form of a tool.
func (f *Form) Tool(t resource.Tool) resource.Tool {
	t.Name, t.Title, t.Description = f.Text(t.Name), f.Text(t.Title), f.Text(t.Description)
	t.InputSchema, t.OutputSchema = f.value(t.InputSchema), f.value(t.OutputSchema)
	t.AppPage, t.Raw = f.Text(t.AppPage), f.json(t.Raw)
	return t
}

// Prompt is the stored form of a prompt.
func (f *Form) Prompt(p resource.Prompt) resource.Prompt {
	p.Name, p.Title, p.Description, p.Raw = f.Text(p.Name), f.Text(p.Title), f.Text(p.Description), f.json(p.Raw)
	p.Arguments = slices.Clone(p.Arguments)
	for i := range p.Arguments {
		argument := &p.Arguments[i]
		argument.Name, argument.Description = f.Text(argument.Name), f.Text(argument.Description)
	}
	return p
}
