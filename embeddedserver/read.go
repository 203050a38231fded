package embeddedserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"net/url"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/bulk"
)

// Every read is redirected to one resource that is never listed, because mcp-go
// matches templates only against URIs that are spelt as it would spell them.
const (
	routerURI            = "mcpview:router"
	requestedURIArgument = "uri"
)

func (s *Server) handleReading(hooks *server.Hooks) {
	s.mcp.AddResource(mcp.NewResource(routerURI, "router"), s.read)
	s.offerDirectReads(hooks)
	hooks.AddBeforeReadResource(func(_ context.Context, _ any, request *mcp.ReadResourceRequest) {
		request.Params.Arguments = map[string]any{requestedURIArgument: request.Params.URI}
		request.Params.URI = routerURI
	})
}

func requestedURI(request *mcp.ReadResourceRequest) string {
	uri, _ := request.Params.Arguments[requestedURIArgument].(string)
	return uri
}

func (s *Server) read(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	uri := requestedURI(&request)
	parts, contents, err := s.readContents(ctx, uri)
	s.reportRead(ctx, uri, parts, err)
	if err != nil {
		return nil, wireError(ctx, uri, err)
	}
	return contents, nil
}

func (s *Server) readContents(ctx context.Context, uri string) ([]Content, []mcp.ResourceContents, error) {
	reply, _ := ctx.Value(responseKey{}).(*response)
	if _, forwards := s.providerOf(uri).(Forwarder); reply != nil && !forwards {
		done, err := reply.payloads.startRead(ctx)
		if err != nil {
			return nil, nil, err
		}
		defer done()
	}
	parts, err := s.Read(ctx, uri)
	if err != nil {
		return nil, nil, err
	}
	contents := make([]mcp.ResourceContents, len(parts))
	for i, part := range parts {
		contents[i], err = wireContents(part, reply)
		if err != nil {
			return nil, nil, err
		}
		if len(part.Data) >= largePayload {
			reply = nil // A message has room for one placeholder.
		}
	}
	return parts, contents, nil
}

// Read returns the parts of a resource exactly as a client gets them. It reports no access.
func (s *Server) Read(ctx context.Context, uri string) ([]Content, error) {
	provider := s.providerOf(uri)
	if provider == nil {
		return nil, noProviderError(uri)
	}
	first, err := provider.Read(ctx, uri)
	if err != nil {
		return nil, err
	}
	parts := append([]Content{first}, first.More...)
	for i := range parts {
		part := &parts[i]
		part.URI, part.More = cmp.Or(part.URI, uri), nil
		if s.options.Mask {
			s.mask(ctx, part)
		}
	}
	if ctx.Err() != nil { // Masking may have been cut short.
		return nil, ctx.Err()
	}
	return parts, nil
}

// wireContents encodes one part. With a reply, large data is left for that to encode.
func wireContents(content Content, reply *response) (_ mcp.ResourceContents, err error) {
	summary := content.summary()
	hash, isText := summary.sha256, summary.isText && !content.Binary
	var data string
	switch {
	case reply != nil && len(content.Data) >= largePayload:
		data, err = reply.placeholderFor(hash, content.Data, isText)
	case isText:
		data = bulk.String(content.Data)
	default:
		data = bulk.String(base64.StdEncoding.AppendEncode(nil, content.Data))
	}
	content.Meta.SHA256 = hash
	meta := wireMeta(content.OtherMeta)
	maps.Insert(meta, content.Meta.Members())
	if isText {
		return mcp.TextResourceContents{URI: content.URI, MIMEType: content.MIMEType, Meta: meta, Text: data}, err
	}
	return mcp.BlobResourceContents{URI: content.URI, MIMEType: content.MIMEType, Meta: meta, Blob: data}, err
}

func noProviderError(uri string) error {
	if parsed, err := url.Parse(uri); err != nil || parsed.Scheme == "" {
		return fmt.Errorf("%w: expected one with a scheme, such as file:///absolute/path", resource.ErrInvalidURI)
	}
	return NotFound("this server has no URIs of that form")
}

// LooksBinary reports whether there is a NUL in the first 8 KB.
func LooksBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), 8<<10)], 0) >= 0 }

// IsText reports whether data is sent as text. Invalid UTF-8 would not survive JSON.
func IsText(data []byte) bool { return !LooksBinary(data) && utf8.Valid(data) }
