package client

import (
	"os"
	"sync"

	"github.com/mcpview/mcpview/client/secrets"
)

// inherited knows the secrets in the environment, which every command gets.
var inherited = sync.OnceValue(func() secrets.Masker { return secrets.MaskerOfEnvironment(os.Environ()) })

// HideCredentials hides in a server's text the secrets that mcpview gave it: in headers, variables, arguments and the
// URL, and by a login. Text without any is returned as it is.
func (c *Conn) HideCredentials(text string) string {
	if login, ok := c.target.Auth.(interface{ Masker() secrets.Masker }); ok {
		text = login.Masker().HideKnown(text)
	}
	if len(c.target.Command) > 0 {
		text = inherited().HideKnown(text)
	}
	return c.log.Masker.HideKnown(text)
}

// MaskMessage takes all secrets out of a server's words about a failure. It is not fit for content.
func (c *Conn) MaskMessage(text string) string { return c.log.Masker.Mask(c.HideCredentials(text)) }
