package decode

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// Each function here reads one entry of a listing, and reports whether it is usable. Names in snake case are taken
// too, since servers in Python send them when they forget their model's aliases.

func (d Decoder) resource(s *lenient.Scanner) (resource.Resource, bool) {
	r := resource.Resource{Size: resource.UnknownSize}
	var f fields
	var uri, name lenient.Value
	start := s.Mark()
	for field := range s.Members() {
		switch value := s.Value(); field {
		case "uri":
			uri = value
		case "name":
			name = value
		case "title":
			r.Title = f.text(field, value)
		case "description":
			r.Description = f.text(field, value)
		case "mimeType":
			r.MIMEType = f.text(field, value)
		case "mime_type":
			r.MIMEType = cmp.Or(r.MIMEType, value.String())
		case "size":
			r.Size = f.size(value)
		case "annotations":
			r.Annotations = f.annotations(value)
		}
	}
	raw := s.Since(start)
	if raw.IsString() { // A bare string can only be the URI.
		uri = raw
	} else {
		r.Raw = string(raw)
	}
	r.URI, r.Name = f.required("uri", uri), f.required("name", name)
	if r.Audience == 0 && r.IsAppPage() {
		r.Audience = resource.ForUser
	}
	return r, d.report(&f, "a resource", r.URI, raw)
}

// labels reads the members that templates, tools and prompts share.
func (f *fields) labels(entry lenient.Object) (name, title, description string) {
	if value := entry.Get("title"); value != "" {
		title = f.text("title", value)
	}
	if value := entry.Get("description"); value != "" {
		description = f.text("description", value)
	}
	return f.required("name", entry.Get("name")), title, description
}

func (d Decoder) template(s *lenient.Scanner) (t resource.Template, usable bool) {
	var f fields
	raw := s.Value()
	entry := raw.Object()
	t.Raw = string(raw.JSON())
	t.Name, t.Title, t.Description = f.labels(entry)
	if value := entry.Get("mimeType"); value != "" {
		t.MIMEType = f.text("mimeType", value)
	}
	t.URITemplate = entry.Get("uriTemplate").String()
	if t.URITemplate == "" {
		f.reject("uriTemplate", entry.Get("uriTemplate"))
		t.URITemplate = cmp.Or(entry.Get("uri_template"), entry.Get("uri"), raw).String()
	}
	if problem := t.Problem(); problem != "" {
		d.Deviations.Add(deviation.InvalidTemplate, t.URITemplate, t.URITemplate, problem)
	}
	return t, d.report(&f, "a template", t.URITemplate, raw)
}

func (d Decoder) tool(s *lenient.Scanner) (t resource.Tool, usable bool) {
	var f fields
	raw := s.Value()
	entry := raw.Object()
	t.Raw = string(raw.JSON())
	t.Name, t.Title, t.Description = f.labels(entry)
	if value := entry.Get("outputSchema"); value != "" {
		t.OutputSchema = f.object("outputSchema", value)
	}
	t.InputSchema = f.object("inputSchema", cmp.Or(entry.Get("inputSchema"), entry.Get("input_schema")))
	if t.InputSchema == nil {
		t.InputSchema = jsontext.Value(`{"type":"object"}`)
	}
	readExtensions(&t, entry)
	hints := entry.Get("annotations")
	t.Title = cmp.Or(t.Title, hints.Get("title").String())
	t.ReadOnly = hints.Get("readOnlyHint") == "true"
	t.Destructive = !t.ReadOnly && hints.Get("destructiveHint") != "false"
	if d.HasArgumentHeaders(&t) {
		// The specification has a client leave out such a tool.
		if err := checkHeaderAnnotations(&t); err != nil {
			d.Deviations.Add(deviation.InvalidHeaderName, t.Name, t.Name, "is left out:", err.Error())
			return t, false
		}
	}
	return t, d.report(&f, "a tool", t.Name, raw)
}

func (d Decoder) prompt(s *lenient.Scanner) (p resource.Prompt, usable bool) {
	var f fields
	raw := s.Value()
	entry := raw.Object()
	p.Raw = string(raw.JSON())
	p.Name, p.Title, p.Description = f.labels(entry)
	arguments := entry.Get("arguments")
	if arguments != "" && !arguments.IsArray() {
		f.reject("arguments", arguments)
	}
	for argument := range arguments.Elements() {
		// A bare string can only be the argument's name.
		if name := cmp.Or(f.required("argument name", argument.Get("name")), argument.String()); name != "" {
			p.Arguments = append(p.Arguments, resource.PromptArgument{
				Name: name, Description: argument.Get("description").String(),
				Required: argument.Get("required").True(),
			})
		}
	}
	return p, d.report(&f, "a prompt", p.Name, raw)
}
