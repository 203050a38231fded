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
const namesHelp = `A NAME is a path, a folder, a glob or a URI, and - is standard input. Paths start
at the current folder, or at what all the URIs of a server share. NAME:10-40 is
a range of lines. In a glob, * and ? stay within a segment, ** crosses them, and
[a-z] and {a,b} work. One without a slash matches at any depth.`

// selectionHelp adds --where to namesHelp.
const selectionHelp = namesHelp + `

--where takes the conditions and globs of the browser's filter: size>10k,
age<2h, priority>=0.5, mime:json, audience:user and *.md. All must hold, and a
leading ! means not.`

// addWhereFlag makes --where fill in a selection.
func addWhereFlag(cmd *cobra.Command, selection *workspace.Selection) {
	const usage = "take only resources that meet these `CONDITIONS`, such as 'size>10k' (repeatable)"
	cmd.Flags().Func("where", usage, selection.Where.Add)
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
