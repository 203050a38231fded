package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/ordered"
)

const (
	// concurrentReads is low, since a read that queues behind others looks slow.
	concurrentReads = 4
	maxRanked       = 3
	// A ranked resource is a finding from this size or time on.
	notableBytes = 100_000
	notableTime  = 200 * time.Millisecond
)

// Measured is the cost of one read.
type Measured struct {
	uri   string
	Bytes int
	Took  time.Duration
}

// URI is the resource's, less any secret in it.
func (m Measured) URI() string { return secrets.Masked(m.uri) }

// readResult is the outcome of reading one resource.
type readResult struct {
	resource resource.Resource
	reading  *resource.Reading
	took     time.Duration
	found    []bundle.Finding
	err      error
}

func (c *checker) read(ctx context.Context, listed resource.Resource) readResult {
	start := time.Now()
	reading, err := c.conn.Read(ctx, listed.URI)
	r := readResult{resource: listed, reading: reading, took: time.Since(start), err: err}
	r.found = bundle.Inspect(listed, cmp.Or(reading, &resource.Reading{}))
	return r
}

func (c *checker) readAll(ctx context.Context, resources []resource.Resource) {
	bySize := func(x, y Measured) int { return cmp.Compare(y.Bytes, x.Bytes) }
	byTime := func(x, y Measured) int { return cmp.Compare(y.Took, x.Took) }
	for r := range ordered.Map(ctx, concurrentReads, slices.Values(resources), c.read) {
		c.Read++
		if c.options.Progress != nil {
			c.options.Progress(c.Read, len(resources))
		}
		c.checkRead(r)
		if r.err == nil {
			measured := Measured{r.resource.URI, r.reading.Size(), r.took}
			c.Largest = rank(c.Largest, measured, maxRanked, bySize)
			c.Slowest = rank(c.Slowest, measured, maxRanked*concurrentReads, byTime)
		}
	}

	// What was slow is timed again alone, since it may only have waited for other reads.
	candidates := c.Slowest
	c.Slowest = nil
	for _, m := range candidates {
		if m.Took >= notableTime {
			c.conn.Refresh(m.uri)
			m.Took = min(m.Took, c.read(ctx, resource.Resource{URI: m.uri}).took)
		}
		c.Slowest = rank(c.Slowest, m, maxRanked, byTime)
	}
	for _, m := range c.Largest {
		if m.Bytes >= notableBytes && !c.isLinkedPage(m.uri) {
			c.note(largest, m.uri, "it has "+content.Size(m.Bytes))
		}
	}
	for _, m := range c.Slowest {
		if m.Took >= notableTime {
			c.note(slowest, m.uri, "it takes "+m.Took.Round(time.Millisecond).String()+" to read")
		}
	}
}

// rank adds m to a sorted list, and keeps the first places of it.
func rank(top []Measured, m Measured, places int, compare func(x, y Measured) int) []Measured {
	top = append(top, m)
	slices.SortStableFunc(top, compare)
	return top[:min(len(top), places)]
}

func (c *checker) checkRead(r readResult) {
	uri := r.resource.URI
	for _, found := range r.found {
		if found.Kind != bundle.Hidden || !c.isLinkedPage(uri) { // No model reads a page.
			c.noteFound(uri, found)
		}
	}
	if r.err != nil {
		c.noteFailedRead(uri, r.err)
		return
	}
	if problem := r.reading.SkillProblem(); problem != "" {
		c.note(skillMismatch, uri, problem)
		return
	}
	if c.isLinkedPage(uri) {
		c.checkPage(r)
		return
	}

	parts := r.reading.Parts
	if len(parts) == 0 {
		c.note(noContents, uri, "the read has no parts")
		return
	}
	if listed := r.resource.Size; listed != resource.UnknownSize && listed != int64(r.reading.Size()) {
		actual := content.Number(r.reading.Size())
		c.note(sizeMismatch, uri, fmt.Sprintf("it is listed as %s, but has %s", content.Count(listed, "byte"), actual))
	}
	listed, sent := content.MediaType(r.resource.MIMEType), content.MediaType(parts[0].MIMEType)
	if len(parts) == 1 && listed != "" && sent != "" && listed != sent {
		c.note(typeMismatch, uri, fmt.Sprintf("it is listed as %s, but read as %s", listed, sent))
	}
	for _, part := range parts {
		if kind, detail := typeFault(content.MediaType(cmp.Or(part.MIMEType, listed)), part); kind != nil {
			c.note(kind, uri, detail)
		}
	}
}

func (c *checker) noteFailedRead(uri string, err error) {
	switch reason := c.reasonOf(err); {
	case clientsLimit(err) != nil:
		c.note(clientsLimit(err), uri, reason)
	case errors.Is(err, resource.ErrTooLarge):
		c.note(tooLarge, uri, reason)
	case c.isLinkedPage(uri):
		c.noteBrokenLink(uri, "it cannot be read: "+reason)
	default:
		c.note(unreadable, uri, reason)
	}
}

// reasonOf words a failed read without the server's name and the URI, which a finding has already.
func (c *checker) reasonOf(err error) string {
	if failure, ok := errors.AsType[*resource.Error](err); ok {
		err = &resource.Error{Reason: failure.Reason, Cause: failure.Cause}
	}
	if errors.Is(err, resource.ErrNotFound) {
		return err.Error() // The usual advice is to look at the listing, which is where the URI came from.
	}
	return c.explain(err)
}

// typesWithSignature are the types that can always be told from their first bytes.
var typesWithSignature = []string{
	"image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf", "application/gzip",
}

func typeFault(declared string, part resource.Part) (*rule, string) {
	text, isText := content.Decode(part)
	isJSON := content.IsJSONType(declared)
	textual := isJSON || strings.HasPrefix(declared, "text/")
	switch {
	case part.Data == "":
	case slices.Contains(typesWithSignature, declared) || textual && !isText:
		actual := content.Sniff(part.Data)
		isAnimatedPNG := declared == "image/png" && strings.HasSuffix(actual, "apng")
		if actual != declared && !isAnimatedPNG {
			return typeMismatch, fmt.Sprintf("it is declared as %s, but looks like %s", declared, actual)
		}
	case isJSON && !jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)):
		detail := "it is declared as " + declared + ", but is not valid JSON"
		if _, err := content.CheckJSON(context.Background(), text); err != nil {
			detail += ": " + err.Error()
		}
		return typeMismatch, detail
	case part.Blob && isText && (textual || declared == "") && utf8.ValidString(part.Data):
		return textInBlob, "UTF-8 text is sent as base64"
	}
	return nil, ""
}

// stringsIn gives the names and strings of some JSON, a line each, with their escapes undone.
func stringsIn(raw string) string {
	var out strings.Builder
	decoder := jsontext.NewDecoder(strings.NewReader(raw), content.LenientJSON)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return out.String()
		}
		if token.Kind() == '"' {
			out.WriteString(token.String() + "\n")
		}
	}
}
