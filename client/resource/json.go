package resource

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// Meta is the entry's _meta, or nil.
func (r *Resource) Meta() jsontext.Value { return lenient.Value(r.Raw).Get("_meta").JSON() }

// JSON is the entry as the server sent it, as a valid JSON object on one line.
func (r *Resource) JSON() string {
	if r.Raw != "" {
		return string(lenient.Value(r.Raw).JSON())
	}
	var entry struct {
		URI         string `json:"uri"`
		Name        string `json:"name"`
		Title       string `json:"title,omitzero"`
		Description string `json:"description,omitzero"`
		MIMEType    string `json:"mimeType,omitzero"`
		Size        *int64 `json:"size,omitzero"`
		Annotations struct {
			Audience     []string  `json:"audience,omitzero"`
			Priority     *float32  `json:"priority,omitzero"`
			LastModified time.Time `json:"lastModified,omitzero"`
		} `json:"annotations,omitzero"`
	}
	entry.URI, entry.Name, entry.Title = r.URI, r.Name, r.Title
	entry.Description, entry.MIMEType = r.Description, r.MIMEType
	if r.Size != UnknownSize {
		entry.Size = &r.Size
	}
	hints := &entry.Annotations
	hints.LastModified = r.Modified().UTC()
	if r.HasPriority {
		hints.Priority = &r.Priority
	}
	for _, role := range []Audience{ForUser, ForAssistant} {
		if r.Audience&role != 0 {
			hints.Audience = append(hints.Audience, role.String())
		}
	}
	return string(lenient.Encode(entry))
}
