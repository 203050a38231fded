package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// expiryMargin is how long before its end a token is renewed, or half its life if that is less.
const expiryMargin = 30 * time.Second

// refusedError is a token endpoint's answer that asking again would not change.
type refusedError struct{ issuer, reason string }

func (e *refusedError) Error() string { return e.issuer + " gave no token: " + e.reason }

func (s *Session) grantToClient(ctx context.Context, next login) (*login, error) {
	next.Scopes, next.Wanted = union(next.Scopes, next.Wanted), nil
	form := url.Values{"grant_type": {"client_credentials"}}
	if len(next.Scopes) > 0 {
		form.Set("scope", strings.Join(next.Scopes, " "))
	}
	return s.requestToken(ctx, next, form)
}

// refresh drops the tokens if the issuer refuses them, and keeps them if it cannot be reached.
func (s *Session) refresh(ctx context.Context, stored login) (*login, error) {
	renewed, err := s.requestToken(ctx, stored, url.Values{
		"grant_type": {"refresh_token"}, "refresh_token": {stored.RefreshToken},
	})
	if _, refused := errors.AsType[*refusedError](err); refused {
		stored.AccessToken, stored.RefreshToken, stored.RenewAt = "", "", time.Time{}
		return &stored, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot renew the login: %w", err)
	}
	return renewed, nil
}

// requestToken returns next with the tokens that a grant yields.
func (s *Session) requestToken(ctx context.Context, next login, form url.Values) (*login, error) {
	form.Set("resource", next.Resource)
	// Only this type in the library can send any grant together with a resource, so it is used for all of them.
	request := clientcredentials.Config{
		ClientID: next.Client.ID, TokenURL: next.TokenEndpoint, EndpointParams: form,
		AuthStyle: oauth2.AuthStyleInParams,
	}
	switch next.Client.AuthMethod {
	case secretBasic:
		request.ClientSecret, request.AuthStyle = next.ClientSecret, oauth2.AuthStyleInHeader
	case secretPost:
		request.ClientSecret = next.ClientSecret
	case signedJWT:
		signed, err := assertion(next.Client, next.Issuer)
		if err != nil {
			return nil, err
		}
		form.Set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
		form.Set("client_assertion", signed)
	}
	token, err := request.Token(context.WithValue(ctx, oauth2.HTTPClient, s.httpClient()))
	if failure, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		status := failure.Response.StatusCode
		reason := describeFailure(cmp.Or(failure.ErrorCode, fmt.Sprintf("HTTP %d", status)), failure.ErrorDescription,
			next.ClientSecret, next.RefreshToken, form.Get("code"), form.Get("code_verifier"),
			form.Get("client_assertion"))
		namesError := failure.ErrorCode != "" && (status == http.StatusOK || status == http.StatusForbidden)
		if status == http.StatusBadRequest || status == http.StatusUnauthorized || namesError {
			return nil, &refusedError{next.Issuer, reason}
		}
		err = errors.New(reason)
	}
	if err != nil {
		return nil, fmt.Errorf("%s gave no token: %w", next.Issuer, withoutURL(err))
	}
	if strings.EqualFold(token.TokenType, "DPoP") {
		return nil, fmt.Errorf("%s gave a DPoP token, and mcpview can use only bearer tokens", next.Issuer)
	}
	next.AccessToken, next.RefreshToken, next.RenewAt = token.AccessToken, token.RefreshToken, time.Time{}
	if !token.Expiry.IsZero() {
		next.RenewAt = token.Expiry.Add(-min(expiryMargin, time.Until(token.Expiry)/2)).UTC()
	}
	return &next, nil
}

// parsePrivateKey returns a key and the algorithms that it can sign with, best first. There are none for a bad key.
func parsePrivateKey(pem []byte) (key any, algorithms []string) {
	if key, err := jwt.ParseECPrivateKeyFromPEM(pem); err == nil {
		return key, []string{fmt.Sprintf("ES%d", min(key.Params().BitSize, 512))}
	}
	if key, err := jwt.ParseRSAPrivateKeyFromPEM(pem); err == nil {
		return key, []string{"RS256", "PS256", "RS384", "PS384", "RS512", "PS512"}
	}
	if key, err := jwt.ParseEdPrivateKeyFromPEM(pem); err == nil {
		return key, []string{"EdDSA"}
	}
	return nil, nil
}

// assertion proves who the client is with its private key (RFC 7523).
func assertion(client registration, issuer string) (string, error) {
	pem, err := os.ReadFile(client.PrivateKeyFile)
	if err != nil {
		return "", fmt.Errorf("cannot read the private key: %w", err)
	}
	key, algorithms := parsePrivateKey(pem)
	var method jwt.SigningMethod
	if len(algorithms) > 0 {
		offered := slices.IndexFunc(algorithms, func(name string) bool {
			return slices.Contains(client.Algorithms, name)
		})
		method = jwt.GetSigningMethod(algorithms[max(offered, 0)])
	}
	if method == nil {
		return "", fmt.Errorf("%s is not an unencrypted RSA, ECDSA or Ed25519 key in PEM form", client.PrivateKeyFile)
	}
	now := time.Now()
	return jwt.NewWithClaims(method, jwt.MapClaims{
		"iss": client.ID, "sub": client.ID, "aud": issuer, "jti": rand.Text(), "iat": now.Unix(),
		"exp": now.Add(5 * time.Minute).Unix(),
	}).SignedString(key)
}
