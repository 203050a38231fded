package main

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/hosttools"
)

func init() { register(newServeCommand) }

const tokenVariable = "MCPVIEW_TOKEN"

type serveFlags struct {
	address              string
	hosts, from          []string
	noAuth, memory, demo bool
	tools, noMask        bool
}

func newServeCommand(a *app) *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve [SERVER...] [-- COMMAND...]",
		Short: "Serve folders, servers or a selection to other MCP clients",
		Long: `Serve folders, databases, other servers or a selection to other MCP clients:
read-only, live, and with secrets masked.

The default is the current folder, over stdio. Other servers' tools are not
offered. A snapshot that is served alone is replayed, with its definitions.
--from serves the text that pack gives, and follows edits of its file.

With --http the server speaks Streamable HTTP at /mcp and HTTP+SSE at /sse, and
- is standard input. It needs a bearer token: that of ` + tokenVariable + `, or else a
new one that it prints.`,
		Example: `  mcpview serve ~/notes --include '*.md'   # as a client's stdio server
  mcpview serve --http 8080 . shop.db      # on http://127.0.0.1:8080/mcp
  mcpview serve . wiki --from chosen.txt   # only what was chosen of the two
  mcpview serve --memory                   # values that clients set through tools`,
		ValidArgsFunction: a.completeServers,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.serve(cmd, flags, args) },
	}
	cmd.Flags().StringArrayVar(&flags.from, "from", nil, "serve only the resources listed in `FILE` (repeatable)")
	cmd.Flags().BoolVar(&flags.noMask, "no-mask", false, noMaskUsage)
	cmd.Flags().StringVar(&flags.address, "http", "", "listen on `ADDR`: a port on loopback, or HOST:PORT")
	cmd.Flags().StringArrayVar(&flags.hosts, "allow-host", nil,
		"accept this `HOST` in Host and Origin, as behind a proxy (repeatable)")
	cmd.Flags().StringVar(&a.logPath, "log", "", "append each client's requests to `FILE`, with no content")
	cmd.Flags().BoolVar(&flags.noAuth, "no-auth", false, "ask for no token; on loopback only")
	cmd.Flags().BoolVar(&flags.memory, "memory", false, "add mcp://memory/, with tools that write to it")
	cmd.Flags().BoolVar(&flags.demo, "demo", false, "serve the live sample data")
	cmd.Flags().BoolVar(&flags.tools, "tools", false,
		"add tools that list, read and search, for hosts whose models cannot reach resources")
	return cmd
}

func (a *app) serve(cmd *cobra.Command, flags serveFlags, args []string) error {
	words, command, err := serverArguments(cmd, args)
	if err != nil {
		return err
	}
	words = slices.Concat(words, a.servers)
	overHTTP := cmd.Flags().Changed("http")
	switch {
	case !overHTTP && (flags.noAuth || flags.hosts != nil):
		return usageError("--no-auth and --allow-host need --http")
	case !overHTTP && slices.Contains(slices.Concat(words, flags.from), workspace.StandardInput):
		return usageError("standard input carries the protocol, so serving - needs --http")
	case flags.demo && (flags.memory || len(words)+len(command)+len(flags.from) > 0):
		return usageError("--demo cannot be combined with a SERVER, --from or --memory")
	case flags.memory && flags.from != nil:
		return usageError("--from serves nothing but the selection, so it cannot be combined with --memory")
	}
	options := serverOptions()
	options.Mask = !flags.noMask && flags.from == nil // A selection masks as a context does.
	options.Warn = func(err error) { a.note(withAdvice(err)) }
	if a.logPath != "" {
		file, err := a.openLog()
		if err != nil {
			return err
		}
		defer file.Close()
		options.AccessLog = slog.New(slog.NewJSONHandler(file, nil))
		a.logPath = "" // The wire log holds content, so it stays out of this file.
	}
	var providers []embeddedserver.Provider
	if isReplay(flags, words, command) {
		options.Replay, err = a.openReplay(words[0], options.Mask)
	} else {
		providers, err = a.providersToServe(flags, words, command)
	}
	if err != nil {
		return err
	}
	server := embeddedserver.New(options, providers...)
	defer server.Close()
	if flags.tools {
		hosttools.Add(server)
	}
	if overHTTP {
		return a.serveHTTP(cmd, flags, server)
	}
	if term.IsTerminal(os.Stdin.Fd()) {
		a.note("waiting for an MCP client on standard input; --http PORT serves over HTTP, and ctrl+c stops")
	}
	return server.ServeStdio(cmd.Context(), os.Stdin, a.stdout)
}

func (a *app) serveHTTP(cmd *cobra.Command, flags serveFlags, server *embeddedserver.Server) error {
	address, err := listenAddress(flags.address)
	if err != nil {
		return err
	}
	guard, header := embeddedserver.Guard{Hosts: flags.hosts}, ""
	if host, _, _ := net.SplitHostPort(flags.address); host != "" {
		guard.Hosts = append(guard.Hosts, host)
	}
	if !flags.noAuth {
		guard.Token = strings.TrimSpace(os.Getenv(tokenVariable))
		header = ` -H "Authorization: Bearer $` + tokenVariable + `"`
		if guard.Token == "" {
			guard.Token = rand.Text()
			header = " -H 'Authorization: Bearer " + guard.Token + "'"
		}
	}
	if err := guard.Check(address); err != nil {
		return usageError("--no-auth: %w", err)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; try another port, or 0 for any that is free", err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	host := bound.IP.String()
	if bound.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	base := "http://" + net.JoinHostPort(host, strconv.Itoa(bound.Port))
	fmt.Fprintf(a.stderr, "Serving %s/mcp (Streamable HTTP) and %[1]s/sse (HTTP+SSE). Attach with:\n\n", base)
	fmt.Fprintf(a.stderr, "  mcpview %s/mcp%s\n\n", base, header)
	if !bound.IP.IsLoopback() {
		a.note("other machines can connect, and the traffic is not encrypted: put a TLS proxy in front")
	}
	return server.ServeOnHTTP(cmd.Context(), listener, guard)
}

// listenAddress binds loopback unless a host is given, even for ":8080".
func listenAddress(text string) (*net.TCPAddr, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "", text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, usageError("--http takes a port or HOST:PORT, such as 8080 or 0.0.0.0:8080, not %q", text)
	}
	return net.ResolveTCPAddr("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
}
