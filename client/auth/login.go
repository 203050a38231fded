package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"

	"github.com/mcpview/mcpview/client"
)

// maxSameScopes is how often a session logs in for the same scopes while the server still asks for more.
const maxSameScopes = 2

// errStillRefused means that the server refuses a token with the very scopes that it asked for.
var errStillRefused = errors.New("logging in again would not help")

// Login gets a token that answers the server's last refusal, and stores it.
// Until it succeeds, the login before it stays as it was.
func (s *Session) Login(ctx context.Context, prompt client.LoginPrompt) error {
	if !isWeb(s.server) {
		return errors.New("only a server with an http or https address has a login")
	}
	if err := s.logIn(ctx, prompt); err != nil {
		return fmt.Errorf("cannot log in to %s: %w", publicURL(s.server), err)
	}
	return nil
}

func (s *Session) logIn(ctx context.Context, prompt client.LoginPrompt) error {
	stored, err := s.editLogin(ctx, unchanged)
	if err != nil {
		return err
	}
	refusal := s.refusal.Load()
	if refusal == nil {
		refusal, err = s.findRefusal(ctx)
		if err != nil {
			return err
		}
	}
	next, issuer, err := s.prepare(ctx, *stored, refusal)
	if err != nil {
		return err
	}
	stepUp := refusal != nil && refusal.needsScope
	scopes := strings.Join(slices.Sorted(slices.Values(next.Scopes)), " ")
	_, err = s.editLogin(ctx, func(context.Context, login) (*login, error) {
		if stepUp && s.granted[scopes] >= maxSameScopes {
			return nil, fmt.Errorf("the server still refuses a token for %.200q, so %w; ask its owner for access",
				scopes, errStillRefused)
		}
		return nil, nil
	})
	if err != nil {
		return err
	}
	var granted *login
	if next.ClientCredentials {
		granted, err = s.grantToClient(ctx, next)
	} else {
		granted, err = s.grantByUser(ctx, next, issuer, prompt)
	}
	if err != nil {
		return err
	}
	_, err = s.editLogin(ctx, func(context.Context, login) (*login, error) {
		s.granted[scopes]++
		s.refusal.CompareAndSwap(refusal, nil)
		s.renewedAt.Store(nil)
		return granted, nil
	})
	return err
}

// prepare works out all of a new login but its tokens. Its client has no ID if one must be registered.
func (s *Session) prepare(ctx context.Context, stored login, refusal *challenge) (login, *issuerMetadata, error) {
	resource, issuer, err := s.discover(ctx, refusal, stored)
	if err != nil {
		return login{}, nil, err
	}
	if _, err := s.checkAddress(issuer.TokenEndpoint); err != nil {
		return login{}, nil, err
	}
	next := login{
		Issuer: issuer.Issuer, IssuerFoundAt: issuer.foundAt, TokenEndpoint: issuer.TokenEndpoint,
		Resource: resource.Resource, isNew: true,
		AssumePKCE: s.options.AssumePKCE || stored.AssumePKCE && stored.Issuer == issuer.Issuer,
		NoResource: s.options.NoResource || stored.NoResource,
	}
	var demanded []string
	if refusal != nil {
		demanded = refusal.scopes
	}
	next.Scopes = union(s.options.Scopes, demanded)
	if len(next.Scopes) == 0 {
		next.Scopes = resource.Scopes
	}
	stepUp := refusal != nil && refusal.needsScope || len(stored.Wanted) > 0
	// The stored scopes are kept, unless the user names others.
	if stored.Issuer == issuer.Issuer && (stepUp || len(s.options.Scopes) == 0) {
		next.Scopes = union(stored.Scopes, stored.Wanted, next.Scopes)
	}
	return next, issuer, s.chooseClient(&next, stored, issuer, stepUp)
}

// grantByUser runs the authorization code flow.
func (s *Session) grantByUser(
	ctx context.Context, next login, issuer *issuerMetadata, prompt client.LoginPrompt,
) (*login, error) {
	if _, err := s.checkAddress(issuer.AuthorizationEndpoint); err != nil {
		return nil, err
	}
	if !next.AssumePKCE && !slices.Contains(issuer.ChallengeMethods, "S256") {
		const format = "%s does not say that it has PKCE with S256, without which a login can be stolen"
		return nil, &RuleError{fmt.Errorf(format, issuer.Issuer), Exceptions{AssumePKCE: true}}
	}
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	redirect, err := listen(cmp.Or(s.options.RedirectURL, next.Client.RedirectURL), state)
	if err != nil && next.Client.Kind == dynamic && s.options.RedirectURL == "" {
		next.Client = registration{} // its port is taken, and another client costs nothing
		redirect, err = listen("", state)
	}
	if err != nil {
		return nil, err
	}
	defer redirect.close()

	// Asked for alone, offline_access would displace the issuer's default scopes.
	if len(next.Scopes) > 0 && slices.Contains(issuer.Scopes, "offline_access") {
		next.Scopes = union(next.Scopes, []string{"offline_access"})
	}
	if next.Client.ID == "" {
		if err := s.register(ctx, &next, issuer, redirect.address); err != nil {
			return nil, err
		}
	}
	request := oauth2.Config{
		ClientID: next.Client.ID, RedirectURL: redirect.address, Scopes: next.Scopes,
		Endpoint: oauth2.Endpoint{AuthURL: issuer.AuthorizationEndpoint},
	}
	parameters := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier)}
	if !next.NoResource {
		parameters = append(parameters, oauth2.SetAuthURLParam("resource", next.Resource))
	}
	prompt.Visit(request.AuthCodeURL(state, parameters...))
	answer, err := redirect.await(ctx, prompt.Pasted)
	if err != nil {
		return nil, err
	}
	code, err := codeFrom(answer, issuer, next)
	if err != nil {
		return nil, err
	}
	return s.requestToken(ctx, next, url.Values{
		"grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {verifier},
		"redirect_uri": {redirect.address},
	})
}

// codeFrom takes the code from an answer. It checks who sent it before it trusts even an error (RFC 9207).
func codeFrom(answer url.Values, issuer *issuerMetadata, next login) (string, error) {
	sender := answer.Get("iss")
	isFromIssuer := len(answer["iss"]) == 1 && (sender == issuer.Issuer || isTenantOf(issuer.Issuer, sender))
	switch {
	case (issuer.SendsIssuer || answer.Has("iss")) && !isFromIssuer:
		return "", fmt.Errorf("the answer does not name %s as its issuer, so it is not trusted", issuer.Issuer)
	case answer.Has("error"):
		reason := describeFailure(answer.Get("error"), answer.Get("error_description"))
		return "", blameResource(fmt.Errorf("%s refused: %s", issuer.Issuer, reason), reason, next)
	case answer.Get("code") == "":
		return "", errors.New("the address holds no code; paste the one that the browser ends on, after you approve")
	}
	return answer.Get("code"), nil
}
