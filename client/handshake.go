package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// ModernProtocol is the stateless revision; those before it have a handshake.
const ModernProtocol = "2026-07-28"

const newestLegacy = "2025-11-25"

// Protocols lists the revisions that the client speaks, oldest first.
var Protocols = []string{"2024-11-05", "2025-03-26", "2025-06-18", newestLegacy, ModernProtocol}

var errNoCommonProtocol = errors.New("no protocol revision in common")

// greeting is one way to open a session.
type greeting func(context.Context, *session) (*identity, error)

func (c *Conn) capabilities() (declared mcp.ClientCapabilities) {
	if c.options.Input != nil {
		declared.Elicitation = &mcp.ElicitationCapability{Form: &struct{}{}, URL: &struct{}{}}
	}
	return declared
}

func (b *bridge) propose(ctx context.Context, protocol string, adjust request) (reply, error) {
	hello := mcp.InitializeParams{ProtocolVersion: protocol, ClientInfo: mcp.Implementation{Name: "mcpview", Version: b.session.conn.options.Version}}
	return b.session.ask(ctx, typed(b.client.Initialize, mcp.InitializeRequest{Params: hello}), adjust)
}

func discover(ctx context.Context, s *session) (*identity, error) {
	r, err := s.stateless.propose(ctx, ModernProtocol, request{})
	offered := words(r.get("supportedVersions"))
	if hasCode(err, mcp.UNSUPPORTED_PROTOCOL_VERSION) {
		offered = supportedIn(err)
	}
	switch {
	case err == nil:
	case len(offered) > 0 && !slices.Contains(offered, ModernProtocol):
		return nil, fmt.Errorf("%w: the server speaks %s", errNoCommonProtocol, strings.Join(offered, ", "))
	case r.raw != "":
		return nil, errors.New("the reply to server/discover names no protocol revision")
	default:
		return nil, err
	}
	id := s.conn.parseIdentity(ModernProtocol, r)
	if id.logs && s.conn.options.Log != nil {
		err = s.stateless.client.SetLevel(ctx, mcp.SetLevelRequest{Params: mcp.SetLevelParams{Level: mcp.LoggingLevelInfo}}) //nolint:staticcheck // servers still log
	}
	return id, err
}

func initialize(ctx context.Context, s *session) (*identity, error) {
	pinned := s.conn.target.Protocol
	declare := request{params: members{{"capabilities", marshalled(s.conn.capabilities())}}} // not all that has a handler
	r, err := s.legacy.propose(ctx, cmp.Or(pinned, newestLegacy), declare)
	// A server should counter with its own revision, but some just refuse ours.
	for _, older := range slices.Backward(Protocols[:slices.Index(Protocols, newestLegacy)]) {
		if offered := supportedIn(err); pinned == "" && (slices.Contains(offered, older) || len(offered) == 0 && refusesVersion(err)) {
			r, err = s.legacy.propose(ctx, older, declare)
		}
	}
	if err != nil {
		return nil, err
	}
	return s.conn.parseIdentity(s.legacy.protocol, r), nil
}

// agreedProtocol is the revision to speak after a reply to initialize.
func (c *Conn) agreedProtocol(asked string, r reply) (string, error) {
	version, pinned := r.get("protocolVersion").Word(), c.target.Protocol
	switch {
	case version == "" && r.get("capabilities") == "" && r.get("serverInfo") == "":
		return "", errors.New("the reply to initialize is not an MCP server's")
	case pinned != "" && version != pinned:
		return "", fmt.Errorf("%w: the server speaks %s, not %s; leave out --protocol", errNoCommonProtocol, version, pinned)
	case !slices.Contains(Protocols, version) || version == ModernProtocol:
		c.deviate(unknownProtocol, "", "initialize was answered with revision", cmp.Or(version, "(none)"))
		if _, err := time.Parse(time.DateOnly, version); err != nil || version == ModernProtocol {
			return asked, nil
		}
	}
	return version, nil
}

func refusesVersion(err error) bool {
	refusal, ok := errors.AsType[*RPCError](err)
	return ok && refusal.Code != mcp.UNSUPPORTED_PROTOCOL_VERSION && strings.Contains(strings.ToLower(refusal.Message), "version") &&
		!strings.Contains(refusal.Message, ModernProtocol)
}

func supportedIn(err error) []string {
	if refusal, ok := errors.AsType[*RPCError](err); ok {
		return words(lenient.Value(refusal.Data).Get("supported"))
	}
	return nil
}

func words(array lenient.Value) (list []string) {
	for element := range array.Elements() {
		list = append(list, element.Word())
	}
	return list
}
