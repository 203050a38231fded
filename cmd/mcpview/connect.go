package main

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/wirelog"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/embeddedserver/local"
)

// config reads the config files as they are now.
func (a *app) config() *config.Config {
	return config.Load(config.Options{Files: a.configFiles})
}

// openWorkspace makes the run's workspace from the flags. It has no servers yet, and is closed at exit.
func (a *app) openWorkspace() (*workspace.Workspace, error) {
	header, err := a.parseHeaders()
	connection, connectionErr := a.connection.load()
	if err := errors.Join(err, connectionErr, a.checkEnv()); err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	var logOutput io.Writer
	if a.logPath != "" {
		file, err := a.openLog()
		if err != nil {
			return nil, err
		}
		logOutput, a.log = file, file
	}
	options := workspace.Options{
		OpenPath:   func(path string) (client.Target, error) { return a.embedded.open(path, a.live) },
		OpenServer: a.openServer,
		Files:      a.embedded.filesOf, IsDatabase: local.IsDatabase, ForCommand: a.forCommand,
		ConfigFiles: a.configFiles,
		Overrides: workspace.Overrides{
			Header: header, Transport: a.transport, Env: a.env, Protocol: a.protocol, Connection: connection,
		},
		Client: client.Options{
			Timeout: a.timeout, MaxMessage: a.maxMessage, Input: a.input,
			Log: wirelog.NewBrief(logOutput), Version: buildVersion(), Unattended: a.unattended,
		},
		Kill:        a.killed.Done(),
		Unreachable: a.warnFromBackground,
	}
	if hasTerminal() {
		options.Terminal = a.terminal
	}
	a.workspace = workspace.New(options)
	return a.workspace, nil
}

// resolveServers opens the workspace, and finds servers without connecting to them.
func (a *app) resolveServers(words, command []string) ([]client.Target, error) {
	servers, err := a.openWorkspace()
	if err != nil {
		return nil, err
	}
	targets, err := servers.ResolveNoting(words, command, a.note)
	for _, each := range splitJoined(err) {
		if isUsage(each) { // A bad flag fails the same way for every server.
			return nil, each
		}
	}
	return targets, err
}

// addAll starts to connect to the targets.
func (a *app) addAll(targets []client.Target) error {
	for _, target := range targets {
		if _, err := a.workspace.Add(a.ctx, target); err != nil {
			return err
		}
	}
	return nil
}

// serverArguments is splitAtDash, but refuses a -- with nothing after it.
func serverArguments(cmd *cobra.Command, args []string) (own, command []string, err error) {
	own, command = splitAtDash(cmd, args)
	if cmd.ArgsLenAtDash() >= 0 && len(command) == 0 {
		return nil, nil, usageError("-- must be followed by the command of a stdio server")
	}
	return own, command, nil
}

// connect fills a.workspace with the servers of -s and --, or else with the current folder, and returns the command's
// own arguments. A server that cannot be found among several is reported and left out.
func (a *app) connect(cmd *cobra.Command, args []string) (own []string, err error) {
	own, command, err := serverArguments(cmd, args)
	if err != nil {
		return nil, err
	}
	a.forCommand = true
	words := a.servers
	if len(words)+len(command) == 0 {
		words = []string{"."}
		if len(a.configFiles) > 0 {
			a.note("--config only defines names, so this is the current folder; choose a server with -s NAME")
		}
	}
	targets, err := a.resolveServers(words, command)
	if len(targets) == 0 {
		return nil, err
	}
	a.warn(err)
	return own, a.addAll(targets)
}

// hasSeveralServers reports whether output has to say which server it is from.
func (a *app) hasSeveralServers() bool { return len(a.workspace.Conns()) > 1 }

// onlyServerIsDown reports the failure of a single server once, so that it is not repeated for every URI.
func (a *app) onlyServerIsDown() bool {
	conns := a.workspace.Conns()
	return len(conns) == 1 && !a.workspace.Reachable(a.ctx, conns[0])
}

// completeServers offers the names in config files, and leaves paths to the shell.
func (a *app) completeServers(
	_ *cobra.Command, _ []string, typed string,
) ([]cobra.Completion, cobra.ShellCompDirective) {
	if workspace.IsPath(typed) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	var names []cobra.Completion
	for _, server := range a.config().Servers {
		if name := serverWord(server); isInert(name) && strings.HasPrefix(name, typed) {
			names = append(names, cobra.CompletionWithDesc(name, server.Client))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// serverWord is the shortest SERVER that stands for a definition.
func serverWord(server config.Server) string {
	if server.Shadowed {
		return server.ID
	}
	return server.Name
}
