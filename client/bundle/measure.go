package bundle

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
)

// Stat is the size of a resource's content, as it is: with no wrapper and no masking.
type Stat struct {
	// Bytes and SHA256 are of all parts in order. Lines and Tokens are of the text among them.
	Bytes, Lines, Tokens int
	SHA256               string
	// Hidden counts hidden characters.
	Hidden     int
	Violations []schema.Violation
	// Unchecked is set when the resource names a schema and is not JSON.
	Unchecked bool
}

// Measure counts a reading and validates it against the schema that its resource names.
func Measure(ctx context.Context, listed resource.Resource, reading *resource.Reading) (Stat, error) {
	parts, hash := decode(reading), sha256.New()
	stat := Stat{Bytes: reading.Size()}
	stat.Violations, stat.Unchecked = validate(listed, parts, nil)
	for _, part := range parts {
		count, err := Tokens(ctx, part.text)
		if err != nil {
			return Stat{}, err
		}
		stat.Tokens += count
		stat.Lines += part.lines
		forEachUnsafe(part.text, func(int) { stat.Hidden++ })
		// The limit makes io.Copy go through a small buffer, not a copy of the whole.
		if _, err := io.Copy(hash, io.LimitReader(strings.NewReader(part.Data), int64(len(part.Data)))); err != nil {
			return Stat{}, err
		}
	}
	stat.SHA256 = hex.EncodeToString(hash.Sum(nil))
	return stat, nil
}

// Inspect returns the findings that a context would report about a whole resource, without building one.
func Inspect(listed resource.Resource, reading *resource.Reading) []Finding {
	var clean cleaner
	parts := decode(reading)
	_, _ = clean.sections(Item{Resource: listed}, parts, "") // only a range can fail
	return append(clean.findings, schemaFindings(listed, parts, nil)...)
}
