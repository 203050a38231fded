package check

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// triesPerTemplate is the most URIs that are made from one template.
const triesPerTemplate = 3

// expansion is a template with the URIs that its server's completions make of it.
type expansion struct {
	template resource.Template
	uris     []string
}

// expandTemplates returns the resources to read. Nothing is guessed: a template without completions is left untried.
func (c *checker) expandTemplates(ctx context.Context, templates []resource.Template) (made []resource.Resource) {
	if c.conn.Target().Embedded != nil {
		return nil // Those of a local folder only give the listed files other URIs.
	}
	c.Untried = len(templates)
	byURI := func(x, y resource.Template) int { return strings.Compare(x.URITemplate, y.URITemplate) }
	slices.SortFunc(templates, byURI)
	if !c.options.All {
		templates = spread(templates, min(len(templates), Sample))
	}
	for e := range ordered.Map(ctx, concurrentReads, slices.Values(templates), c.expand) {
		if len(e.uris) > 0 {
			c.Untried--
		}
		for _, uri := range e.uris {
			c.templateOf[uri] = e.template
			made = append(made, resource.Unlisted(uri))
		}
	}
	return made
}

func (c *checker) expand(ctx context.Context, template resource.Template) expansion {
	e := expansion{template: template}
	if template.Problem() != "" { // The client has recorded that.
		return e
	}
	choices := []map[string]string{{}}
	for _, variable := range template.Variables() {
		var longer []map[string]string
		for _, chosen := range choices {
			for _, value := range c.complete(ctx, template, variable, chosen) {
				next := maps.Clone(chosen)
				next[variable] = value
				longer = append(longer, next)
			}
		}
		choices = spread(longer, min(len(longer), triesPerTemplate))
	}
	for _, values := range choices {
		if uri, err := template.Expand(values); err == nil {
			e.uris = append(e.uris, uri)
		}
	}
	return e
}

// complete gives the server's values for a variable, sorted so that every run takes the same.
func (c *checker) complete(
	ctx context.Context, template resource.Template, variable string, chosen map[string]string,
) []string {
	// Many servers complete only their prompts, and refuse the rest.
	values, _ := c.conn.Complete(ctx, resource.Completion{
		Template: template.URITemplate, Argument: variable, Context: chosen,
	})
	isUnfinished := func(value string) bool { return value == "" || strings.HasSuffix(value, "/") }
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(values))), isUnfinished)
}
