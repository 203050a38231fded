package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// farRoundTrip is more than a server on the same machine or network takes to answer.
const farRoundTrip = 25 * time.Millisecond

// handshake is the opening of one era: (*Session).initialize or (*Session).discover.
type handshake func(*Session, context.Context) (*decode.Identity, error)

// legacyProtocols are the revisions that initialize can agree on, oldest first.
var legacyProtocols = resource.Protocols[:slices.Index(resource.Protocols, resource.ModernProtocol)]

// protocolError means that the server speaks only other revisions.
type protocolError struct {
	offered string
	// pinned is the revision that the user asked for, if any.
	pinned string
}

func (e *protocolError) Error() string {
	text := "no protocol revision in common: the server speaks " + e.offered
	if e.pinned != "" {
		text += ", not " + e.pinned
	}
	return text
}

func (e *protocolError) Is(target error) bool {
	return target == resource.ErrWrongProtocol && e.pinned != ""
}

// discover opens the modern era.
func (s *Session) discover(ctx context.Context) (*decode.Identity, error) {
	req := request{method: methodDiscover, protocol: resource.ModernProtocol}
	asked := time.Now()
	result, err := s.exchange(ctx, req)
	s.far.Store(time.Since(asked) >= farRoundTrip)
	if slices.Contains(supportedIn(err), resource.ModernProtocol) {
		// The specification has a client try again with a revision that the refusal lists.
		result, err = s.exchange(ctx, req)
	}
	offered := result.Get("supportedVersions").Words()
	if resource.HasCode(err, resource.CodeUnsupportedProtocol) {
		offered = supportedIn(err)
	}
	switch {
	case len(offered) > 0 && !slices.Contains(offered, resource.ModernProtocol):
		return nil, &protocolError{offered: strings.Join(offered, ", "), pinned: s.options.Protocol}
	case err != nil:
		return nil, err
	case len(offered) == 0: // Some legacy servers answer any method with an empty result.
		return nil, errors.New("the reply to server/discover names no protocol revision")
	}
	return s.Decoder().Identity(resource.ModernProtocol, result), nil
}

// initialize opens the legacy era.
func (s *Session) initialize(ctx context.Context) (*decode.Identity, error) {
	asked := cmp.Or(s.options.Protocol, legacyProtocols[len(legacyProtocols)-1])
	result, err := s.propose(ctx, asked)
	// A server should answer with a revision of its own, but some only refuse ours.
	for _, older := range slices.Backward(legacyProtocols[:len(legacyProtocols)-1]) {
		if s.options.Protocol == "" && mayAccept(err, older) {
			asked = older
			result, err = s.propose(ctx, asked)
		}
	}
	if err != nil {
		return nil, err
	}
	protocol, err := s.agreedProtocol(asked, result)
	if err != nil {
		return nil, err
	}
	// This must arrive before any request. But a server that refuses it, or that answers it with a stream which
	// never ends, still works.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	s.notify(ctx, protocol, methodInitialized, "")
	id := s.Decoder().Identity(protocol, result)
	if level := s.options.LogLevel; level != "" && id.Logs {
		// A server that refuses the level still works.
		_, _ = s.exchange(ctx, request{method: methodSetLevel, params: param("level", level), protocol: protocol})
	}
	return id, nil
}

func (s *Session) propose(ctx context.Context, protocol string) (decode.Result, error) {
	params := param("protocolVersion", protocol).
		With("capabilities", s.options.capabilities(false)).
		With("clientInfo", s.options.clientInfo())
	return s.exchange(ctx, request{method: methodInitialize, params: params})
}

// agreedProtocol is the revision to speak after a reply to initialize.
func (s *Session) agreedProtocol(asked string, result decode.Result) (string, error) {
	version, pinned := result.Get("protocolVersion").Word(), s.options.Protocol
	switch {
	case version == "" && result.Get("capabilities") == "" && result.Get("serverInfo") == "":
		return "", errors.New("the reply to initialize is not an MCP server's")
	case pinned != "" && version != pinned:
		return "", &protocolError{offered: fmt.Sprintf("%.100s", version), pinned: pinned}
	case slices.Contains(legacyProtocols, version):
		return version, nil
	}
	const aspect = "initialize was answered with revision"
	s.options.Deviations.Add(deviation.UnknownProtocol, "", aspect, cmp.Or(version, "(none)"))
	// A date is probably a draft, which the server will expect back. Anything else, such as "1.0", means nothing.
	if _, err := time.Parse(time.DateOnly, version); err != nil || version == resource.ModernProtocol {
		return asked, nil
	}
	return version, nil
}

// mayAccept reports whether a refusal of initialize suggests that an older revision would do.
func mayAccept(err error, older string) bool {
	if offered := supportedIn(err); len(offered) > 0 {
		return slices.Contains(offered, older)
	}
	refusal, ok := errors.AsType[*resource.RPCError](err)
	if !ok || refusal.Code == resource.CodeUnsupportedProtocol { // Only a modern server knows that code.
		return false
	}
	words := strings.ToLower(refusal.Message)
	return strings.Contains(words, "version") && !strings.Contains(words, resource.ModernProtocol)
}

// supportedIn returns the revisions that a refusal lists.
func supportedIn(err error) []string {
	if refusal, ok := errors.AsType[*resource.RPCError](err); ok {
		return lenient.Value(refusal.Data).Get("supported").Words()
	}
	return nil
}
