package check

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/hostlimits"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/ordered"
)

const (
	// concurrentReads is low, since a read that queues behind others looks slow.
	concurrentReads = 4
	maxRanked       = 3
	// A ranked resource is worth a mention from this size or time on.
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
	cuts     []hostlimits.Cut
	err      error
}

func (c *checker) read(ctx context.Context, listed resource.Resource) readResult {
	start := time.Now()
	reading, err := c.conn.Read(ctx, listed.URI)
	r := readResult{resource: listed, reading: reading, took: time.Since(start), err: err}
	reading = cmp.Or(reading, &resource.Reading{})
	r.found = inspect(ctx, listed, reading)
	if listed.Audience.Includes(resource.ForAssistant) {
		r.cuts = hostlimits.OfResource(reading, tokensIfMany(ctx, reading))
	}
	return r
}

// inspect finds what a context would have to mask, spell out, refuse or warn of. It converts no document.
func inspect(ctx context.Context, listed resource.Resource, reading *resource.Reading) []bundle.Finding {
	found := bundle.Inspect(listed, reading)
	found = append(found, bundle.Item{Resource: listed, Form: bundle.Raw}.Concealed(ctx, reading)...)
	return append(found, concealedIn(ctx, listed.Description, "the description")...)
}

// concealedIn finds what a person would not see in a text, when a host shows it as Markdown.
func concealedIn(ctx context.Context, text, where string) []bundle.Finding {
	if !strings.ContainsAny(text, "<[") {
		return nil
	}
	reading := &resource.Reading{Parts: []resource.Part{{MIMEType: "text/markdown", Data: text}}}
	found := bundle.Item{Form: bundle.Raw}.Concealed(ctx, reading)
	for i := range found {
		found[i].Line, found[i].Detail = 0, found[i].Detail+" in "+where
	}
	return found
}

// tokensIfMany counts the text of a reading, unless it is too short to reach a host's limit.
func tokensIfMany(ctx context.Context, reading *resource.Reading) (total int) {
	if reading.Size() <= hostlimits.ClaudeCodeResult.Max {
		return 0
	}
	for _, part := range reading.Parts {
		if !part.Blob {
			tokens, _ := bundle.Tokens(ctx, part.Data) // It fails only with ctx, which Run reports.
			total += tokens
		}
	}
	return total
}

// readEach reads the first resource alone, so that what a server prints at any read is always quoted from that one.
func (c *checker) readEach(ctx context.Context, resources []resource.Resource) iter.Seq[readResult] {
	return func(yield func(readResult) bool) {
		if len(resources) > 0 && yield(c.read(ctx, resources[0])) {
			ordered.Map(ctx, concurrentReads, slices.Values(resources[1:]), c.read)(yield)
		}
	}
}

// readAll returns the first URI that could be read, if any.
func (c *checker) readAll(ctx context.Context, resources []resource.Resource) (readable string) {
	bySize := func(x, y Measured) int { return cmp.Compare(y.Bytes, x.Bytes) }
	byTime := func(x, y Measured) int { return cmp.Compare(y.Took, x.Took) }
	var slowest []Measured
	for r := range c.readEach(ctx, resources) {
		c.Read++
		if c.options.Progress != nil {
			c.options.Progress(c.Read, len(resources))
		}
		c.checkRead(r)
		if r.err == nil {
			if _, isMade := c.templateOf[r.resource.URI]; !isMade {
				readable = cmp.Or(readable, r.resource.URI)
			}
			measured := Measured{r.resource.URI, r.reading.Size(), r.took}
			c.Largest = rank(c.Largest, measured, maxRanked, bySize)
			slowest = rank(slowest, measured, maxRanked*concurrentReads, byTime)
		}
	}

	// What was slow is timed again alone, since it may only have waited for other reads.
	for _, m := range slowest {
		if m.Took >= notableTime {
			c.conn.Refresh(m.uri)
			m.Took = min(m.Took, c.read(ctx, resource.Unlisted(m.uri)).took)
		}
		if m.Took >= notableTime {
			c.Slow = rank(c.Slow, m, maxRanked, byTime)
		}
	}
	for _, m := range c.Largest {
		if m.Bytes >= notableBytes && !c.isLinkedPage(m.uri) {
			c.note(largest, m.uri, "it has "+content.Size(m.Bytes))
		}
	}
	return readable
}

// rank adds m to a sorted list, and keeps the first places of it.
func rank(top []Measured, m Measured, places int, compare func(x, y Measured) int) []Measured {
	top = append(top, m)
	slices.SortStableFunc(top, compare)
	return top[:min(len(top), places)]
}

func (c *checker) noteFailedRead(listed resource.Resource, err error) {
	uri, reason := listed.URI, c.reasonOf(err)
	_, isRefused := errors.AsType[*resource.RPCError](err)
	template, isMade := c.templateOf[uri]
	if isMade {
		reason = "made from " + template.URITemplate + " with the server's completions: " + reason
	}
	switch {
	case clientsLimit(err) != nil:
		c.note(clientsLimit(err), uri, reason)
	case errors.Is(err, resource.ErrTooLarge):
		c.note(tooLarge, uri, reason)
	case c.isLinkedPage(uri):
		c.noteBrokenLink(uri, "it cannot be read: "+reason)
	case isRefused && strings.HasPrefix(strings.ToLower(uri), "https:") && !c.onlyGiven[uri]:
		c.onlyOnTheWeb[uri] = true
		c.note(webOnly, uri, "the server leaves it to the web, which was not asked: "+reason)
	case isMade && len(template.Variables()) > 1 && errors.Is(err, resource.ErrNotFound):
		c.note(completionNotFound, uri, reason) // Each value may be good, and only the pair be none.
	default:
		c.note(unreadable, uri, reason)
	}
}

// reasonOf words a failed read without the server's name and the URI, which a finding has already.
func (c *checker) reasonOf(err error) string {
	if withOutput, ok := errors.AsType[*resource.OutputError](err); ok {
		// What the server printed meanwhile may be about another read, and differs from run to run.
		err = &resource.Error{Reason: c.conn.MaskMessage(withOutput.Failure.Error()), Cause: withOutput.Failure}
	} else if failure, ok := errors.AsType[*resource.Error](err); ok {
		err = &resource.Error{Reason: failure.Reason, Cause: failure.Cause}
	}
	if errors.Is(err, resource.ErrNotFound) {
		return err.Error() // The usual advice is to look at the listing, which is where the URI came from.
	}
	return c.explain(err)
}
