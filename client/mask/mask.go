// Package mask takes the secrets out of content that keeps its form: what serve sends, and what a snapshot stores.
// Content without a secret stays as it is, byte for byte. What counts as a secret is for package secrets to say.
package mask

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
)

// Part masks the data of one part, and records in meta what it did. The name is a path, or comes from
// secrets.NameOf.
// If ctx has ended, the result must not be used.
func Part(ctx context.Context, name string, part resource.Part, meta *resource.Meta) (_ resource.Part, changed bool) {
	if IsMedia(part) {
		return part, false
	}
	text, isText := content.Decode(part)
	if !isText {
		text = part.Data
	}
	converted, err := document.Convert(ctx, part, document.Options{})
	isDocument := err == nil && converted.Format != ""
	if !isText && !isDocument && isContainer(part.Data) {
		meta.Partial = "the bytes of a database or an archive cannot be masked"
		part.Data, part.MIMEType, part.Blob = "[not served: "+meta.Partial+"]\n", "text/plain", false
		meta.Masked = map[string]int{WholeFile: 1}
		return part, true
	}
	own := scan(name, text)
	if isDocument { // Its secrets may be compressed or escaped. Then only its text can be masked.
		if inText := scan(name, converted.Content); inText.hasMoreThan(own) || !isText && len(inText.matches) > 0 {
			part.Data, part.MIMEType, part.Blob = inText.masked, converted.MIMEType, false
			meta.Masked, meta.Converted = inText.counts(meta.Masked), converted.Format
			return part, true
		}
	}
	if len(own.matches) == 0 {
		return part, false
	}
	meta.Masked = own.counts(meta.Masked)
	mark, keptBytes := strings.CutSuffix(part.Data, text)
	switch {
	case !isText:
		part.Data = own.overwritten()
	case keptBytes:
		part.Data = mark + own.masked
	default: // It has been decoded to UTF-8.
		part.Data, part.MIMEType, part.Blob = own.masked, content.MediaType(part.MIMEType), false
	}
	return part, true
}

// WholeFile is the kind in Meta.Masked of content that was withheld altogether.
const WholeFile = "whole file"

// containerStarts are the first bytes of SQLite and its log, zip, gzip, bzip2, xz, zstd and 7z.
var containerStarts = []string{
	"SQLite format 3\x00", "\x37\x7f\x06", "PK\x03\x04", "\x1f\x8b", "BZh", "\xfd7zXZ", "\x28\xb5\x2f\xfd",
	"7z\xbc\xaf",
}

// isContainer reports whether data holds other content in a form in which no scan would know a secret.
// A tar file counts too, since the rules depend on the name of each file in it.
func isContainer(data string) bool {
	return isTar(data) ||
		slices.ContainsFunc(containerStarts, func(start string) bool { return strings.HasPrefix(data, start) })
}

var maskEscaper = strings.NewReplacer(" ", "%20", "[", "%5B", "]", "%5D")

// EscapeURI makes a URI valid again after masks were put into it.
func EscapeURI(masked string) string { return maskEscaper.Replace(masked) }

// IsMedia reports whether a part's bytes are those of a picture, a sound or a video. These are never masked.
func IsMedia(part resource.Part) bool {
	if !part.Blob || !IsMediaType(content.Sniff(part.Data)) {
		return false
	}
	_, isText := content.Decode(part)
	return !isText
}

// IsMediaType reports whether a MIME type is that of a picture, a sound or a video.
func IsMediaType(mimeType string) bool {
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
func (s scanned) overwritten() string {
	out := []byte(s.text)
	for _, match := range s.matches {
		copy(out[match.Start:], bytes.Repeat([]byte("*"), match.End-match.Start))
	}
	return string(out)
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
