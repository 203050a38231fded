package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/internal/lenient"
)

// ModernProtocol is the stateless revision; those before it have a handshake.
const ModernProtocol = "2026-07-28"

const newestLegacy = "2025-11-25"

// Protocols lists the revisions that the client speaks, oldest first.
var Protocols = []string{"2024-11-05", "2025-03-26", "2025-06-18", newestLegacy, ModernProtocol}

var errNoCommonProtocol = errors.New("no protocol revision in common")

// identity is what a server said about itself.
type identity struct {
	protocol, name, version, instructions string
	capabilities                          jsontext.Value
	offers                                Offers
	logs                                  bool
	// announces has the lists whose changes the server tells of.
	announces map[topic]bool
	// roots are URIs whose subscriptions cover all that is beneath them.
	roots []string
}

func (c *Conn) clientInfo() *implementation {
	return &implementation{Name: "mcpview", Version: c.options.Version}
}

func (c *Conn) clientCapabilities() jsontext.Value {
	if c.options.Input == nil {
		return jsontext.Value(`{}`)
	}
	return jsontext.Value(`{"elicitation":{"form":{},"url":{}}}`)
}

func (c *Conn) parseIdentity(protocol string, r reply) *identity {
	info := cmp.Or(r.get("serverInfo"), r.get("_meta").Get(metaPrefix+"serverInfo"))
	declared := r.get("capabilities")
	id := &identity{
		protocol: protocol, name: info.Get("name").Word(), version: info.Get("version").Word(),
		instructions: r.get("instructions").String(), capabilities: declared.JSON(), announces: map[topic]bool{},
	}
	if !declared.IsObject() {
		c.deviate(invalidField, "", "capabilities", "is not an object")
		declared = `{"resources":{},"tools":{},"prompts":{}}` // asking is the only way left to know
	}
	has := func(path ...string) bool {
		value := declared.Get(path...)
		return !value.Absent() && value != "false"
	}
	id.logs = has("logging")
	id.offers = Offers{
		Resources: has("resources"), Subscribe: has("resources", "subscribe"), Tools: has("tools"), Prompts: has("prompts"),
		// The first revision had completion, but no way to declare it.
		Completions: has("completions") || protocol == Protocols[0],
		Directories: declared.Get("extensions", metaPrefix+"skills", "directoryRead").True(),
	}
	for _, list := range []topic{resourcesTopic, toolsTopic, promptsTopic} {
		if has(list.list, "listChanged") {
			id.announces[list] = true
		}
	}
	for root := range declared.Get("experimental", "mcpview/roots", "uris").Elements() {
		id.roots = append(id.roots, root.String())
	}
	return id
}

// greeting is one way to open a session.
type greeting func(context.Context, *session) (*identity, error)

func discover(ctx context.Context, s *session) (*identity, error) {
	r, err := s.ask(ctx, request{method: methodDiscover})
	if hasCode(err, codeUnsupportedVersion) && slices.Contains(words(supportedIn(err)), ModernProtocol) {
		// A refusal is retried with a revision that it lists, even the same one.
		r, err = s.ask(ctx, request{method: methodDiscover})
	}
	versions := r.get("supportedVersions")
	if hasCode(err, codeUnsupportedVersion) {
		versions = supportedIn(err)
	}
	switch offered := words(versions); {
	case err == nil && slices.Contains(offered, ModernProtocol):
		return s.conn.parseIdentity(ModernProtocol, r), nil
	case len(offered) > 0 && !slices.Contains(offered, ModernProtocol):
		return nil, fmt.Errorf("%w: the server speaks %s", errNoCommonProtocol, strings.Join(offered, ", "))
	}
	return nil, cmp.Or(err, errors.New("the reply to server/discover names no protocol revision"))
}

func initialize(ctx context.Context, s *session) (*identity, error) {
	c, pinned := s.conn, s.conn.target.Protocol
	propose := func(version string) (reply, error) {
		return s.ask(ctx, request{method: methodInitialize, params: params{ProtocolVersion: version, Capabilities: c.clientCapabilities(), ClientInfo: c.clientInfo()}})
	}
	asked := cmp.Or(pinned, newestLegacy)
	r, err := propose(asked)
	// A server should counter with its own revision, but some just refuse ours.
	for _, older := range slices.Backward(Protocols[:slices.Index(Protocols, newestLegacy)]) {
		if offered := words(supportedIn(err)); pinned == "" && (slices.Contains(offered, older) || len(offered) == 0 && refusesVersion(err)) {
			asked = older
			r, err = propose(asked)
		}
	}
	if err != nil {
		return nil, err
	}
	version := r.get("protocolVersion").Word()
	switch {
	case version == "" && r.get("capabilities") == "" && r.get("serverInfo") == "":
		return nil, errors.New("the reply to initialize is not an MCP server's")
	case pinned != "" && version != pinned:
		return nil, fmt.Errorf("%w: the server speaks %s, not %s; leave out --protocol", errNoCommonProtocol, version, pinned)
	case !slices.Contains(Protocols, version) || version == ModernProtocol:
		c.deviate(unknownProtocol, "", "initialize was answered with revision", cmp.Or(version, "(none)"))
		if _, err := time.Parse(time.DateOnly, version); err != nil || version == ModernProtocol {
			version = asked
		}
	}
	return c.parseIdentity(version, r), nil
}

func refusesVersion(err error) bool {
	refusal, ok := errors.AsType[*RPCError](err)
	return ok && refusal.Code != codeUnsupportedVersion && strings.Contains(strings.ToLower(refusal.Message), "version") &&
		!strings.Contains(refusal.Message, ModernProtocol)
}

func supportedIn(err error) lenient.Value {
	if refusal, ok := errors.AsType[*RPCError](err); ok {
		return lenient.Value(refusal.Data).Get("supported")
	}
	return ""
}

func words(array lenient.Value) (list []string) {
	for element := range array.Elements() {
		list = append(list, element.Word())
	}
	return list
}

// begin completes the handshake that gave id.
func (s *session) begin(ctx context.Context, id *identity) {
	s.identity.Store(id)
	if id.protocol == ModernProtocol {
		return
	}
	// It must arrive before any request, but a server that refuses it, or
	// answers it like a request and never ends, still works.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	_ = s.notify(ctx, "notifications/initialized", nil)
}
