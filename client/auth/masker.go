package auth

import "github.com/mcpview/mcpview/client/secrets"

// loginMasker is the masker of one state of a login.
type loginMasker struct {
	login  *login
	masker secrets.Masker
}

// Masker knows the secrets of the login as it is now.
func (s *Session) Masker() secrets.Masker {
	current := s.login.Load()
	if current == nil {
		return secrets.Masker{}
	}
	made := s.masker.Load()
	if made == nil || made.login != current {
		made = &loginMasker{current, secrets.MaskerOf(current.AccessToken, current.RefreshToken, current.ClientSecret)}
		s.masker.Store(made)
	}
	return made.masker
}
