package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/capture"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/snapshot"
	"github.com/mcpview/mcpview/client/support/atomicfile"
	"github.com/mcpview/mcpview/client/workspace"
)

func init() { register(newSnapshotCommand) }

type snapshotFlags struct {
	output    string
	noMask    bool
	selection workspace.Selection
	// where has the conditions as they were typed.
	where []string
}

func newSnapshotCommand(a *app) *cobra.Command {
	var flags snapshotFlags
	cmd := &cobra.Command{
		Use:   "snapshot [NAME...] -o FILE [-- COMMAND...]",
		Short: "Store a server in one file, which then opens as a server",
		Long: `Store a server in one file: its identity, instructions, resources with their
contents, templates, tools, prompts and skills. No tool is called.

The file opens as a SERVER in the browser and in every command, offline. An
unchanged server gives the same bytes, so it can be kept in git. Secrets are
masked. What could not be read is recorded, and the exit code is then 1.
Names and --where limit the resources, and nothing else.

` + selectionHelp,
		Example: `  mcpview snapshot -o wiki.jsonl -s https://example.com/mcp
  mcpview snapshot '*.md' -o docs.jsonl -- npx -y some-server
  mcpview wiki.jsonl                       # browse it
  mcpview serve wiki.jsonl                 # replay it to any MCP client`,
		ValidArgsFunction: a.completeNames,
		RunE:              func(cmd *cobra.Command, args []string) error { return a.snapshot(cmd, flags, args) },
	}
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write the snapshot to `FILE`, or - for standard output")
	cmd.Flags().BoolVar(&flags.noMask, "no-mask", false, noMaskUsage)
	cmd.Flags().Func("where", whereUsage, func(text string) error {
		flags.where = append(flags.where, strings.Fields(text)...)
		return flags.selection.Where.Add(text)
	})
	return cmd
}

func (a *app) snapshot(cmd *cobra.Command, flags snapshotFlags, args []string) error {
	_, command := splitAtDash(cmd, args)
	switch {
	case flags.output == "":
		return usageError("say where the snapshot goes: -o FILE, or -o - for standard output")
	case flags.output == "-" && a.onTerminal:
		return usageError("-o - would print the snapshot to the terminal; give -o FILE, or pipe it")
	case len(a.servers)+min(len(command), 1) > 1:
		return usageError("a snapshot is of one server; take one of each")
	}
	if err := checkOutputFolder(flags.output); err != nil {
		return err
	}
	if len(a.servers) == 0 && len(args) == 1 && cmd.ArgsLenAtDash() < 0 {
		// As a name within the current folder, its files would not match when diff is given the same word.
		if info, err := os.Stat(args[0]); err == nil && info.IsDir() {
			a.servers, args = []string{args[0] + "/"}, nil
		}
	}
	a.input = refuseToAnswer
	patterns, err := a.connect(cmd, args)
	if err != nil {
		return err
	}
	ctx, conn := cmd.Context(), a.workspace.Conns()[0]
	if err := conn.Ready(ctx); err != nil {
		return err
	}
	a.progress.start("Storing")
	defer a.progress.stop()
	plan := capture.Plan{
		Conn: conn, Patterns: patterns, Where: flags.where, Mask: !flags.noMask, Progress: a.progress.count,
		Problem: func(err error) { a.progress.aside(func() { a.warn(err) }) },
	}
	if err := a.chooseToStore(ctx, &plan, flags); err != nil {
		return err
	}
	var report capture.Report
	take := func(out io.Writer) (err error) {
		report, err = capture.Take(ctx, out, plan)
		return err
	}
	if flags.output == "-" {
		err = take(a.stdout)
	} else {
		err = writeSnapshot(flags, take)
	}
	a.progress.stop()
	if err == nil {
		a.reportSnapshot(conn, report)
	}
	return err
}

