package bundle

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
)

// Cost is the tokens of some content as a model would get it, with no wrapper and no masking.
type Cost struct {
	Tokens int
	// Estimated is set if Tokens includes an image, which is counted by ImageRule.
	Estimated bool
}

// Count counts a reading of an item: a document by its text, and an image by its pixels.
func Count(ctx context.Context, item Item, reading *resource.Reading) (Cost, error) {
	return costOf(ctx, decode(ctx, item, reading))
}

func costOf(ctx context.Context, parts []decodedPart) (cost Cost, err error) {
	for _, part := range parts {
		if !part.isText {
			tokens := imageTokens(part.Data)
			cost.Tokens += tokens
			cost.Estimated = cost.Estimated || tokens > 0
			continue
		}
		tokens, err := Tokens(ctx, part.text)
		if err != nil {
			return Cost{}, err
		}
		cost.Tokens += tokens
	}
	return cost, ctx.Err()
}

// Stat is the size of a resource's content, with no wrapper and no masking.
type Stat struct {
	Cost
	// Bytes and SHA256 are of all parts in order, as they were sent. Lines is of the text among them.
	Bytes, Lines int
	SHA256       string
	// Converted names the format, such as "PDF", if the lines and tokens are those of a document's text.
	Converted string
	// Lost says what of a document could not be read as text.
	Lost string
	// Hidden counts hidden characters.
	Hidden int
	// Concealed is the text that a person would not see.
	Concealed  []Finding
	Violations []schema.Violation
	// Unchecked is set when the resource names a schema and is not JSON.
	Unchecked bool
}

// Measure is Item.Measure for a resource in its usual form.
func Measure(ctx context.Context, listed resource.Resource, reading *resource.Reading) (Stat, error) {
	return Item{Resource: listed}.Measure(ctx, reading)
}

// Measure counts a reading and validates it against the schema that its resource names.
func (i Item) Measure(ctx context.Context, reading *resource.Reading) (Stat, error) {
	parts, hash := decode(ctx, i, reading), sha256.New()
	cost, err := costOf(ctx, parts)
	if err != nil {
		return Stat{}, err
	}
	stat := Stat{Cost: cost, Bytes: reading.Size()}
	stat.Violations, stat.Unchecked = validate(i.Resource, parts, nil)
	for _, part := range parts {
		stat.Converted = cmp.Or(stat.Converted, part.convertedFrom)
		stat.Lost = joinNotes(stat.Lost, part.lost)
		stat.Lines += part.lines
		stat.Concealed = append(stat.Concealed, unseenFindings(ctx, i, part)...)
		forEachUnsafe(part.text, func(int) { stat.Hidden++ })
		writeText(hash, part.Data)
	}
	stat.SHA256 = hex.EncodeToString(hash.Sum(nil))
	return stat, nil
}

// writeText adds to a checksum, which never fails.
func writeText(checksum io.Writer, text string) {
	// The limit makes io.Copy go through a small buffer, not a copy of the whole.
	_, _ = io.Copy(checksum, io.LimitReader(strings.NewReader(text), int64(len(text))))
}

// Inspect returns the findings about a whole resource as its server sent it, without building a context.
func Inspect(listed resource.Resource, reading *resource.Reading) []Finding {
	var clean cleaner
	ctx := context.Background() // Nothing is converted, so it is quick.
	parts := decode(ctx, Item{Form: Raw}, reading)
	_, _ = clean.sections(ctx, Item{Resource: listed}, parts, "") // only a range can fail
	return append(clean.findings, schemaFindings(listed, parts, nil)...)
}
