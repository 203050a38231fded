package embeddedserver

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/resource"
)

// Options configure a Server. The zero value is usable.
type Options struct {
	Version, Instructions string
	// Warn is called with problems that no request reports.
	Warn func(error)
	// Explain, if set, words an error whose kind cannot be sent to the client: a gap in a listing (ErrPartial) or a
	// refused HTTP request (ErrHostNotAllowed). It lets a front end add its advice.
	Explain func(error) string
	// AccessLog gets one record for each request.
	AccessLog *slog.Logger
	// OnRead is told of each read, on the request's goroutine. It must not block.
	OnRead func(Access)
	// Mask masks the secrets in all that is listed and read.
	Mask bool
	// Replay, if set, takes the place of the providers, and its identity that of the server. Mask does not apply.
	Replay Replay
}

// Server serves the resources of its providers.
type Server struct {
	mcp           *server.MCPServer
	name, version string
	options       Options
	providers     []Provider
	routes        []route
	completers    map[string]Completer // by URI template
	hub           *hub

	ctx          context.Context
	stop         context.CancelFunc
	listed       atomic.Bool // a listing has reached its end, so the providers watch everything
	firstListing sync.Once
	warned       sync.Map // the problems of listings that were reported, so that each is reported once
}

type route struct {
	prefix   string
	provider Provider
}

// New returns a server that lists the providers in the order given. It does no I/O.
func New(options Options, providers ...Provider) *Server {
	s := &Server{options: options, providers: providers, completers: map[string]Completer{}}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.hub = newHub(s.ctx, s.warn)

	hooks := &server.Hooks{}
	settings := []server.ServerOption{
		server.WithHooks(hooks),
		server.WithInstructions(options.Instructions),
		server.WithResourceCapabilities(true, true),
		server.WithCompletions(),
		server.WithResourceCompletionProvider(completions{s}),
		server.WithResourceRecovery(),
		server.WithRecovery(),
	}
	if roots := rootsOf(providers); len(roots) > 0 {
		capabilities := map[string]any{resource.MetaRoots: map[string][]string{"uris": roots}}
		settings = append(settings, server.WithExperimental(capabilities))
	}
	s.name, s.version = "mcpview", cmp.Or(options.Version, "dev")
	if options.Replay != nil {
		settings = append(settings, s.takeIdentity(options.Replay.Snapshot(), hooks)...)
	}
	s.mcp = server.NewMCPServer(s.name, s.version, settings...)
	s.handleListing(hooks)
	hooks.AddAfterListResourceTemplates(s.addForwardedTemplates)
	s.handleReading(hooks)
	s.handleSubscriptions(hooks)
	s.logAccesses(hooks)
	for _, provider := range providers {
		s.add(provider)
	}
	return s
}

func rootsOf(providers []Provider) (roots []string) {
	for _, provider := range providers {
		if watcher, ok := provider.(Watcher); ok {
			own := watcher.Roots()
			if own == nil {
				return nil // A client would take the others' for all.
			}
			roots = append(roots, own...)
		}
	}
	return roots
}

func (s *Server) add(provider Provider) {
	if keeper, ok := provider.(SecretKeeper); ok && s.options.Mask {
		keeper.KeepSecrets()
	}
	for _, prefix := range provider.Prefixes() {
		s.routes = append(s.routes, route{prefix, provider})
	}
	if templater, ok := provider.(Templater); ok {
		for _, t := range templater.Templates() {
			s.completers[t.URITemplate], _ = provider.(Completer)
			s.mcp.AddResourceTemplate(mcp.NewResourceTemplate(t.URITemplate, t.Name,
				mcp.WithTemplateDescription(t.Description), mcp.WithTemplateMIMEType(t.MIMEType)), s.read)
		}
	}
	if tooler, ok := provider.(Tooler); ok {
		s.mcp.AddTools(tooler.Tools()...)
	}
	if watcher, ok := provider.(Watcher); ok {
		watcher.Attach(s.hub)
	}
}

// MCP is the underlying server, for a client in the same process.
func (s *Server) MCP() *server.MCPServer { return s.mcp }

// Close ends all subscriptions and closes the providers.
func (s *Server) Close() error {
	s.stop()
	errs := []error{s.mcp.Close()}
	for _, provider := range s.providers {
		if closer, ok := provider.(io.Closer); ok {
			errs = append(errs, closer.Close())
		}
	}
	if s.options.Replay != nil {
		errs = append(errs, s.options.Replay.Close())
	}
	return errors.Join(errs...)
}

// providerOf returns nil for a URI that nobody answers for.
func (s *Server) providerOf(uri string) Provider {
	var best route
	for _, r := range s.routes {
		if (best.provider == nil || len(r.prefix) > len(best.prefix)) && strings.HasPrefix(uri, r.prefix) {
			best = r
		}
	}
	return best.provider
}

func (s *Server) warn(err error) {
	if s.options.Warn != nil {
		s.options.Warn(err)
	}
}

func (s *Server) explain(err error) string {
	if s.options.Explain == nil {
		return err.Error()
	}
	return s.options.Explain(err)
}
