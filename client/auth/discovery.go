package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// resourceMetadata is what an MCP server says about logging in to it (RFC 9728).
type resourceMetadata struct {
	Resource string   `json:"resource"`
	Issuers  []string `json:"authorization_servers"`
	Scopes   []string `json:"scopes_supported"`
}

// issuerMetadata describes an authorization server (RFC 8414).
type issuerMetadata struct {
	Issuer                string   `json:"issuer"`
	AuthorizationEndpoint string   `json:"authorization_endpoint"`
	TokenEndpoint         string   `json:"token_endpoint"`
	RegistrationEndpoint  string   `json:"registration_endpoint"`
	Scopes                []string `json:"scopes_supported"`
	GrantTypes            []string `json:"grant_types_supported"`
	AuthMethods           []string `json:"token_endpoint_auth_methods_supported"`
	SigningAlgorithms     []string `json:"token_endpoint_auth_signing_alg_values_supported"`
	ChallengeMethods      []string `json:"code_challenge_methods_supported"`
	TakesMetadataURL      bool     `json:"client_id_metadata_document_supported"`
	SendsIssuer           bool     `json:"authorization_response_iss_parameter_supported"`
}

// maxIssuers is how many of a server's authorization servers are tried.
const maxIssuers = 5

var errNoMetadata = errors.New("publishes no OAuth metadata")

// discover finds the server's authorization server. refusal is nil if the server made none.
func (s *Session) discover(
	ctx context.Context, refusal *challenge, preferred string,
) (resourceMetadata, *issuerMetadata, error) {
	resource, err := s.discoverResource(ctx, refusal)
	if errors.Is(err, errNoMetadata) {
		issuer, err := s.discoverOwnIssuer(ctx, refusal != nil)
		return resourceMetadata{Resource: publicURL(s.server)}, issuer, err
	} else if err != nil {
		return resource, nil, err
	}
	// Staying with the issuer of the last login keeps its client usable.
	candidates := resource.Issuers
	if slices.Contains(candidates, preferred) {
		candidates = union([]string{preferred}, candidates)
	}
	var firstErr error
	for _, name := range candidates[:min(len(candidates), maxIssuers)] {
		issuer, err := s.discoverIssuer(ctx, name)
		if err == nil {
			return resource, issuer, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return resource, nil, firstErr
}

func (s *Session) discoverResource(ctx context.Context, refusal *challenge) (resourceMetadata, error) {
	wellKnown := origin(s.server) + "/.well-known/oauth-protected-resource"
	addresses := []string{wellKnown + trimmedPath(s.server), wellKnown}
	if refusal != nil && refusal.metadataURL != "" {
		named, err := s.server.Parse(refusal.metadataURL)
		if err != nil {
			return resourceMetadata{}, errors.New("the server's resource_metadata is not a URL")
		}
		addresses = slices.Insert(addresses, 0, named.String())
	}
	namesIssuers := func(found resourceMetadata) bool { return len(found.Issuers) > 0 }
	resource, err := firstDocument(ctx, s, addresses, namesIssuers)
	if err != nil {
		return resource, err
	}
	resource.Resource = cmp.Or(resource.Resource, publicURL(s.server))
	// Otherwise a server could make us fetch a token for another server and send it here.
	claimed, err := url.Parse(resource.Resource)
	if err != nil || !covers(claimed, s.server) {
		return resource, fmt.Errorf(
			"the server's OAuth metadata is for %.200q, not for %s; if you trust that address, connect to it instead",
			resource.Resource, publicURL(s.server),
		)
	}
	return resource, nil
}

// covers reports whether server is at the address claimed, or beneath it.
func covers(claimed, server *url.URL) bool {
	return origin(claimed) == origin(server) && strings.HasPrefix(trimmedPath(server)+"/", trimmedPath(claimed)+"/")
}

func (s *Session) discoverIssuer(ctx context.Context, name string) (*issuerMetadata, error) {
	address, err := s.checkAddress(name)
	if err != nil {
		return nil, err
	}
	base, path := origin(address), trimmedPath(address)
	issuer, err := firstDocument(ctx, s, []string{
		base + "/.well-known/oauth-authorization-server" + path,
		base + "/.well-known/openid-configuration" + path,
		base + path + "/.well-known/openid-configuration",
	}, func(found issuerMetadata) bool { return found.TokenEndpoint != "" })
	if errors.Is(err, errNoMetadata) {
		return nil, fmt.Errorf("the authorization server %s %w", publicURL(address), err)
	} else if err != nil {
		return nil, err
	}
	// With or without a final slash, a name leads to the same document.
	if strings.TrimSuffix(issuer.Issuer, "/") != strings.TrimSuffix(name, "/") {
		return nil, fmt.Errorf(
			"the authorization server %s calls itself %.200q, so it is not trusted", publicURL(address), issuer.Issuer,
		)
	}
	return &issuer, nil
}

// discoverOwnIssuer follows revision 2025-03-26, where a server is its own
// authorization server and may leave its endpoints at their default paths.
func (s *Session) discoverOwnIssuer(ctx context.Context, refused bool) (*issuerMetadata, error) {
	base := origin(s.server)
	issuer, err := s.discoverIssuer(ctx, base)
	if errors.Is(err, errNoMetadata) {
		if !refused {
			return nil, errors.New("the server asks for no login and offers none")
		}
		issuer, err = &issuerMetadata{
			Issuer: base, AuthorizationEndpoint: base + "/authorize", TokenEndpoint: base + "/token",
			RegistrationEndpoint: base + "/register",
		}, nil
	}
	if err == nil && issuer.ChallengeMethods == nil {
		issuer.ChallengeMethods = []string{"S256"} // that revision requires PKCE, but not saying so
	}
	return issuer, err
}

// firstDocument tries addresses in order. Many servers answer an unknown path
// with a web page or a refusal, so only a failure to answer is an error.
func firstDocument[T any](ctx context.Context, s *Session, addresses []string, usable func(T) bool) (none T, _ error) {
	var failure error
	for _, address := range union(addresses) {
		var document T
		status, err := s.exchangeJSON(ctx, http.MethodGet, address, nil, &document)
		switch {
		case err == nil && status == http.StatusOK && usable(document):
			return document, nil
		case status >= http.StatusInternalServerError:
			failure = cmp.Or(failure, fmt.Errorf("%s answered HTTP %d; try again later", address, status))
		case status == 0 || errors.Is(err, errTooLarge):
			failure = cmp.Or(failure, err)
		}
	}
	return none, cmp.Or(failure, errNoMetadata)
}

// probe asks the server for something harmless, to get its challenge.
func (s *Session) probe(ctx context.Context) (*challenge, error) {
	for _, attempt := range []struct{ method, body string }{
		{http.MethodPost, `{"jsonrpc":"2.0","id":0,"method":"ping"}`},
		{http.MethodGet, ""},
	} {
		response, err := s.do(
			ctx, attempt.method, s.server.String(), "application/json, text/event-stream", []byte(attempt.body),
		)
		if err != nil {
			return nil, err
		}
		response.Body.Close()
		if refusal := challengeOf(response); refusal != nil || response.StatusCode < http.StatusMultipleChoices {
			return refusal, nil
		}
	}
	return nil, nil
}
