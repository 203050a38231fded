package check

import (
	"cmp"
	"slices"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
)

// Finding is one thing that is wrong, in the same terms as the client's own.
type Finding = resource.Deviation

// Report is the outcome of a check. All but Slow is the same from run to run, if the server's answers are.
type Report struct {
	// Findings has the errors first, then the warnings, then the rest, each by code and then by URI.
	Findings []Finding
	// Ignored counts the findings that Options.Ignore left out.
	Ignored                                      int
	Resources, Templates, Tools, Prompts, Skills int
	// Read counts the resources that were tried, and Untried the templates of which no URI was made.
	Read, Untried int
	// Largest are the first few of those read. Slow are the first few of those that took long.
	Largest, Slow []Measured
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

var severities = []resource.Severity{resource.SeverityError, resource.SeverityWarning, resource.SeverityInfo}

// finish adds the client's deviations to the findings, and puts them in an order that owes nothing to chance.
func (c *checker) finish() {
	// That the server does not serve what is on the web has been noted, as no fault.
	deviations := slices.DeleteFunc(c.conn.EachDeviation(), func(d Finding) bool { return c.refusedAsOnTheWeb(d) })
	findings := slices.Concat(deviations, c.Findings)
	slices.SortFunc(findings, func(x, y Finding) int {
		if x.Code != y.Code {
			return cmp.Or(
				slices.Index(severities, x.Severity)-slices.Index(severities, y.Severity), cmp.Compare(x.Code, y.Code),
			)
		}
		return cmp.Or(cmp.Compare(x.URI, y.URI), cmp.Compare(x.Detail, y.Detail))
	})
	c.Findings = nil
	for _, finding := range slices.Compact(findings) {
		if slices.Contains(c.options.Ignore, finding.Code) {
			c.Ignored++
			continue
		}
		finding.URI, finding.Detail = secrets.Masked(finding.URI), secrets.Masked(finding.Detail)
		finding.Remedy = cmp.Or(c.options.Remedies[finding.Code], finding.Remedy)
		c.Findings = append(c.Findings, finding)
	}
}

func (c *checker) refusedAsOnTheWeb(d Finding) bool {
	return c.onlyOnTheWeb[d.URI] && (d.Code == "capability-refused" || d.Code == "wrong-not-found-code")
}
