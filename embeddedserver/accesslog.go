package embeddedserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
)

// remoteKey holds an HTTP client's address in a request's context.
type remoteKey struct{}

// Access is one read by a client.
type Access struct {
	Time time.Time
	// Client is the name that the client gives itself, which is untrusted, or else its address.
	Client, URI string
	// Tokens is the cost of what was sent.
	Tokens int
	Err    error
}

// ReportRead records that a tool has handed out text of a resource, or has failed to.
func (s *Server) ReportRead(ctx context.Context, uri, text string, err error) {
	s.reportRead(ctx, uri, []Content{{Data: []byte(text)}}, err)
}

func (s *Server) reportRead(ctx context.Context, uri string, parts []Content, err error) {
	if s.options.AccessLog == nil && s.options.OnRead == nil {
		return
	}
	var sent resource.Reading
	for i := range parts {
		sent.Parts = append(sent.Parts, parts[i].asPart())
	}
	cost, _ := bundle.Count(ctx, bundle.Item{Form: bundle.Raw}, &sent) // It fails only if the client has left.
	s.logAccess(ctx, string(mcp.MethodResourcesRead), err, slog.Int("tokens", cost.Tokens), slog.String("uri", uri))
	if s.options.OnRead != nil {
		name, address := clientOf(ctx)
		s.options.OnRead(Access{time.Now(), cmp.Or(name, address), uri, cost.Tokens, err})
	}
}

// clientOf gives what is known of a request's client.
func clientOf(ctx context.Context) (name, address string) {
	const longestName = 100
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		name = info.ClientInfo.Name
	} else if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		name = session.GetClientInfo().Name
	}
	address, _ = ctx.Value(remoteKey{}).(string)
	return fmt.Sprintf("%.*s", longestName, name), address
}

// logAccesses records who asked for what and how it ended, and never any content.
func (s *Server) logAccesses(hooks *server.Hooks) {
	if s.options.AccessLog == nil {
		return
	}
	hooks.AddOnSuccess(func(ctx context.Context, _ any, method mcp.MCPMethod, request, _ any) {
		if method != mcp.MethodSubscriptionsListen && method != mcp.MethodResourcesRead {
			s.logAccess(ctx, string(method), nil, subjectOf(request)...)
		}
	})
	hooks.AddBeforeSubscriptionsListen(func(ctx context.Context, _ any, request *mcp.SubscriptionsListenRequest) {
		uris := request.Params.Notifications.ResourceSubscriptions
		s.logAccess(ctx, string(mcp.MethodSubscriptionsListen), nil, slog.Any("uris", uris))
	})
	hooks.AddOnError(func(ctx context.Context, _ any, method mcp.MCPMethod, request any, err error) {
		if !errors.As(err, new(readError)) { // reportRead has logged it.
			s.logAccess(ctx, string(method), err, subjectOf(request)...)
		}
	})
}

func (s *Server) logAccess(ctx context.Context, what string, err error, details ...slog.Attr) {
	if s.options.AccessLog == nil {
		return
	}
	name, address := clientOf(ctx)
	if client := cmp.Or(address, name); client != "" {
		details = append(details, slog.String("client", client))
	}
	if name != "" {
		details = append(details, slog.String("clientName", name))
	}
	level := slog.LevelInfo
	if err != nil {
		level, details = slog.LevelWarn, append(details, slog.String("error", err.Error()))
	}
	s.options.AccessLog.LogAttrs(ctx, level, what, details...)
}

func subjectOf(request any) []slog.Attr {
	switch r := request.(type) {
	case *mcp.ReadResourceRequest:
		return []slog.Attr{slog.String("uri", requestedURI(r))}
	case *mcp.SubscribeRequest:
		return []slog.Attr{slog.String("uri", r.Params.URI)}
	case *mcp.UnsubscribeRequest:
		return []slog.Attr{slog.String("uri", r.Params.URI)}
	case *mcp.CompleteRequest:
		return []slog.Attr{slog.String("typed", r.Params.Argument.Value)}
	case *mcp.CallToolRequest:
		return []slog.Attr{
			slog.String("tool", r.Params.Name), slog.String("namespace", r.GetString("namespace", "")),
			slog.String("key", r.GetString("key", "")),
		}
	}
	return nil
}
