package workspace

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// NamedReading is what reading one chosen resource gave. With an error, the rest may be empty.
type NamedReading struct {
	ReadResult
	Item bundle.Item
	// HasEntry is set if Item.Resource is more than a URI.
	HasEntry bool
}

// URIGlobs is what a URI must contain for ReadNamed to take it as a glob.
type URIGlobs string

// A query may hold a single star, so a command that prints content asks for two.
const (
	OneStar  URIGlobs = "*"
	TwoStars URIGlobs = "**"
)

// ReadNamed reads what the words choose, in their order. Of several servers that have a name, the first answers.
// A URI is read as it is and a local file is looked up on the disk, so neither needs a listing.
func (w *Workspace) ReadNamed(ctx context.Context, words []string, uris URIGlobs) iter.Seq[NamedReading] {
	return func(yield func(NamedReading) bool) {
		c := w.newChoice(ctx, Selection{Patterns: words, OnlyNamed: true, AsFiles: true})
		jobs := c.takeURIs(ctx, uris)
		c.assign()
		chosen, failures := c.items(ctx, c.choosers)
		jobs = append(jobs, chosen...)
		slices.SortStableFunc(jobs, func(a, b chosenItem) int { return cmp.Compare(a.name.place, b.name.place) })
		for reading := range ordered.Map(ctx, readAhead, slices.Values(jobs), c.read) {
			if !yield(reading) {
				return
			}
		}
		for _, err := range append(failures, c.finish(ctx)...) {
			if !yield(NamedReading{ReadResult: ReadResult{Err: err}}) {
				return
			}
		}
	}
}

// takeURIs answers the names that need no listing. The item of a plain URI is empty, and is found as it is read.
func (c *choice) takeURIs(ctx context.Context, uris URIGlobs) (jobs []chosenItem) {
	for _, n := range c.names {
		switch {
		case isFound(n, c.choosers), n.only != nil, n.refusal != nil, strings.Contains(n.text, string(uris)):
		case isURI(n.text):
			n.isAnswered, jobs = true, append(jobs, chosenItem{name: n})
		case mayBeURI(n.text) && len(n.spellings(c.conns)) == 1:
			read := c.workspace.readFirst(ctx, c.conns, n.text)
			if read.Err != nil {
				n.refusal = read.Err // It may yet be a short name.
				continue
			}
			item := bundle.Item{Conn: read.Conn, Resource: resource.Unlisted(n.text), Fixed: read.Reading}
			n.isAnswered, jobs = true, append(jobs, chosenItem{item, n})
		}
	}
	return jobs
}

func (c *choice) read(ctx context.Context, job chosenItem) NamedReading {
	if job.Conn == nil {
		return c.readURI(ctx, job.name.text)
	}
	result := ReadResult{URI: job.Resource.URI, Conn: job.Conn.(*client.Conn), Reading: job.Fixed}
	if result.Reading == nil {
		result.Reading, result.Err = result.Conn.Read(ctx, result.URI)
	}
	return NamedReading{ReadResult: result, Item: job.Item, HasEntry: job.Fixed == nil}
}

// readURI reads a URI as it is, or else without its range of lines.
func (c *choice) readURI(ctx context.Context, uri string) NamedReading {
	result := NamedReading{ReadResult: c.workspace.readFirst(ctx, c.conns, uri)}
	if part, hasLines := cutLines(spelling{text: uri}); result.Err != nil && hasLines {
		if whole := c.workspace.readFirst(ctx, c.conns, part.text); whole.Err == nil {
			result.ReadResult, result.Err = whole, part.badRange
			result.Item.From, result.Item.To = part.from, part.to
		}
	}
	if result.Err == nil {
		result.Item.Conn, result.Item.Resource = result.Conn, resource.Unlisted(result.URI)
	}
	return result
}
