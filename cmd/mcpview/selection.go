package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/workspace"
)

// selectionHelp explains PATTERN and --where in the help of the commands that take them.
const selectionHelp = `A PATTERN is a listed URI, or else a glob over URIs: * and ? stay within a
segment, ** crosses them, and [a-z] and {a,b} work. Quote it for the shell.

--where takes the conditions and globs of the browser's filter: size>10k,
age<2h, priority>=0.5, mime:json, audience:user and *.md. All must hold, and a
leading ! means not.`

// addWhereFlag makes --where fill in a selection.
func addWhereFlag(cmd *cobra.Command, selection *workspace.Selection) {
	const usage = "take only resources that meet these `CONDITIONS`, such as 'size>10k' (repeatable)"
	cmd.Flags().Func("where", usage, selection.Where.Add)
}

// noteWithheld names the credential files that the patterns would have chosen, and reports whether there are any.
func (a *app) noteWithheld(conns []*client.Conn, patterns []string) bool {
	withheld := workspace.DescribeWithheld(conns, patterns...)
	if withheld != "" {
		a.note(withheld + "; --all includes them")
	}
	return withheld != ""
}

// readSelections reads the files of --from.
func (a *app) readSelections(paths []string) ([]bundle.Entry, error) {
	var entries []bundle.Entry
	for _, path := range paths {
		if path == "-" && (slices.Contains(a.servers, workspace.StandardInput) || term.IsTerminal(os.Stdin.Fd())) {
			const example = "mcpview ls | mcpview pack --from -"
			return nil, usageError("--from - needs a list of URIs on standard input, as in: %s", example)
		}
		read, err := readSelection(path)
		if err != nil {
			return nil, fmt.Errorf("--from %s: %w", path, err)
		}
		entries = append(entries, read...)
	}
	return entries, nil
}

func readSelection(path string) ([]bundle.Entry, error) {
	if path == "-" {
		return bundle.ReadSelection(os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err) // The caller names the path.
	}
	defer file.Close()
	return bundle.ReadSelection(file)
}
