package embeddedserver

import (
	"context"
	"log/slog"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// remoteKey holds an HTTP client's address in a request's context.
type remoteKey struct{}

// logAccesses records who asked for what and how it ended, and never any content.
func (s *Server) logAccesses(hooks *server.Hooks) {
	if s.options.AccessLog == nil {
		return
	}
	hooks.AddOnSuccess(func(ctx context.Context, _ any, method mcp.MCPMethod, request, _ any) {
		if method != mcp.MethodSubscriptionsListen {
			s.logAccess(ctx, string(method), nil, subjectOf(request)...)
		}
	})
	hooks.AddBeforeSubscriptionsListen(func(ctx context.Context, _ any, request *mcp.SubscriptionsListenRequest) {
		uris := request.Params.Notifications.ResourceSubscriptions
		s.logAccess(ctx, string(mcp.MethodSubscriptionsListen), nil, slog.Any("uris", uris))
	})
	hooks.AddOnError(func(ctx context.Context, _ any, method mcp.MCPMethod, request any, err error) {
		s.logAccess(ctx, string(method), err, subjectOf(request)...)
	})
}

func (s *Server) logAccess(ctx context.Context, what string, err error, details ...slog.Attr) {
	if s.options.AccessLog == nil {
		return
	}
	if remote, ok := ctx.Value(remoteKey{}).(string); ok {
		details = append(details, slog.String("client", remote))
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
