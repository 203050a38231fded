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

	"github.com/mcpview/mcpview/client/resource"
)

// Every read is redirected to one resource that is never listed, because mcp-go
// matches templates only against URIs that are spelt as it would spell them.
const (
	routerURI            = "mcpview:router"
	requestedURIArgument = "uri"
)

func (s *Server) handleReading(hooks *server.Hooks) {
	s.mcp.AddResource(mcp.NewResource(routerURI, "router"), s.read)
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
	provider := s.providerOf(uri)
	if provider == nil {
		return nil, wireError(ctx, uri, noProviderError(uri))
	}
	contents, err := readContents(ctx, provider, uri)
	if err != nil {
		return nil, wireError(ctx, uri, err)
	}
	return []mcp.ResourceContents{contents}, nil
}

func readContents(ctx context.Context, provider Provider, uri string) (mcp.ResourceContents, error) {
	reply, overHTTP := ctx.Value(responseKey{}).(*response)
	if overHTTP {
		done, err := reply.payloads.startRead(ctx)
		if err != nil {
			return nil, err
		}
		defer done()
	}
	content, err := provider.Read(ctx, uri)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(content.Data)
	hash := hex.EncodeToString(sum[:])
	isText := !content.Binary && IsText(content.Data)
	var data string
	switch {
	case overHTTP && len(content.Data) >= largePayload:
		data, err = reply.placeholderFor(hash, content.Data, isText)
	case isText:
		data = stringWithoutCopy(content.Data)
	default:
		data = stringWithoutCopy(base64.StdEncoding.AppendEncode(nil, content.Data))
	}
	content.Meta.SHA256 = hash
	meta := maps.Collect(content.Meta.Members())
	if isText {
		return mcp.TextResourceContents{URI: uri, MIMEType: content.MIMEType, Meta: meta, Text: data}, err
	}
	return mcp.BlobResourceContents{URI: uri, MIMEType: content.MIMEType, Meta: meta, Blob: data}, err
}

func noProviderError(uri string) error {
	if parsed, err := url.Parse(uri); err != nil || parsed.Scheme == "" {
		return fmt.Errorf("%w: expected one with a scheme, such as file:///absolute/path", resource.ErrInvalidURI)
	}
	return NotFound("this server has no URIs of that form")
}

// stringWithoutCopy is for bytes that will never change again.
func stringWithoutCopy(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// LooksBinary reports whether there is a NUL in the first 8 KB.
func LooksBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), 8<<10)], 0) >= 0 }

// IsText reports whether data is sent as text. Invalid UTF-8 would not survive JSON.
func IsText(data []byte) bool { return !LooksBinary(data) && utf8.Valid(data) }
