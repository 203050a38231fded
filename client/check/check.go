// Package check finds what is wrong with a server's resources. It lists and reads, and never calls a tool.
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

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/wirelog"
)

// SeverityInfo marks a finding that is worth knowing, and no fault.
const SeverityInfo resource.Severity = "info"

// The limits that hold unless Options.All is set.
const (
	// Sample is the most resources that are read.
	Sample = 200
	// maxRepeats is the most findings of one code that are listed one by one.
	maxRepeats = 20
)

// Options adjust Run.
type Options struct {
	// All reads every resource and lists every finding.
	All bool
	// Remedies, by a finding's code, replace the usual ones, so that a front end can name its flags.
	Remedies map[string]string
	// HowToListAll is added to the finding that stands for those left out when All is not set.
	HowToListAll string
	// Explain, if set, words each failed request, so that a front end can add its advice.
	Explain func(error) string
	// Log, if set, is the connection's, and shows what the server wrote to stderr.
	Log *wirelog.Log
	// Progress, if set, is told after each read.
	Progress func(done, total int)
}

// Finding is one thing that is wrong, in the same terms as the client's own.
type Finding = resource.Deviation

// Report is the outcome of a check.
type Report struct {
	// Findings has the errors first, then the warnings, then the rest.
	Findings                                     []Finding
	Resources, Templates, Tools, Prompts, Skills int
	// Read counts the resources that were tried.
	Read int
	// Largest and Slowest are the first few of those read.
	Largest, Slowest []Measured
}

// Count is the number of findings of a severity.
func (r *Report) Count(severity resource.Severity) (n int) {
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			n++
		}
	}
	return n
}

// checker gathers a report. It is used by one goroutine.
type checker struct {
	Report
	conn    *client.Conn
	options Options
	noted   map[*rule]int
	// toolOfPage has, by the URI of an app's page, the name of the first tool that links to it.
	toolOfPage map[string]string
}

// Run checks a server. Its only error is that of ctx: a server that cannot be reached is a finding.
// It ends with requests that may crash a faulty server, so conn should not be needed afterwards.
func Run(ctx context.Context, conn *client.Conn, options Options) (*Report, error) {
	c := &checker{conn: conn, options: options, noted: map[*rule]int{}, toolOfPage: map[string]string{}}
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
	// The files of skills and the pages of apps have samples of their own, so that a long listing cannot hide them.
	chosen, pages := sample{all: c.options.All}, sample{all: c.options.All}
	c.Resources = each(c, c.conn.Resources(ctx), func(listed resource.Resource) {
		c.checkURI(listed.URI)
		if !listed.IsDirectory() {
			chosen.offer(listed)
		}
	})
	c.Templates = each(c, c.conn.Templates(ctx), func(t resource.Template) { c.checkDefinition(t.URITemplate, t.Raw) })
	c.Tools = each(c, c.conn.Tools(ctx), func(t resource.Tool) {
		c.checkDefinition(t.Name, t.Raw)
		c.checkAppLink(t, &pages)
	})
	c.Prompts = each(c, c.conn.Prompts(ctx), func(p resource.Prompt) { c.checkDefinition(p.Name, p.Raw) })
	skillFiles := c.checkSkills(ctx)
	offers := c.conn.Status().Offers
	c.checkOffers(offers)
	if offers.Resources {
		c.readAll(ctx, distinct(chosen.resources(), skillFiles, pages.resources()))
	}

	readable := ""
	if len(c.Largest) > 0 {
		readable = c.Largest[0].uri
	}
	if err := c.conn.Probe(ctx, readable); err != nil {
		c.note(unreachable, "", c.explain(err))
	}
	c.checkStderr(ctx)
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
	if lines := counts[wirelog.Stderr]; lines >= max(manyLines, linesPerRequest*counts[wirelog.Request]) {
		c.note(noisyStderr, "", "the server wrote at least "+content.Count(lines, "line")+" to stderr")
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
func (c *checker) checkDefinition(name, raw string) {
	reading := &resource.Reading{Parts: []resource.Part{{Data: stringsIn(raw)}}}
	for _, found := range bundle.Inspect(resource.Resource{}, reading) {
		found.Line, found.Detail = 0, found.Detail+" in the definition"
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
	c.noted[r]++
	if c.options.All || c.noted[r] <= maxRepeats {
		c.Findings = append(c.Findings, r.finding(uri, detail, 1))
	}
}

func (c *checker) finish() {
	detail := "more of the same"
	if c.options.HowToListAll != "" {
		detail += "; " + c.options.HowToListAll
	}
	for r, count := range c.noted {
		if more := count - maxRepeats; more > 0 && !c.options.All {
			c.Findings = append(c.Findings, r.finding("", detail, more))
		}
	}
	c.Findings = append(c.conn.Deviations(), c.Findings...)
	for i := range c.Findings {
		finding := &c.Findings[i]
		finding.URI, finding.Detail = secrets.Masked(finding.URI), secrets.Masked(finding.Detail)
		finding.Remedy = cmp.Or(c.options.Remedies[finding.Code], finding.Remedy)
	}
	order := []resource.Severity{resource.SeverityError, resource.SeverityWarning, SeverityInfo}
	slices.SortStableFunc(c.Findings, func(x, y Finding) int {
		return cmp.Or(slices.Index(order, x.Severity)-slices.Index(order, y.Severity), cmp.Compare(x.Code, y.Code))
	})
}
