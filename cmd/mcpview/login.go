package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/auth"
	"github.com/mcpview/mcpview/client/content"
)

func init() { register(newLoginCommand) }

func newLoginCommand(a *app) *cobra.Command {
	var given auth.Options
	var noBrowser bool
	cmd := &cobra.Command{
		Use:   "login SERVER",
		Short: "Log in to a server with OAuth",
		Long: `Log in to a server with OAuth, and keep the login for every later command.

The login page opens in your web browser. Over SSH, open the printed address on
your own machine, approve, and paste the address of the page that fails to load.

Most servers need no flags, and a refusal names the one that would help. Flags
that describe the client or lift a refusal are remembered with the login. Put a
client's secret in MCPVIEW_CLIENT_SECRET, where other users cannot see it.`,
		Example: `  mcpview login https://example.com/mcp
  mcpview login docs --client-id abc123 --redirect-url http://localhost:8976/callback
  MCPVIEW_CLIENT_SECRET=... mcpview login docs --client-id robot --client-credentials`,
		ValidArgsFunction: a.completeServers,
		RunE: func(cmd *cobra.Command, args []string) error {
			target, configured, err := a.loginTarget(cmd, args)
			if err != nil {
				return err
			}
			if target.Header.Get("Authorization") != "" {
				const reason = "is given an Authorization header, which is used instead of a login; take it out first"
				return fmt.Errorf("%s %s", target.Name, reason)
			}
			session := auth.New(withLoginFlags(configured.Options(), given))
			if err := session.Login(cmd.Context(), a.loginPrompt(cmd.Context(), target.Name, noBrowser)); err != nil {
				return err
			}
			target.Auth = session
			conn, err := a.workspace.Add(cmd.Context(), target)
			if err != nil {
				return err
			}
			if err := conn.Ready(cmd.Context()); err != nil {
				return fmt.Errorf("the login is stored, but connecting with it failed: %w", err)
			}
			a.note(fmt.Sprintf("logged in to %s; %s", target.Name, session.Storage()))
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&given.ClientID, "client-id", "", "log in as the pre-registered client with this `ID`")
	flags.StringVar(&given.ClientSecret, "client-secret", "", "the client's `SECRET` (default $MCPVIEW_CLIENT_SECRET)")
	flags.StringVar(&given.PrivateKeyFile, "private-key", "",
		"prove the client with the PEM key in `FILE` (private_key_jwt)")
	flags.StringVar(&given.MetadataURL, "client-metadata", "",
		"identify the client by the metadata document at this https `URL`")
	flags.StringVar(&given.RedirectURL, "redirect-url", "", "the loopback `URL` that the client was registered with")
	flags.StringArrayVar(&given.Scopes, "scope", nil,
		"ask for this `SCOPE` (repeatable; default: what the server names)")
	flags.BoolVar(&given.ClientCredentials, "client-credentials", false, "log in as the client itself, with no browser")
	flags.BoolVar(&given.AssumePKCE, "assume-pkce", false, "log in even if the provider does not say that it has PKCE")
	flags.StringVar(&given.Issuer, "issuer", "", "trust a provider that calls itself `URL`, as multi-tenant ones do")
	flags.BoolVar(&given.NoResource, "no-resource", false, "send no resource indicator, which some providers refuse")
	flags.BoolVar(&noBrowser, "no-browser", false, "only print the address to open")
	return cmd
}

// withLoginFlags lets the flags override a definition. The secret of one client is never sent as another's.
func withLoginFlags(options, given auth.Options) auth.Options {
	if given.ClientID != "" && given.ClientID != options.ClientID {
		options.ClientID, options.ClientSecret = given.ClientID, ""
	}
	options.ClientSecret = cmp.Or(given.ClientSecret, options.ClientSecret, os.Getenv("MCPVIEW_CLIENT_SECRET"))
	options.MetadataURL = cmp.Or(given.MetadataURL, options.MetadataURL)
	options.PrivateKeyFile, options.RedirectURL = given.PrivateKeyFile, cmp.Or(given.RedirectURL, options.RedirectURL)
	options.Issuer = cmp.Or(given.Issuer, options.Issuer)
	options.AssumePKCE = options.AssumePKCE || given.AssumePKCE
	options.NoResource = options.NoResource || given.NoResource
	options.ClientCredentials = options.ClientCredentials || given.ClientCredentials
	if len(given.Scopes) > 0 {
		options.Scopes = strings.Fields(strings.Join(given.Scopes, " "))
	}
	return options
}

// loginAdvice names the flag that lifts a rule of logins, or is "".
func loginAdvice(err error) string {
	if rule, ok := errors.AsType[*auth.RuleError](err); ok {
		return "if you trust the server, add " + rule.Flag() + " to `mcpview login`"
	}
	return ""
}

// loginTarget is the one HTTP server that login or logout is about.
func (a *app) loginTarget(cmd *cobra.Command, args []string) (client.Target, *auth.Session, error) {
	words := slices.Concat(args, a.servers)
	if len(words) != 1 || cmd.ArgsLenAtDash() >= 0 {
		const needed = "one SERVER: a URL, or a name that 'mcpview servers' lists"
		return client.Target{}, nil, usageError("%s needs %s", cmd.Name(), needed)
	}
	targets, err := a.resolveServers(words, nil)
	if err != nil {
		return client.Target{}, nil, err
	}
	target := targets[0]
	session, ok := target.Auth.(*auth.Session)
	if !ok {
		if target.Release != nil {
			target.Release()
		}
		const advice = "a stdio server takes its credentials with -e KEY=VALUE"
		return target, nil, fmt.Errorf("%s is not an HTTP server, so it has no login; %s", target.Name, advice)
	}
	return target, session, nil
}

func (a *app) loginPrompt(ctx context.Context, server string, noBrowser bool) client.LoginPrompt {
	pasted := make(chan string)
	return client.LoginPrompt{Pasted: pasted, Visit: func(address string) {
		// On a line of its own and unindented, so that it can be copied.
		fmt.Fprintf(a.stderr, "To log in to %s, open:\n\n%s\n\n", content.Safe(server), content.Safe(address))
		if !noBrowser && auth.OpenBrowser(address) == nil {
			fmt.Fprintln(a.stderr, "It is open in your browser. Waiting for you to approve…")
		} else {
			fmt.Fprintln(a.stderr, "If your browser is on another machine, it ends on a page that does not load.")
			fmt.Fprintln(a.stderr, "Paste that page's address here:")
		}
		go func() {
			for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
				select {
				case pasted <- lines.Text():
				case <-ctx.Done():
					return
				}
			}
		}()
	}}
}
