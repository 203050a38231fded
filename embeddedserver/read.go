package embeddedserver

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"maps"
	"net/url"
	"unicode/utf8"
	"unsafe"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// Every read is redirected to one resource that is never listed, because mcp-go
// matches templates only against URIs that are spelt as it would spell them.
const (
	routerURI   = "mcpview:router"
	routedURI   = "uri"
	pollingMeta = "mcpview/polling"
)

func (s *Server) handleReading(hooks *server.Hooks) {
	s.mcp.AddResource(mcp.NewResource(routerURI, "router"), s.read)
	hooks.AddBeforeReadResource(func(_ context.Context, _ any, request *mcp.ReadResourceRequest) {
		request.Params.Arguments = map[string]any{routedURI: request.Params.URI}
		request.Params.URI = routerURI
	})
}

func requestedURI(request *mcp.ReadResourceRequest) string {
	uri, _ := request.Params.Arguments[routedURI].(string)
	return uri
}

func (s *Server) read(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	uri := requestedURI(&request)
	provider := s.providerOf(uri)
	if provider == nil {
		return nil, wireError(ctx, uri, unrouted(uri))
	}
	content, err := provider.Read(ctx, uri)
	if err != nil {
		return nil, wireError(ctx, uri, err)
	}
	if content.Binary || !IsText(content.Data) {
		blob := base64.StdEncoding.AppendEncode(nil, content.Data)
		return []mcp.ResourceContents{mcp.BlobResourceContents{URI: uri, MIMEType: content.MIMEType, Meta: content.meta(), Blob: frozen(blob)}}, nil
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: content.MIMEType, Meta: content.meta(), Text: frozen(content.Data)}}, nil
}

func unrouted(uri string) error {
	if parsed, err := url.Parse(uri); err != nil || parsed.Scheme == "" {
		return fmt.Errorf("%w: expected one with a scheme, such as file:///absolute/path", ErrInvalidURI)
	}
	return fmt.Errorf("%w: this server has no URIs of that form", ErrNotFound)
}

// frozen spares a copy of bytes that will never change again.
func frozen(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// LooksBinary reports whether there is a NUL in the first 8 KB.
func LooksBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), 8<<10)], 0) >= 0 }

// IsText reports whether data is sent as text. Invalid UTF-8 would not survive JSON.
func IsText(data []byte) bool { return !LooksBinary(data) && utf8.Valid(data) }

func (c Content) meta() map[string]any {
	sum := sha256.Sum256(c.Data)
	meta := map[string]any{"mcpview/sha256": hex.EncodeToString(sum[:])}
	maps.Copy(meta, c.Extra)
	if c.Schema != nil {
		meta["mcpview/schema"] = c.Schema
	}
	if c.Version > 0 {
		meta["mcpview/version"] = c.Version
	}
	if len(c.Tags) > 0 {
		meta["mcpview/tags"] = c.Tags
	}
	if !c.Created.IsZero() {
		meta["mcpview/created"] = Timestamp(c.Created)
	}
	if !c.Updated.IsZero() {
		meta["mcpview/updated"] = Timestamp(c.Updated)
	}
	if c.Polling {
		meta[pollingMeta] = true
	}
	return meta
}
