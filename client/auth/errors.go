package auth

import "errors"

// The kinds of failure that a front end has advice for. Each reads as part of a longer message.
var (
	// ErrNoClient means that the authorization server gave mcpview no client ID, so the user must register one.
	ErrNoClient = errors.New("mcpview has no client there")
	// ErrIssuerChanged means that the stored client was registered with another authorization server.
	ErrIssuerChanged = errors.New("the server now uses")
	// ErrNewerLogin means that the stored login has a format from a later release.
	ErrNewerLogin = errors.New("was written by a newer mcpview")
)
