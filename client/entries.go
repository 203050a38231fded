package client

import (
	"cmp"
	"hash/maphash"
	"math"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// fields notes the wrong fields of one entry, to be reported once it is known which entry it is.
type fields struct{ wrong members }

func (f *fields) reject(name string, value lenient.Value) {
	f.wrong = append(f.wrong, member{name, value})
}

func (f *fields) text(name string, value lenient.Value) string {
	text, ok := value.Text()
	if !ok {
		f.reject(name, value)
	}
	return text
}

// required takes a field that must be there; a number is understood as its digits.
func (f *fields) required(name string, value lenient.Value) string {
	if text, ok := value.Text(); ok {
		return text
	}
	f.reject(name, value)
	if _, isNumber := value.Number(); isNumber {
		return string(value)
	}
	return ""
}

func (f *fields) object(name string, value lenient.Value) jsontext.Value {
	if value.IsObject() {
		return value.JSON()
	}
	f.reject(name, value)
	return nil
}

// report records the wrong fields, and whether the entry has the key that makes it usable.
func (f *fields) report(c *Conn, kind, key string, raw lenient.Value) bool {
	if key == "" {
		c.deviate(invalidEntry, "", kind, "cannot be identified:", clip(string(raw), maxQuote))
		return false
	}
	for _, field := range f.wrong {
		c.deviate(invalidField, key, kind+"'s "+field.name, "is", describe(field.value))
	}
	return true
}

func describe(value lenient.Value) string {
	if value == "" {
		return "missing"
	}
	return clip(string(value), 80)
}

func decodeResource(from *session, s *lenient.Scanner) (Resource, bool) {
	r := Resource{Size: UnknownSize}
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
	if raw.IsString() { // a bare URI
		uri = raw
	} else {
		r.Raw = string(raw)
	}
	r.URI, r.Name = f.required("uri", uri), f.required("name", name)
	return r, f.report(from.conn, "a resource", r.URI, raw)
}

func (f *fields) size(value lenient.Value) int64 {
	size, ok := value.Number()
	if ok = ok && size >= 0 && size < math.MaxInt64 && size == math.Trunc(size); !ok || value.IsString() {
		f.reject("size", value)
	}
	if !ok {
		return UnknownSize
	}
	return int64(size)
}

func (f *fields) annotations(object lenient.Value) (a Annotations) {
	if !object.IsObject() {
		f.reject("annotations", object)
	}
	for field, value := range object.Members() {
		ok := true
		switch field {
		case "audience":
			a.Audience, ok = audienceOf(value.String()), value.IsArray()
			for role := range value.Elements() {
				a.Audience |= audienceOf(role.String())
				ok = ok && audienceOf(role.String()) != 0
			}
		case "priority":
			priority, isNumber := value.Number()
			if a.HasPriority = isNumber && priority >= 0 && priority <= 1; a.HasPriority {
				a.Priority = float32(priority)
			}
			ok = a.HasPriority && !value.IsString()
		case "lastModified":
			a.ModifiedNanos, ok = parseTime(value.String())
		}
		if !ok {
			f.reject("annotations."+field, value)
		}
	}
	return a
}

func audienceOf(role string) Audience {
	switch role {
	case "user":
		return ForUser
	case "assistant":
		return ForAssistant
	}
	return 0
}

var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", time.DateTime, time.DateOnly}

// parseTime reads ISO 8601, taking a time with no zone as UTC.
func parseTime(text string) (nanos int64, ok bool) {
	if text == "" {
		return 0, false
	}
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			if !time.Unix(0, t.UnixNano()).Equal(t) { // such as the zero time
				return 0, true
			}
			return t.UnixNano(), true
		}
	}
	return 0, false
}

// described reads the members that templates, tools and prompts share, and passes on the rest.
func (f *fields) described(raw lenient.Value, title, description *string, other func(string, lenient.Value)) (name string) {
	var given lenient.Value
	for field, value := range raw.Members() {
		switch field {
		case "name":
			given = value
		case "title":
			*title = f.text(field, value)
		case "description":
			*description = f.text(field, value)
		default:
			other(field, value)
		}
	}
	return f.required("name", given)
}

func decodeTemplate(from *session, s *lenient.Scanner) (t Template, ok bool) {
	var f fields
	raw := s.Value()
	t.Raw = string(raw.JSON())
	t.Name = f.described(raw, &t.Title, &t.Description, func(field string, value lenient.Value) {
		switch field {
		case "uriTemplate":
			t.URITemplate = f.text(field, value)
		case "mimeType":
			t.MIMEType = f.text(field, value)
		}
	})
	if t.URITemplate == "" {
		f.reject("uriTemplate", "")
		t.URITemplate = cmp.Or(raw.Get("uri_template"), raw.Get("uri"), raw).String()
	}
	if problem := t.problem(); problem != "" {
		from.conn.deviate(invalidTemplate, t.URITemplate, t.URITemplate, problem)
	}
	return t, f.report(from.conn, "a template", t.URITemplate, raw)
}

func decodeTool(from *session, s *lenient.Scanner) (t Tool, ok bool) {
	var f fields
	var input, hints lenient.Value
	raw := s.Value()
	t.Raw = string(raw.JSON())
	t.Name = f.described(raw, &t.Title, &t.Description, func(field string, value lenient.Value) {
		switch field {
		case "inputSchema", "input_schema":
			input = value
		case "outputSchema":
			t.OutputSchema = f.object(field, value)
		case "annotations":
			hints = value
		}
	})
	if t.InputSchema = f.object("inputSchema", input); t.InputSchema == nil {
		t.InputSchema = jsontext.Value(`{"type":"object"}`)
	}
	t.Title = cmp.Or(t.Title, hints.Get("title").String())
	t.ReadOnly = hints.Get("readOnlyHint") == "true"
	t.Destructive = !t.ReadOnly && hints.Get("destructiveHint") != "false"
	if from.mirrorsArguments(&t) {
		if err := checkHeaderAnnotations(&t); err != nil {
			from.conn.deviate(invalidHeaderName, t.Name, t.Name, "is left out:", err.Error())
			return t, false
		}
	}
	return t, f.report(from.conn, "a tool", t.Name, raw)
}

func decodePrompt(from *session, s *lenient.Scanner) (p Prompt, ok bool) {
	var f fields
	raw := s.Value()
	p.Raw = string(raw.JSON())
	p.Name = f.described(raw, &p.Title, &p.Description, func(field string, value lenient.Value) {
		if field != "arguments" {
			return
		}
		if !value.IsArray() {
			f.reject(field, value)
		}
		for argument := range value.Elements() {
			if name := cmp.Or(f.required("argument name", argument.Get("name")), argument.String()); name != "" {
				p.Arguments = append(p.Arguments, PromptArgument{name, argument.Get("description").String(), argument.Get("required").True()})
			}
		}
	})
	return p, f.report(from.conn, "a prompt", p.Name, raw)
}

func (r *Resource) digest() uint64 { return maphash.Comparable(seed, *r) }
