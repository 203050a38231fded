package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/auth"
)

func init() { register(newLogoutCommand) }

func newLogoutCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "logout SERVER",
		Short: "Forget the login to a server",
		Long: `Forget the login to a server, and ask its provider to revoke the tokens.

If the provider cannot, logout says so. Then withdraw mcpview's access in the
account's own settings.`,
		Example:           `  mcpview logout https://example.com/mcp`,
		ValidArgsFunction: a.completeServers,
		RunE: func(cmd *cobra.Command, args []string) error {
			target, session, err := a.loginTarget(cmd, args)
			if err != nil {
				return err
			}
			switch err := session.Logout(cmd.Context()); {
			case errors.Is(err, auth.ErrNotLoggedIn):
				a.note("there was no login to " + target.Name)
			case errors.Is(err, auth.ErrNotRevoked):
				a.note(fmt.Sprintf("logged out of %s, but %v", target.Name, err))
			case err != nil:
				return fmt.Errorf("%s: %w", target.Name, err)
			default:
				a.note("logged out of " + target.Name + ", and its tokens are revoked")
			}
			return nil
		},
	}
}
