package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/golang-jwt/jwt/v5"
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
	if !next.NoResource {
		form.Set("resource", next.Resource)
	}
	answer, err := s.postAsClient(ctx, next.TokenEndpoint, next, form)
	namesError := answer.Error != "" && (answer.status == http.StatusOK || answer.status == http.StatusForbidden)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s gave no token: %w", next.Issuer, err)
	case answer.status == http.StatusBadRequest || answer.status == http.StatusUnauthorized || namesError:
		return nil, blameResource(&refusedError{next.Issuer, answer.reason}, answer.reason, next)
	case answer.status >= http.StatusMultipleChoices || answer.AccessToken == "":
		return nil, fmt.Errorf("%s gave no token: %s", next.Issuer, answer.reason)
	case strings.EqualFold(answer.TokenType, "DPoP"):
		return nil, fmt.Errorf("%s gave a DPoP token, and mcpview can use only bearer tokens", next.Issuer)
	}
	next.AccessToken, next.RenewAt = answer.AccessToken, time.Time{}
	next.RefreshToken = cmp.Or(answer.RefreshToken, form.Get("refresh_token"))
	if life := answer.lifetime(); life != 0 {
		next.RenewAt = time.Now().Add(life - min(expiryMargin, life/2)).UTC()
	}
	return &next, nil
}

// tokenAnswer is what a token or revocation endpoint says. The oauth2 package is not used to
// read it, because that refuses a lifetime with a fraction.
type tokenAnswer struct {
	AccessToken  string         `json:"access_token"`
	TokenType    string         `json:"token_type"`
	RefreshToken string         `json:"refresh_token"`
	ExpiresIn    jsontext.Value `json:"expires_in"`
	Error        string         `json:"error"`
	Description  string         `json:"error_description"`

	status int
	// reason describes a failure, without secrets.
	reason string
}

// lifetime takes any number, in quotes or not. It is 0 if there is none.
func (a tokenAnswer) lifetime() time.Duration {
	seconds, _ := strconv.ParseFloat(strings.Trim(string(a.ExpiresIn), `"`), 64)
	return time.Duration(min(seconds, math.MaxInt32) * float64(time.Second))
}

// postAsClient sends a form with the proof of who the login's client is.
func (s *Session) postAsClient(ctx context.Context, address string, as login, form url.Values) (tokenAnswer, error) {
	if as.Client.AuthMethod != secretBasic {
		form.Set("client_id", as.Client.ID)
	}
	switch as.Client.AuthMethod {
	case secretPost:
		form.Set("client_secret", as.ClientSecret)
	case signedJWT:
		signed, err := assertion(as.Client, as.Issuer)
		if err != nil {
			return tokenAnswer{}, err
		}
		form.Set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
		form.Set("client_assertion", signed)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(form.Encode()))
	if err != nil {
		return tokenAnswer{}, withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if as.Client.AuthMethod == secretBasic {
		request.SetBasicAuth(url.QueryEscape(as.Client.ID), url.QueryEscape(as.ClientSecret))
	}
	status, body, err := s.fetch(request)
	var answer tokenAnswer
	if decode(body, &answer) != nil { // Some issuers answer with a form.
		fields, _ := url.ParseQuery(string(body))
		answer = tokenAnswer{
			AccessToken: fields.Get("access_token"), TokenType: fields.Get("token_type"),
			RefreshToken: fields.Get("refresh_token"), ExpiresIn: jsontext.Value(fields.Get("expires_in")),
			Error: fields.Get("error"), Description: fields.Get("error_description"),
		}
	}
	answer.status = status
	answer.reason = describeFailure(cmp.Or(answer.Error, fmt.Sprintf("HTTP %d", status)), answer.Description,
		as.ClientSecret, as.AccessToken, as.RefreshToken, form.Get("code"), form.Get("code_verifier"),
		form.Get("client_assertion"))
	return answer, err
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
