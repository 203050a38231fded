package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/workspace"
)

func init() { register(newPackCommand) }

func newPackCommand(a *app) *cobra.Command {
	var flags contextFlags
	var selection workspace.Selection
	var output packOutput
	var definitions bool
	cmd := &cobra.Command{
		Use:   "pack [NAME...] [-- COMMAND...]",
		Short: "Print the context that a model would get",
		Long: `Print resources as one context for a model, and count its ` + bundle.Encoding + ` tokens.
With no NAME, --from or --definitions, it packs all that is listed.

` + selectionHelp + `

Documents such as PDF become text, secrets are masked, hidden characters are
spelt out, and binary content is a placeholder. Folders and globs leave out lock
files and minified or generated code. Standard error reports each. Nothing is
written if an item cannot be read, breaks its schema, or takes the context over
the budget. --fit never drops what was named by itself.`,
		Example: `  mcpview pack src/ README.md | some-llm-command
  mcpview pack src/app.py . --budget 50k --fit --prompt 'Fix the login' --copy
  git diff --name-only | mcpview pack --from - --line-numbers
  mcpview pack docs/ --watch -o context.md`,
		ValidArgsFunction: a.completeNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.json && !cmd.Flags().Changed("format") {
				flags.given.Format = bundle.JSON
			}
			if err := output.settle(&flags.given, a.json || cmd.Flags().Changed("format")); err != nil {
				return err
			}
			if flags.given.Blobs && flags.given.Format != bundle.JSON {
				return usageError("--blobs needs --format json; the other formats are text")
			}
			if definitions && output.watch {
				return usageError("--watch follows resources, and not --definitions; choose one")
			}
			settings, err := config.LoadSettings()
			if err != nil && !cmd.Flags().Changed("budget") {
				return err
			}
			options, err := flags.options(settings)
			if err != nil {
				return err
			}
			entries, err := a.readSelections(flags.from)
			if err != nil {
				return err
			}
			if definitions {
				a.declareQuestions()
			}
			a.live = output.watch
			selection.Patterns, err = a.connect(cmd, args)
			if err != nil {
				return err
			}
			onlyNamed := len(flags.from) > 0 || definitions && !cmd.Flags().Changed("where")
			choose := func() ([]bundle.Item, error) {
				items, err := a.chooseItems(cmd.Context(), selection, entries, onlyNamed)
				if refusal := output.checkItIsNoInput(items); refusal != nil {
					return nil, refusal
				}
				return output.withoutItself(items), err
			}
			if output.watch {
				return a.keepPacked(cmd.Context(), choose, options, output)
			}
			a.progress.start("Packing")
			defer a.progress.stop()
			items, err := choose()
			if definitions && err == nil && !a.failed.Load() {
				items, err = a.withDefinitions(cmd.Context(), items)
			}
			if err != nil || a.failed.Load() {
				return err
			}
			return a.pack(cmd.Context(), items, options, output)
		},
	}
	cmd.Flags().BoolVar(&a.json, "json", false, "short for --format json")
	flags.register(cmd)
	output.register(cmd.Flags())
	cmd.Flags().BoolVar(&definitions, "definitions", false,
		"pack the instructions, tools and skill entries that 'mcpview cost' counts")
	addWhereFlag(cmd, &selection)
	return cmd
}

func (a *app) pack(ctx context.Context, items []bundle.Item, options bundle.Options, output packOutput) error {
	documents := make([]*bundle.Document, 0, len(items))
	a.progress.count(0, len(items))
	for document := range bundle.Load(ctx, slices.Values(items), options) {
		documents = append(documents, document)
		a.progress.count(len(documents), len(items))
	}
	a.progress.stop()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	whole := bundle.Assemble(ctx, documents, options)
	for _, line := range describeFindings(documents, whole) {
		a.note(line)
	}
	if over, ok := errors.AsType[*bundle.OverBudgetError](whole.Err); ok {
		a.warn(whole.Err)
		a.note(describeLargest(over, options))
		return nil
	}
	if errors.Is(whole.Err, bundle.ErrEmpty) {
		return errors.New("there is nothing to pack; 'mcpview ls' shows what is there")
	}
	if whole.Err != nil {
		return whole.Err
	}
	if err := a.deliver(whole, output); err != nil {
		return err
	}
	a.note(describePacked(whole, output))
	return nil
}
