package embeddedserver

import (
	"bytes"
	"context"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// This file applies Options.Mask. What counts as a secret is for package secrets to say.

// mask masks one part. Content without a secret stays as it is, byte for byte.
func (s *Server) mask(ctx context.Context, part *Content) {
	if part.MetadataOf != "" {
		s.correctSize(ctx, part)
		return
	}
	maskData(ctx, part)
	if part.OtherMeta != nil {
		part.OtherMeta = MaskMeta(part.OtherMeta)
	}
	if file := part.Meta.File; file != nil && part.Meta.Masked != nil {
		part.Meta.File = new(*file)
		part.Meta.File.Size = int64(len(part.Data))
	}
}

// filtersBySecret reports whether a URI asks for the rows with a certain password, which would confirm a guess.
func filtersBySecret(uri string) bool {
	table, query, _ := strings.Cut(uri, "?")
	if !strings.Contains(strings.ToLower(table), "mcp://database/") {
		return false
	}
	filters, _ := url.ParseQuery(strings.ReplaceAll(query, ";", "%3B")) // The provider refuses a bad one.
	return slices.ContainsFunc(slices.Collect(maps.Keys(filters)), secrets.IsSecretName)
}

// correctSize makes a file's metadata give the size of the masked content.
func (s *Server) correctSize(ctx context.Context, metadata *Content) {
	var info resource.FileInfo
	parts, err := s.Read(ctx, metadata.MetadataOf)
	if err != nil || parts[0].Meta.Masked == nil || json.Unmarshal(metadata.Data, &info) != nil {
		return
	}
	info.Size = int64(len(parts[0].Data))
	data, _ := json.Marshal(info, jsontext.WithIndent("  ")) // It has just been decoded.
	data = append(data, '\n')
	metadata.Data = data
}

func maskData(ctx context.Context, c *Content) {
	part, name := c.asPart(), nameForScan(c)
	if IsMedia(part) {
		return
	}
	text, isText := content.Decode(part)
	if !isText {
		text = part.Data
	}
	converted, err := document.Convert(ctx, part, document.Options{})
	isDocument := err == nil && converted.Format != ""
	if !isText && !isDocument && isContainer(part.Data) {
		c.Meta.Partial = "the bytes of a database or an archive cannot be masked"
		c.Data, c.MIMEType, c.Binary = []byte("[not served: "+c.Meta.Partial+"]\n"), "text/plain", false
		c.Meta.Masked = map[string]int{"whole file": 1}
		return
	}
	own := scan(name, text)
	if isDocument { // Its secrets may be compressed or escaped. Then only its text can be masked.
		if inText := scan(name, converted.Content); inText.hasMoreThan(own) || !isText && len(inText.matches) > 0 {
			c.Data, c.MIMEType, c.Binary = []byte(inText.masked), converted.MIMEType, false
			c.Meta.Masked, c.Meta.Converted = inText.counts(c.Meta.Masked), converted.Format
			return
		}
	}
	if len(own.matches) == 0 {
		return
	}
	c.Meta.Masked = own.counts(c.Meta.Masked)
	mark, keptBytes := strings.CutSuffix(part.Data, text)
	switch {
	case !isText:
		c.Data = own.overwritten()
	case keptBytes:
		c.Data = append([]byte(mark), own.masked...)
	default: // It has been decoded to UTF-8.
		c.Data, c.MIMEType, c.Binary = []byte(own.masked), content.MediaType(c.MIMEType), false
	}
}

// containerStarts are the first bytes of SQLite and its log, zip, gzip, bzip2, xz, zstd and 7z.
var containerStarts = []string{
	"SQLite format 3\x00", "\x37\x7f\x06", "PK\x03\x04", "\x1f\x8b", "BZh", "\xfd7zXZ", "\x28\xb5\x2f\xfd",
	"7z\xbc\xaf",
}

// isContainer reports whether data holds other content in a form in which no scan would know a secret.
func isContainer(data string) bool {
	return slices.ContainsFunc(containerStarts, func(start string) bool { return strings.HasPrefix(data, start) })
}

// nameForScan is the same however a client spells the URI, because the rules depend on the kind of file.
func nameForScan(c *Content) string {
	if c.Meta.File != nil {
		return c.Meta.File.Path
	}
	name := c.URI
	if end := strings.IndexAny(name, "?#"); end >= 0 {
		name = name[:end]
	}
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

// IsMedia reports whether a part's bytes are those of a picture, a sound or a video. These are never masked.
func IsMedia(part resource.Part) bool {
	if !part.Blob || !isMediaType(content.Sniff(part.Data)) {
		return false
	}
	_, isText := content.Decode(part)
	return !isText
}

func isMediaType(mimeType string) bool {
	kind, subtype, _ := strings.Cut(mimeType, "/")
	return (kind == "image" || kind == "audio" || kind == "video") && !strings.Contains(subtype, "+xml")
}

// scanned is a text with the places of its secrets.
type scanned struct {
	text, masked string
	matches      []secrets.Match
}

func scan(name, text string) scanned {
	masked, matches := secrets.MaskFile(name, text)
	return scanned{text, masked, matches}
}

// hasMoreThan reports whether masking the other text would leave one of these secrets.
func (s scanned) hasMoreThan(other scanned) bool {
	masks := map[string]int{}
	for _, match := range other.matches {
		masks[other.text[match.Start:match.End]]++
	}
	for _, match := range s.matches {
		value := s.text[match.Start:match.End]
		if masks[value] == 0 {
			return true
		}
		masks[value]--
	}
	return false
}

// overwritten keeps every offset, which a binary format depends on.
func (s scanned) overwritten() []byte {
	out := []byte(s.text)
	for _, match := range s.matches {
		copy(out[match.Start:], bytes.Repeat([]byte("*"), match.End-match.Start))
	}
	return out
}

// counts adds the secrets to earlier counts, which may be nil.
func (s scanned) counts(byKind map[string]int) map[string]int {
	if byKind == nil {
		byKind = map[string]int{}
	}
	for _, match := range s.matches {
		byKind[match.Kind]++
	}
	return byKind
}

// maskEntries returns a copy, since a page may be its provider's own.
func maskEntries(entries []resource.Resource) []resource.Resource {
	masked := make([]resource.Resource, len(entries))
	for i, entry := range entries {
		masked[i] = maskEntry(entry)
	}
	return masked
}

// maskEntry also drops the size, since only a read would tell what it is after masking.
func maskEntry(entry resource.Resource) resource.Resource {
	entry.Name, entry.Title = secrets.Masked(entry.Name), secrets.Masked(entry.Title)
	entry.Description = secrets.Masked(entry.Description)
	if !isMediaType(entry.MIMEType) {
		entry.Size = resource.UnknownSize
	}
	if entry.Raw != "" {
		entry.Raw = OnlyMeta(MaskMeta(entry.Meta()))
	}
	return entry
}

// OnlyMeta is the Raw of an entry whose other fields have changed. The server takes nothing else from Raw.
func OnlyMeta(meta jsontext.Value) string {
	if len(meta) == 0 {
		return ""
	}
	return `{"_meta":` + string(meta) + "}"
}

var measureKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)sha-?\d|md5|crc|hash|digest|checksum|etag|size|length|bytes`)
})

// MaskMeta leaves out of a _meta the members that hold a secret, and those that measure the unmasked content.
func MaskMeta(meta jsontext.Value) jsontext.Value {
	var kept lenient.Object
	for _, member := range lenient.Value(meta).Object() {
		text := string(lenient.Object{member}.Value())
		if !measureKey().MatchString(member.Name) && secrets.Masked(text) == text {
			kept = append(kept, member)
		}
	}
	if kept == nil {
		return nil
	}
	return kept.Value().JSON()
}