// chooseToStore lists the resources of a plan. A listing that fails is recorded, but a name that is wrong is an error,
// so that a slip does not replace a good snapshot.
func (a *app) chooseToStore(ctx context.Context, plan *capture.Plan, flags snapshotFlags) error {
	selection := flags.selection
	selection.Patterns, selection.AsFiles = plan.Patterns, true
	selection.LeftOut, selection.ReportWithheld = a.noteLeftOut, true
	if isSameFile(plan.Conn.Target().Path, flags.output) && plan.Conn.Target().Snapshot == nil {
		return fmt.Errorf("-o %s: it is the server too, and would be lost; choose another name", flags.output)
	}
	var failures []error
	if len(plan.Patterns) == 0 {
		for page, err := range a.workspace.Resources(ctx, selection) {
			for _, match := range page {
				plan.Resources = append(plan.Resources, *match.Resource)
			}
			failures = append(failures, err)
		}
	} else {
		items, listErr := a.workspace.Items(ctx, selection)
		for _, item := range items {
			if err := checkStorable(item, plan.Conn, flags.output); err != nil {
				return err
			}
			plan.Resources = append(plan.Resources, item.Resource)
		}
		failures = splitJoined(listErr)
	}
	plan.ListErr = errors.Join(failures...)
	isOfName := func(err error) bool {
		return err != nil && !errors.As(err, new(*resource.Error)) && !errors.Is(err, resource.ErrIncomplete)
	}
	if slices.ContainsFunc(failures, isOfName) {
		return plan.ListErr
	}
	if _, err := os.Stat(flags.output); err == nil && plan.Conn.Target().Embedded != nil {
		name := filepath.Base(flags.output)
		plan.Resources = slices.DeleteFunc(plan.Resources, func(entry resource.Resource) bool {
			return resource.FileName(entry.URI) == name && isSameFile(localPath(entry.URI), flags.output)
		})
	}
	return ctx.Err()
}

func checkStorable(item bundle.Item, conn *client.Conn, output string) error {
	switch {
	case item.Conn != conn:
		return usageError("%s is a server of its own; give it with -s", item.Name)
	case item.From > 0:
		return usageError("%s: a snapshot holds whole resources, and not ranges of lines", item.Name)
	case !item.InBulk && isSameFile(localPath(item.Resource.URI), output) && !snapshot.IsFile(output):
		return fmt.Errorf("-o %s: it is named as a resource too, and would be lost; choose another name", output)
	}
	return nil
}

// writeSnapshot keeps the permissions of the file that it replaces, unless the new one has secrets.
func writeSnapshot(flags snapshotFlags, take func(io.Writer) error) error {
	perm := fs.FileMode(0o644)
	if old, err := os.Stat(flags.output); err == nil {
		perm = old.Mode().Perm()
	}
	if flags.noMask {
		perm = 0o600
	}
	err := atomicfile.WriteAll(atomicfile.File{Path: flags.output, Perm: perm, Fill: take})
	if err != nil {
		return fmt.Errorf("%s was not written: %w", flags.output, err)
	}
	return nil
}

func (a *app) reportSnapshot(conn *client.Conn, report capture.Report) {
	if len(report.LeftOut) > 0 {
		a.note("left out as a snapshot: " + firstAndMore(report.LeftOut))
	}
	if len(report.Withheld) > 0 {
		a.note("not stored, since it may hold secrets that cannot be masked: " + firstAndMore(report.Withheld) +
			"; --no-mask stores the bytes")
	}
	counts := []string{content.Count(report.Resources, "resource")}
	add := func(count int, noun string) {
		if count > 0 {
			counts = append(counts, content.Count(count, noun))
		}
	}
	add(report.Templates, "template")
	add(report.Tools, "tool")
	add(report.Prompts, "prompt")
	add(report.Skills, "skill")
	summary := conn.Name() + ": stored " + strings.Join(counts, ", ")
	if report.Secrets > 0 {
		summary += "; masked " + content.Count(report.Secrets, "secret")
	}
	if report.Unread > 0 {
		summary += "; " + content.Number(report.Unread) + " could not be read"
	}
	a.note(summary)
}

func firstAndMore(uris []string) string {
	return strings.TrimPrefix(content.Few(uris, 1), resource.RelativeFilePrefix)
}
