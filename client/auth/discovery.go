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
	RevocationEndpoint    string   `json:"revocation_endpoint"`
	Scopes                []string `json:"scopes_supported"`
	GrantTypes            []string `json:"grant_types_supported"`
	AuthMethods           []string `json:"token_endpoint_auth_methods_supported"`
	SigningAlgorithms     []string `json:"token_endpoint_auth_signing_alg_values_supported"`
	ChallengeMethods      []string `json:"code_challenge_methods_supported"`
	TakesMetadataURL      bool     `json:"client_id_metadata_document_supported"`
	SendsIssuer           bool     `json:"authorization_response_iss_parameter_supported"`

	// foundAt is the name that it was found by, if that is not Issuer.
	foundAt string
}

// maxIssuers is how many of a server's authorization servers are tried.
const maxIssuers = 5

var errNoMetadata = errors.New("publishes no OAuth metadata")

// discover finds the server's authorization server. refusal is nil if the server made none.
func (s *Session) discover(
	ctx context.Context, refusal *challenge, stored login,
) (resourceMetadata, *issuerMetadata, error) {
	resource, err := s.discoverResource(ctx, refusal, s.options.NoResource || stored.NoResource)
	if errors.Is(err, errNoMetadata) {
		issuer, err := s.discoverOwnIssuer(ctx, refusal != nil, stored)
		return resourceMetadata{Resource: publicURL(s.server)}, issuer, err
	} else if err != nil {
		return resource, nil, err
	}
	// Staying with the issuer of the last login keeps its client usable.
	candidates, preferred := resource.Issuers, cmp.Or(stored.IssuerFoundAt, stored.Issuer)
	if slices.Contains(candidates, preferred) {
		candidates = union([]string{preferred}, candidates)
	}
	var firstErr error
	for _, name := range candidates[:min(len(candidates), maxIssuers)] {
		issuer, err := s.discoverIssuer(ctx, name, stored)
		if err == nil {
			return resource, issuer, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return resource, nil, firstErr
}

func (s *Session) discoverResource(
	ctx context.Context, refusal *challenge, noResource bool,
) (resourceMetadata, error) {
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
	if !noResource && (err != nil || !covers(claimed, s.server)) {
		const format = "the server's OAuth metadata is for %.200q, not for %s; try connecting to that address"
		return resource, &RuleError{
			fmt.Errorf(format, resource.Resource, publicURL(s.server)), Exceptions{NoResource: true},
		}
	}
	return resource, nil
}

// covers reports whether server is at the address claimed, or beneath it.
func covers(claimed, server *url.URL) bool {
	return origin(claimed) == origin(server) && strings.HasPrefix(trimmedPath(server)+"/", trimmedPath(claimed)+"/")
}

func (s *Session) discoverIssuer(ctx context.Context, name string, stored login) (*issuerMetadata, error) {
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
	if isSameName(issuer.Issuer, name) {
		return &issuer, nil
	}
	// A remembered exception holds only where it was made, so that no other host can pose as that issuer.
	allowed := s.options.Issuer
	if allowed == "" && stored.IssuerFoundAt == name {
		allowed = stored.Issuer
	}
	switch {
	case isTenantOf(issuer.Issuer, allowed):
		issuer.Issuer = allowed
	case issuer.Issuer == "":
		return nil, fmt.Errorf("the authorization server %s names no issuer, so it is not trusted", publicURL(address))
	case !isSameName(issuer.Issuer, allowed):
		const format = "the authorization server %s calls itself %.200q, so it is not trusted"
		return nil, &RuleError{
			fmt.Errorf(format, publicURL(address), issuer.Issuer),
			Exceptions{Issuer: fmt.Sprintf("%.200s", issuer.Issuer)},
		}
	}
	issuer.foundAt = name
	return &issuer, nil
}

// isSameName allows for a final slash: with or without one, a name leads to the same document.
func isSameName(a, b string) bool { return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") }

// discoverOwnIssuer follows revision 2025-03-26, where a server is its own
// authorization server and may leave its endpoints at their default paths.
func (s *Session) discoverOwnIssuer(ctx context.Context, refused bool, stored login) (*issuerMetadata, error) {
	base := origin(s.server)
	issuer, err := s.discoverIssuer(ctx, base, stored)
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
