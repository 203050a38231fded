package auth

import (
	"strings"

	"github.com/mcpview/mcpview/client/config"
)

// Exceptions lift rules of the specification for one server. They are remembered with its login.
type Exceptions struct {
	// AssumePKCE uses PKCE with an authorization server that does not say that it has it.
	AssumePKCE bool
	// Issuer is a name that the authorization server may give itself, besides the one that it was found by.
	Issuer string
	// NoResource leaves out the resource indicator.
	NoResource bool
}

// RuleError is a failure that an exception would avoid.
type RuleError struct {
	error
	Lift Exceptions
}

func (e *RuleError) Unwrap() error { return e.error }

// Flag is the flag of the login command that gives Lift, safe to paste into a shell.
func (e *RuleError) Flag() string {
	switch {
	case e.Lift.AssumePKCE:
		return "--assume-pkce"
	case e.Lift.NoResource:
		return "--no-resource"
	}
	return "--issuer " + config.Quote(e.Lift.Issuer)
}

// blameResource marks an authorization server's refusal if it is about the resource indicator (RFC 8707).
func blameResource(err error, reason string, next login) error {
	text := strings.ToLower(reason)
	isAboutIt := strings.Contains(text, "invalid_target") ||
		strings.Contains(text, "resource") && !strings.Contains(text, "access_denied")
	if next.NoResource || !isAboutIt {
		return err
	}
	return &RuleError{err, Exceptions{NoResource: true}}
}

// anyTenant is what a provider's shared metadata has in its issuer, in place of a tenant.
const anyTenant = "{tenantid}"

// isTenantOf reports whether issuer is the pattern with one tenant filled in.
func isTenantOf(pattern, issuer string) bool {
	before, after, isPattern := strings.Cut(pattern, anyTenant)
	tenant, starts := strings.CutPrefix(issuer, before)
	tenant, ends := strings.CutSuffix(tenant, after)
	return isPattern && starts && ends && tenant != "" && !strings.Contains(tenant, "/")
}
