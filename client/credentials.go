package client

import "github.com/mcpview/mcpview/client/secrets"

// HideCredentials hides in a server's text the secrets that mcpview gave it: in headers, variables, arguments and the
// URL, and by a login. Text without any is returned as it is.
func (c *Conn) HideCredentials(text string) string {
	if login, ok := c.target.Auth.(interface{ Masker() secrets.Masker }); ok {
		text = login.Masker().HideKnown(text)
	}
	return c.log.Masker.HideKnown(text)
}
