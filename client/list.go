package client

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// listKind describes one kind of listing.
type listKind[T any] struct {
	method, field string
	topic         topic
	offered       func(Offers) bool
	// decode reads one entry, and reports whether it can be used.
	decode func(*session, *lenient.Scanner) (T, bool)
	key    func(*T) string
	// digest differs when the entry does.
	digest func(*T) uint64
	// duplicate and refused are the faults of an entry seen twice and a method not found.
	duplicate, refused *fault
}

func offersResources(o Offers) bool  { return o.Resources }
func resourceKey(r *Resource) string { return r.URI }

var (
	resourceList = &listKind[Resource]{
		"resources/list", "resources", resourcesTopic, offersResources,
		decodeResource, resourceKey, (*Resource).digest, duplicateURI, refusedCapability,
	}
	directoryList = &listKind[Resource]{
		"resources/directory/read", "resources", resourcesTopic, func(o Offers) bool { return o.Directories },
		decodeResource, resourceKey, (*Resource).digest, duplicateURI, refusedCapability,
	}
	templateList = &listKind[Template]{
		"resources/templates/list", "resourceTemplates", resourcesTopic, offersResources,
		decodeTemplate, func(t *Template) string { return t.URITemplate }, func(t *Template) uint64 { return hash(t.Raw) }, duplicateURI, missingTemplates,
	}
	toolList = &listKind[Tool]{
		"tools/list", "tools", toolsTopic, func(o Offers) bool { return o.Tools },
		decodeTool, func(t *Tool) string { return t.Name }, func(t *Tool) uint64 { return hash(t.Raw) }, duplicateName, refusedCapability,
	}
	promptList = &listKind[Prompt]{
		"prompts/list", "prompts", promptsTopic, func(o Offers) bool { return o.Prompts },
		decodePrompt, func(p *Prompt) string { return p.Name }, func(p *Prompt) uint64 { return hash(p.Raw) }, duplicateName, refusedCapability,
	}
)

// Resources yields the server's resources as they arrive, each URI once. An
// error comes last, after what was got. What is not offered is empty.
func (c *Conn) Resources(ctx context.Context) iter.Seq2[[]Resource, error] {
	return resourceList.all(ctx, c, nil)
}

// Directory is Resources for the children of a resource that IsDirectory.
func (c *Conn) Directory(ctx context.Context, uri string) iter.Seq2[[]Resource, error] {
	return directoryList.all(ctx, c, &uri)
}

// Templates is Resources for resource templates.
func (c *Conn) Templates(ctx context.Context) iter.Seq2[[]Template, error] {
	return templateList.all(ctx, c, nil)
}

// Tools is Resources for tools.
func (c *Conn) Tools(ctx context.Context) iter.Seq2[[]Tool, error] { return toolList.all(ctx, c, nil) }

// Prompts is Resources for prompts.
func (c *Conn) Prompts(ctx context.Context) iter.Seq2[[]Prompt, error] {
	return promptList.all(ctx, c, nil)
}

func (k *listKind[T]) all(ctx context.Context, c *Conn, uri *string) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		p := &pager[T]{kind: k, conn: c, uri: uri}
		err := p.run(ctx, func(items []T) bool { return yield(items, nil) })
		if err = cmp.Or(err, p.gap); err != nil && !errors.Is(err, errEnough) {
			yield(nil, err)
		}
	}
}

// askPage asks for one page of a listing; uri is a directory's.
func (s *session) askPage(ctx context.Context, method string, uri *string, cursor lenient.Value) (reply, error) {
	var adjust request
	var page mcp.PaginatedRequest
	if text := cursor.String(); uri == nil && text != "" {
		page.Params.Cursor = mcp.Cursor(text)
	} else if cursor != "" { // the Client can send only a string with something in it
		adjust.params = members{{"cursor", lenient.Value(cursor.JSON())}}
	}
	switch library := s.client(); mcp.MCPMethod(method) {
	case mcp.MethodResourcesList:
		return s.ask(ctx, typed(library.ListResourcesByPage, mcp.ListResourcesRequest{PaginatedRequest: page}), adjust)
	case mcp.MethodResourcesTemplatesList:
		return s.ask(ctx, typed(library.ListResourceTemplatesByPage, mcp.ListResourceTemplatesRequest{PaginatedRequest: page}), adjust)
	case mcp.MethodToolsList:
		return s.ask(ctx, typed(library.ListToolsByPage, mcp.ListToolsRequest{PaginatedRequest: page}), adjust)
	case mcp.MethodPromptsList:
		return s.ask(ctx, typed(library.ListPromptsByPage, mcp.ListPromptsRequest{PaginatedRequest: page}), adjust)
	}
	return s.askRaw(ctx, request{method: method, params: adjust.params.with("uri", lenient.Value(encode(uri)))})
}
