package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/workspace"
)

// namesHelp explains NAME in the help of the commands that take one.
const namesHelp = `A NAME is a path, a folder, a glob, a URI, or - for standard input. NAME:10-40
is a range of lines. Paths start at the current folder, or at what a server's
URIs share. Quote a glob: '*.md' matches at any depth, and 'docs/**' all below.`

// selectionHelp adds --where to namesHelp.
const selectionHelp = namesHelp + `

--where takes the conditions and globs of the browser's filter: size>10k,
age<2h, priority>=0.5, mime:json, audience:user and *.md. All must hold, and a
leading ! means not.`

// The flags that several commands declare have one wording.
const (
	whereUsage  = "take only resources that meet these `CONDITIONS`, such as 'size>10k' (repeatable)"
	noMaskUsage = "do not mask secrets"
	rawUsage    = "take documents as they are stored, and not as their text"
)

// addWhereFlag makes --where fill in a selection.
func addWhereFlag(cmd *cobra.Command, selection *workspace.Selection) {
	cmd.Flags().Func("where", whereUsage, selection.Where.Add)
}

// noteLeftOut says which paths were not taken, without failing the command. pack --watch chooses again and again,
// so the same is said only once.
func (a *app) noteLeftOut(leftOut *workspace.LeftOutError) {
	text := withAdvice(leftOut)
	if _, wasSaid := a.saidLeftOut.LoadOrStore(text, true); !wasSaid {
		a.progress.aside(func() { a.note(text) })
	}
}

// chooseItems is the entries of --from, followed by what the names choose. With neither, it is everything.
func (a *app) chooseItems(
	ctx context.Context, selection workspace.Selection, entries []bundle.Entry, hasFrom bool,
) ([]bundle.Item, error) {
	selection.Saved, selection.OnlyNamed, selection.ReportWithheld = entries, hasFrom, true
	selection.LeftOut = a.noteLeftOut
	if a.listTookStdin && slices.Contains(selection.Patterns, workspace.StandardInput) {
		return nil, usageError("standard input cannot be both the list of --from and an item")
	}
	return a.workspace.Items(ctx, selection)
}

// readSelections reads the files of --from.
func (a *app) readSelections(paths []string) ([]bundle.Entry, error) {
	var entries []bundle.Entry
	for _, path := range paths {
		if path == "-" && (slices.Contains(a.servers, workspace.StandardInput) || term.IsTerminal(os.Stdin.Fd())) {
			const example = "git diff --name-only | mcpview pack --from -"
			return nil, usageError("--from - needs a list of names on standard input, as in: %s", example)
		}
		read, err := readSelection(path)
		if err != nil {
			return nil, fmt.Errorf("--from %s: %w", path, err)
		}
		info, err := os.Stat(path)
		isPiped := path == "-" || err == nil && info.Mode()&fs.ModeNamedPipe != 0
		for _, entry := range read {
			entry.Piped = isPiped
			entries = append(entries, entry)
		}
		a.listTookStdin = a.listTookStdin || path == "-"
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
