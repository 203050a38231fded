// Package check finds what is wrong with a server. It lists and reads, and never calls a tool.
//
// Faults of protocol are the client's Deviations. This package adds those that only show in URIs and content.
// A Report holds no secret.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/wirelog"
)

// Sample is the most resources that are read, unless Options.All is set.
const Sample = 200

// Options adjust Run.
type Options struct {
	// All reads every resource.
	All bool
	// URIs are read too, whether or not they are listed.
	URIs []string
	// Ignore has the codes of the findings to leave out.
	Ignore []string
	// Remedies, by a finding's code, replace the usual ones, so that a front end can name its flags.
	Remedies map[string]string
	// Explain, if set, words each failed request, so that a front end can add its advice.
	Explain func(error) string
	// Log, if set, is the connection's, and shows what the server wrote to stderr.
	Log *wirelog.Log
	// Progress, if set, is told after each read.
	Progress func(done, total int)
}

// checker gathers a report. It is used by one goroutine.
type checker struct {
	Report
	conn     *client.Conn
	options  Options
	protocol string
	// toolOfPage has, by the URI of an app's page, the name of the first tool that links to it.
	toolOfPage map[string]string
	// templateOf has the template of each URI that was made from one, and is not listed.
	templateOf map[string]resource.Template
	// onlyGiven has those of Options.URIs that are not listed, and onlyOnTheWeb the https: URIs that were refused.
	onlyGiven, onlyOnTheWeb map[string]bool
}

// Run checks a server. Its only error is that of ctx: a server that cannot be reached is a finding.
// It ends with requests that may crash a faulty server, so conn should not be needed afterwards.
func Run(ctx context.Context, conn *client.Conn, options Options) (*Report, error) {
	c := &checker{
		conn: conn, options: options, toolOfPage: map[string]string{}, templateOf: map[string]resource.Template{},
		onlyGiven: map[string]bool{}, onlyOnTheWeb: map[string]bool{},
	}
	conn.RecordEachDeviation()
	if err := conn.Ready(ctx); errors.Is(err, resource.ErrNeedsLogin) {
		c.note(needsLogin, "", c.explain(err))
	} else if err != nil {
		c.note(unreachable, "", c.explain(err))
	} else {
		c.examine(ctx)
	}
	c.finish()
	return &c.Report, ctx.Err()
}

func (c *checker) examine(ctx context.Context) {
	status := c.conn.Status()
	c.protocol = status.Protocol
	c.conn.ProbeHandshake(ctx)
	c.checkOffers(status.Offers)
	c.checkText(ctx, "", "the instructions", status.Instructions)
	c.checkLength("", "the text of the instructions", status.Instructions)

	// The files of skills and the pages of apps have samples of their own, so that a long listing cannot hide them.
	skillFiles, pages := c.checkSkills(ctx), sample{all: c.options.All}
	c.Tools = each(c, c.conn.Tools(ctx), func(t resource.Tool) {
		c.checkDefinition(ctx, t.Name, t.Raw)
		c.checkTool(t)
		c.checkAppLink(t, &pages)
	})
	c.Prompts = each(c, c.conn.Prompts(ctx), func(p resource.Prompt) { c.checkDefinition(ctx, p.Name, p.Raw) })
	var templates []resource.Template
	c.Templates = each(c, c.conn.Templates(ctx), func(t resource.Template) {
		c.checkDefinition(ctx, t.URITemplate, t.Raw)
		templates = append(templates, t)
	})
	var wanted []resource.Resource
	for _, uri := range c.options.URIs {
		c.onlyGiven[uri] = true
		wanted = append(wanted, resource.Unlisted(uri))
	}
	if status.Offers.Resources {
		wanted = distinct(wanted, skillFiles, pages.resources(), c.expandTemplates(ctx, templates))
	}
	readable := c.readAll(ctx, c.checkListing(ctx, distinct(wanted)))

	if err := c.conn.Probe(ctx, readable); err != nil {
		c.note(unreachable, "", c.explain(err))
	}
	c.checkStderr(ctx)
}

