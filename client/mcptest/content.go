package mcptest

import (
	"cmp"
	"path"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Document is a resource. It is sent as a blob if Blob is not nil.
type Document struct {
	URI         string `json:"uri"`
	Name        string `json:"name"`
	Description string `json:"description,omitzero"`
	MIMEType    string `json:"mimeType,omitzero"`
	// Extra is a JSON object of further members of its entry.
	Extra jsontext.Value `json:",embed"` //nolint:staticcheck // it knows the option by an older name
	Text  string         `json:"-"`
	Blob  []byte         `json:"-"`
	// Unlisted can be read, but is in no listing.
	Unlisted bool `json:"-"`
}

// Template is a resource template.
type Template struct {
	URITemplate string `json:"uriTemplate"`
	Name        string `json:"name"`
	Description string `json:"description,omitzero"`
}

// Tool is a tool. Run may return a string, which becomes a text result; without Run it echoes its arguments.
type Tool struct {
	Name         string         `json:"name"`
	Description  string         `json:"description,omitzero"`
	InputSchema  jsontext.Value `json:"inputSchema"`
	OutputSchema jsontext.Value `json:"outputSchema,omitzero"`
	Annotations  jsontext.Value `json:"annotations,omitzero"`
	Run          Handler        `json:"-"`
}

// Prompt is a prompt of one user message, in whose Text each {name} is replaced by that argument.
type Prompt struct {
	Name        string     `json:"name"`
	Description string     `json:"description,omitzero"`
	Arguments   []Argument `json:"arguments,omitzero"`
	Text        string     `json:"-"`
}

// Argument is an argument of a prompt.
type Argument struct {
	Name     string `json:"name"`
	Required bool   `json:"required,omitzero"`
}

type content struct {
	documents table[Document]
	templates table[Template]
	tools     table[Tool]
	prompts   table[Prompt]
}

// table keeps entries in the order in which they came.
type table[T any] struct {
	keys    []string
	entries map[string]T
}

func (t *table[T]) put(key string, entry T) (existed bool) {
	if t.entries == nil {
		t.entries = map[string]T{}
	}
	_, existed = t.entries[key]
	if !existed {
		t.keys = append(t.keys, key)
	}
	t.entries[key] = entry
	return existed
}

func (t *table[T]) remove(key string) {
	delete(t.entries, key)
	t.keys = slices.DeleteFunc(t.keys, func(k string) bool { return k == key })
}

func (t *table[T]) list() []T {
	list := make([]T, len(t.keys))
	for i, key := range t.keys {
		list[i] = t.entries[key]
	}
	return list
}

func (s *Server) change(list string, apply func()) {
	s.mu.Lock()
	apply()
	s.mu.Unlock()
	s.AnnounceList(list)
}

// Put sets the text of a plain document.
func (s *Server) Put(uri, text string) {
	s.PutDocument(Document{URI: uri, MIMEType: "text/plain", Text: text})
}

// PutDocument announces an update if the document existed, and otherwise a change of the list.
func (s *Server) PutDocument(d Document) {
	d.Name = cmp.Or(d.Name, path.Base(d.URI))
	s.mu.Lock()
	existed := s.documents.put(d.URI, d)
	s.mu.Unlock()
	if existed {
		s.Announce(d.URI)
	} else {
		s.AnnounceList("resources")
	}
}

// Remove deletes a document, and announces only that the list has changed.
func (s *Server) Remove(uri string) { s.change("resources", func() { s.documents.remove(uri) }) }

// Documents lists what the server has now.
func (s *Server) Documents() []Document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.documents.list()
}

// PutTemplate adds or replaces a template. What it expands to is served by unlisted documents.
func (s *Server) PutTemplate(t Template) {
	t.Name = cmp.Or(t.Name, t.URITemplate)
	s.change("resources", func() { s.templates.put(t.URITemplate, t) })
}

// PutTool adds or replaces a tool.
func (s *Server) PutTool(t Tool) {
	if t.InputSchema == nil {
		t.InputSchema = jsontext.Value(`{"type":"object"}`)
	}
	s.change("tools", func() { s.tools.put(t.Name, t) })
}

// RemoveTool deletes a tool.
func (s *Server) RemoveTool(name string) { s.change("tools", func() { s.tools.remove(name) }) }

// PutPrompt adds or replaces a prompt.
func (s *Server) PutPrompt(p Prompt) { s.change("prompts", func() { s.prompts.put(p.Name, p) }) }

// RemovePrompt deletes a prompt.
func (s *Server) RemovePrompt(name string) { s.change("prompts", func() { s.prompts.remove(name) }) }
