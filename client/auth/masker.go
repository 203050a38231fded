package auth

import (
	"slices"

	"github.com/mcpview/mcpview/client/secrets"
)

// maxRemembered bounds the secrets of a session that runs for months. The oldest have long run out.
const maxRemembered = 256

// Masker knows the secrets of the login, and those that it had before in this session. A token that was replaced
// usually works until it runs out, and a server may still repeat it.
func (s *Session) Masker() secrets.Masker {
	if masker := s.masker.Load(); masker != nil {
		return *masker
	}
	return secrets.Masker{}
}

// rememberSecrets must come before a login is first used. The caller holds editLock.
func (s *Session) rememberSecrets(current *login) {
	if current == nil {
		return
	}
	now := []string{current.AccessToken, current.RefreshToken, current.ClientSecret}
	earlier := slices.DeleteFunc(s.remembered, func(secret string) bool { return slices.Contains(now, secret) })
	s.remembered = slices.Concat(now, earlier[:min(len(earlier), maxRemembered)])
	s.masker.Store(new(secrets.MaskerOf(s.remembered...)))
}