// checkListing returns what to read: a sample of the listing, and all that is wanted, with its entry if it has one.
// wanted is in the order of its URIs.
func (c *checker) checkListing(ctx context.Context, wanted []resource.Resource) []resource.Resource {
	chosen := sample{all: c.options.All}
	byURI := func(r resource.Resource, uri string) int { return strings.Compare(r.URI, uri) }
	c.Resources = each(c, c.conn.ListedResources(ctx), func(listed resource.Resource) {
		c.checkURI(listed.URI)
		if at, isWanted := slices.BinarySearchFunc(wanted, listed.URI, byURI); isWanted {
			wanted[at] = listed
			delete(c.onlyGiven, listed.URI)
			delete(c.templateOf, listed.URI)
		}
		if !listed.IsDirectory() {
			chosen.offer(listed)
		}
	})
	return distinct(chosen.resources(), wanted)
}

func (c *checker) checkOffers(offers resource.Offers) {
	switch {
	case !offers.Resources && offers.Skills:
		c.note(skillsWithoutResources, "", "the server declares skills, but no resources")
	case !offers.Resources:
		c.note(noResources, "", "the server declares no resources, so none were listed or read")
	case !offers.Subscribe:
		c.note(noSubscriptions, "", "the server does not offer subscriptions")
	}
}

// checkStderr reports a great deal of output, which blocks a server whose client does not read it.
func (c *checker) checkStderr(ctx context.Context) {
	const manyLines, linesPerRequest = 1000, 50
	if c.options.Log == nil {
		return
	}
	counts := map[wirelog.Kind]int{}
	for entries := range c.options.Log.Follow(ctx) {
		for _, entry := range entries {
			if entry.Server == c.conn.Name() {
				counts[entry.Kind]++
			}
		}
		break
	}
	if counts[wirelog.Stderr] >= max(manyLines, linesPerRequest*counts[wirelog.Request]) {
		c.note(noisyStderr, "", "the server wrote "+content.Number(manyLines)+" lines or more to stderr")
	}
}

// each visits the entries of a listing, and counts them.
func each[T any](c *checker, pages iter.Seq2[[]T, error], visit func(T)) (count int) {
	for page, err := range pages {
		for _, entry := range page {
			visit(entry)
		}
		count += len(page)
		if err != nil {
			c.note(cmp.Or(clientsLimit(err), listFailed), "", c.explain(err))
		}
	}
	return count
}

// clientsLimit gives the rule for a request that failed for want of something on our side, and otherwise nil.
func clientsLimit(err error) *rule {
	switch {
	case errors.Is(err, resource.ErrNeedsInput):
		return needsInput
	case resource.NeedsCapability(err):
		return needsCapability
	}
	return nil
}

// checkDefinition looks at the JSON of a template, tool or prompt, which a model reads too.
func (c *checker) checkDefinition(ctx context.Context, name, raw string) {
	c.checkText(ctx, name, "the definition", stringsIn(raw))
}

func (c *checker) checkText(ctx context.Context, name, where, text string) {
	for _, found := range bundle.Inspect(resource.Resource{}, &resource.Reading{Parts: []resource.Part{{Data: text}}}) {
		found.Line, found.Detail = 0, found.Detail+" in "+where
		c.noteFound(name, found)
	}
	for _, found := range concealedIn(ctx, text, where) {
		c.noteFound(name, found)
	}
}

// noteFound reports what a context would have to mask, spell out or refuse.
func (c *checker) noteFound(uri string, found bundle.Finding) {
	detail := found.Detail
	if found.Line > 0 {
		detail = fmt.Sprintf("%s on line %d", detail, found.Line)
	}
	switch found.Kind {
	case bundle.Secret:
		c.note(secret, uri, detail)
	case bundle.Hidden:
		c.note(hiddenCharacters, uri, detail)
	case bundle.Concealed:
		c.note(concealedText, uri, detail)
	case bundle.Invalid, bundle.Unchecked:
		c.note(schemaViolation, uri, detail)
	}
}

func (c *checker) explain(err error) string {
	if c.options.Explain == nil {
		return err.Error()
	}
	return c.options.Explain(err)
}

func (c *checker) note(r *rule, uri, detail string) {
	c.Findings = append(c.Findings, r.finding(uri, detail))
}
