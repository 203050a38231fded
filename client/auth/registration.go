package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// The ways to get a client ID.
const (
	preRegistered = "pre-registered"
	byDocument    = "metadata-document"
	dynamic       = "dynamic"
)

// The ways for a client to prove itself at the token endpoint.
const (
	noAuthMethod = "none"
	secretBasic  = "client_secret_basic"
	secretPost   = "client_secret_post"
	signedJWT    = "private_key_jwt"
)

// registration is who mcpview is to one authorization server.
type registration struct {
	Kind           string   `json:"kind"`
	ID             string   `json:"id"`
	AuthMethod     string   `json:"authMethod"`
	RedirectURL    string   `json:"redirectUrl,omitempty"`
	PrivateKeyFile string   `json:"privateKeyFile,omitempty"`
	Algorithms     []string `json:"algorithms,omitempty"`
}

// chooseClient follows the specification's order: pre-registered, by document, dynamic.
func (s *Session) chooseClient(next *login, stored login, issuer *issuerMetadata, stepUp bool) (err error) {
	options, sameIssuer := s.options, stored.Issuer == issuer.Issuer
	next.ClientCredentials = options.ClientCredentials
	sameClient := options.ClientID == "" || options.ClientID == stored.Client.ID
	switch {
	case stored.Client.Kind == preRegistered && !sameIssuer && sameClient:
		return fmt.Errorf("the client %q belongs to %s, but %w %s",
			stored.Client.ID, stored.Issuer, ErrIssuerChanged, issuer.Issuer)
	case options.ClientID != "":
		next.Client, next.ClientSecret = registration{Kind: preRegistered, ID: options.ClientID}, options.ClientSecret
	case options.MetadataURL != "" && issuer.TakesMetadataURL:
		address, err := url.Parse(options.MetadataURL)
		if err != nil || address.Scheme != "https" || trimmedPath(address) == "" {
			return errors.New("a client metadata document needs an https address with a path")
		}
		next.Client = registration{Kind: byDocument, ID: options.MetadataURL}
	case stored.Client.Kind == byDocument && issuer.TakesMetadataURL,
		stored.Client.Kind == preRegistered,
		// An issuer may forget a dynamic client, and says so only in the browser. So one is kept only for a step-up
		// (a login for more scopes), when it has just been used.
		stored.Client.Kind == dynamic && sameIssuer && stepUp && !options.ClientCredentials:
		next.Client, next.ClientSecret = stored.Client, stored.ClientSecret
		next.ClientCredentials = options.ClientCredentials || stored.ClientCredentials
		return nil
	case !options.ClientCredentials:
		return nil
	}
	next.Client.RedirectURL = options.RedirectURL
	switch {
	case options.PrivateKeyFile != "":
		next.Client.AuthMethod, next.Client.Algorithms = signedJWT, issuer.SigningAlgorithms
		next.Client.PrivateKeyFile, err = filepath.Abs(options.PrivateKeyFile)
	case next.ClientSecret != "":
		next.Client.AuthMethod = firstOffered(issuer, secretBasic, secretPost)
	default:
		next.Client.AuthMethod = noAuthMethod
	}
	if options.ClientCredentials && (next.Client.ID == "" || next.Client.AuthMethod == noAuthMethod) {
		return errors.New("client credentials need a client ID, and a secret or a private key")
	}
	return err
}

// firstOffered is the first of methods that the issuer lists, or else the first of all.
func firstOffered(issuer *issuerMetadata, methods ...string) string {
	isOffered := func(method string) bool { return slices.Contains(issuer.AuthMethods, method) }
	return methods[max(0, slices.IndexFunc(methods, isOffered))]
}

// register makes a client (RFC 7591).
func (s *Session) register(ctx context.Context, next *login, issuer *issuerMetadata, redirectURL string) error {
	if issuer.RegistrationEndpoint == "" {
		return fmt.Errorf("%s does not register clients by itself, so %w", issuer.Issuer, ErrNoClient)
	}
	if _, err := s.checkAddress(issuer.RegistrationEndpoint); err != nil {
		return err
	}
	method, grants := firstOffered(issuer, noAuthMethod, secretBasic, secretPost), []string{"authorization_code"}
	if issuer.GrantTypes == nil || slices.Contains(issuer.GrantTypes, "refresh_token") {
		grants = append(grants, "refresh_token")
	}
	request, err := json.Marshal(struct {
		Name          string   `json:"client_name"`
		Type          string   `json:"application_type"`
		RedirectURLs  []string `json:"redirect_uris"`
		GrantTypes    []string `json:"grant_types"`
		ResponseTypes []string `json:"response_types"`
		AuthMethod    string   `json:"token_endpoint_auth_method"`
		Scope         string   `json:"scope,omitempty"`
	}{"mcpview", "native", []string{redirectURL}, grants, []string{"code"}, method, strings.Join(next.Scopes, " ")})
	if err != nil {
		return err
	}
	var answer struct {
		ID          string `json:"client_id"`
		Secret      string `json:"client_secret"`
		AuthMethod  string `json:"token_endpoint_auth_method"`
		Error       string `json:"error"`
		Description string `json:"error_description"`
	}
	status, err := s.exchangeJSON(ctx, http.MethodPost, issuer.RegistrationEndpoint, request, &answer)
	if status == 0 {
		return err
	}
	if err != nil || status >= http.StatusMultipleChoices || answer.ID == "" {
		reason := describeFailure(
			cmp.Or(answer.Error, fmt.Sprintf("HTTP %d", status)), answer.Description, answer.Secret,
		)
		return fmt.Errorf("%s refused the registration (%s), so %w", issuer.Issuer, reason, ErrNoClient)
	}
	switch {
	case answer.Secret == "":
		method = noAuthMethod
	case answer.AuthMethod != "":
		method = answer.AuthMethod
	case !slices.Contains(issuer.AuthMethods, method):
		method = firstOffered(issuer, secretBasic, secretPost)
	}
	next.Client = registration{Kind: dynamic, ID: answer.ID, AuthMethod: method, RedirectURL: redirectURL}
	next.ClientSecret = answer.Secret
	return nil
}
