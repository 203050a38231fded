package bundle

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
)

// meterStep is how many bytes a Meter counts at a time. It keeps the steps that it has finished when it is
// cancelled, so even a large log that never rests is counted in the end.
const meterStep = 64 << 10

// Meter is Measure for one reading of a resource after another. Of plain text that has only grown, such as a log,
// it counts just what was added. The zero value is ready, and may be used from several goroutines.
type Meter struct {
	mu sync.Mutex
	// counted is the start of the text, up to a place where no token is cut. counts and hash are of that.
	counted string
	counts  Stat
	hash    hash.Hash
}

// Measure gives the same as the function Measure.
func (m *Meter) Measure(ctx context.Context, listed resource.Resource, reading *resource.Reading) (Stat, error) {
	if !isPlainText(ctx, listed, reading) {
		return Measure(ctx, listed, reading)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	text := reading.Parts[0].Data
	if m.hash == nil || !strings.HasPrefix(text, m.counted) {
		m.counted, m.counts, m.hash = "", Stat{}, sha256.New()
	}
	m.counted = text[:len(m.counted)] // This lets go of the earlier reading.
	for {
		end := nextCut(text, len(m.counted)+meterStep)
		counts, err := withText(ctx, m.counts, text[len(m.counted):end])
		if err != nil {
			return Stat{}, err
		}
		if end == len(text) {
			return m.finish(counts, text)
		}
		writeText(m.hash, text[len(m.counted):end])
		m.counted, m.counts = text[:end], counts
	}
}

// finish adds the checksum. The text's last step is not kept, since its last word may go on.
func (m *Meter) finish(stat Stat, text string) (Stat, error) {
	whole, err := m.hash.(hash.Cloner).Clone()
	if err != nil {
		return Stat{}, err
	}
	writeText(whole, text[len(m.counted):])
	stat.Bytes, stat.SHA256 = len(text), hex.EncodeToString(whole.Sum(nil))
	return stat, nil
}

// isPlainText reports whether a reading is one large text with nothing to convert, validate or point out.
func isPlainText(ctx context.Context, listed resource.Resource, reading *resource.Reading) bool {
	if len(reading.Parts) != 1 || reading.Parts[0].Blob || reading.Size() < meterStep {
		return false
	}
	part := reading.Parts[0]
	file, meta := document.NewFile(part, listed.Name), resource.ParseMeta(part.Meta)
	_, isDocument := document.FormatOf(file, false)
	hasSchema := meta.Schema != nil || resource.ParseMeta(listed.Meta()).Schema != nil
	if isDocument || hasSchema || len(meta.Columns) > 0 || len(file.Text) != len(part.Data) {
		return false
	}
	asText := decodedPart{Part: part, firstLine: 1, converted: document.Text{Content: part.Data, IsText: true}}
	return len(unseenFindings(ctx, Item{Resource: listed}, asText)) == 0
}

// nextCut finds, from an offset on, a line that starts a token whatever comes before and after it. Without one it
// returns the text's length.
func nextCut(text string, from int) int {
	const reach = 256 // enough to get past the colour codes that start a line
	for from < len(text) {
		lineEnd := strings.IndexByte(text[from:], '\n')
		if lineEnd < 0 {
			break
		}
		from += lineEnd + 1
		// A line end takes the space and the slashes that follow it into its token.
		start := content.StripColours(text[from:min(from+reach, len(text))])
		if start != "" && start[0] > ' ' && start[0] <= '~' && start[0] != '/' {
			return from
		}
	}
	return len(text)
}

// withText adds the counts of some lines to a stat.
func withText(ctx context.Context, stat Stat, lines string) (Stat, error) {
	// The name keeps lines that look like the start of a document from being taken for one.
	text, err := document.ConvertFile(ctx, &document.File{Name: ".txt", Text: lines, IsText: true}, document.Options{})
	if err != nil {
		return stat, err
	}
	tokens, err := Tokens(ctx, text.Content)
	stat.Tokens, stat.Lines = stat.Tokens+tokens, stat.Lines+content.CountLines(text.Content)
	stat.Converted = cmp.Or(stat.Converted, text.Format)
	forEachUnsafe(text.Content, func(int) { stat.Hidden++ })
	return stat, err
}
