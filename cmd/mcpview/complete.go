package main

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/content"
)

// completionTime bounds the wait for a server while the user's shell does.
const completionTime = 3 * time.Second

// completeNames offers the resources of the servers of -s, a folder at a time. Paths in the current folder are left
// to the shell.
func (a *app) completeNames(
	cmd *cobra.Command, args []string, typed string,
) ([]cobra.Completion, cobra.ShellCompDirective) {
	isRegex := cmd.Name() == "grep" && len(args) == 0
	if isRegex {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if len(a.servers) == 0 && !strings.Contains(typed, ":") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	a.input, a.terminal = nil, nil // No question may interrupt the typing.
	words := a.servers
	if len(words) == 0 {
		words = []string{"."}
	}
	targets, err := a.resolveServers(words, nil)
	if err != nil || a.addAll(targets) != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	ctx, cancel := context.WithTimeout(a.ctx, completionTime)
	defer cancel()
	names := slices.DeleteFunc(a.workspace.Complete(ctx, typed), func(name string) bool { return !isInert(name) })
	if slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, "/") }) {
		return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// isInert reports whether a name is safe to offer. A checkout or a server chooses it, and some shells expand what
// they are offered.
func isInert(name string) bool {
	return name == content.Safe(name) && !strings.ContainsAny(name, "$`\\\"';&|<>(){}*?!\t")
}
