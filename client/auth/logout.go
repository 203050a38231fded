package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

var (
	// ErrNotLoggedIn is Logout's error when there is nothing to forget.
	ErrNotLoggedIn = errors.New("not logged in")
	// ErrNotRevoked is Logout's error when the login is forgotten, but its tokens may still be valid.
	ErrNotRevoked = errors.New("its tokens were not revoked")
)

// revocationTimeout is short, since the login is gone whatever comes of it.
const revocationTimeout = 10 * time.Second

// Logout forgets the server's tokens and client registration, and has the authorization server revoke the tokens.
func (s *Session) Logout(ctx context.Context) error {
	s.editLock <- struct{}{}
	defer func() { <-s.editLock }()
	s.login.Store(nil)
	clear(s.granted)
	removed, err := s.store.remove()
	if err != nil {
		return err
	}
	if err := s.revoke(ctx, removed); err != nil {
		return fmt.Errorf("%w: %w", ErrNotRevoked, err)
	}
	return nil
}

// revoke follows RFC 7009.
func (s *Session) revoke(ctx context.Context, old login) error {
	if old.Issuer == "" {
		return errors.New("the stored login could not be read")
	}
	if old.AccessToken == "" && old.RefreshToken == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, revocationTimeout)
	defer cancel()
	issuer, err := s.discoverIssuer(ctx, cmp.Or(old.IssuerFoundAt, old.Issuer), old)
	if errors.Is(err, errNoMetadata) || err == nil && issuer.RevocationEndpoint == "" {
		return fmt.Errorf("%s does not offer that", old.Issuer)
	} else if err != nil {
		return err
	}
	if _, err := s.checkAddress(issuer.RevocationEndpoint); err != nil {
		return err
	}
	revokeOne := func(kind, token string) error {
		if token == "" {
			return nil
		}
		form := url.Values{"token": {token}, "token_type_hint": {kind}}
		answer, err := s.postAsClient(ctx, issuer.RevocationEndpoint, old, form)
		// Many issuers revoke only refresh tokens, and let access tokens run out.
		runsOut := answer.Error == "unsupported_token_type" && token != old.RefreshToken && old.RefreshToken != ""
		if err == nil && answer.status >= http.StatusMultipleChoices && !runsOut {
			return fmt.Errorf("%s refused: %s", old.Issuer, answer.reason)
		}
		return err
	}
	return cmp.Or(revokeOne("refresh_token", old.RefreshToken), revokeOne("access_token", old.AccessToken))
}
