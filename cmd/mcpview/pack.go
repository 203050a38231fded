package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/workspace"
)

func init() { register(newPackCommand) }

// contextFlags say how a context is built. The browser takes them too.
type contextFlags struct {
	cmd    *cobra.Command
	given  bundle.Options
	schema string
	from   []string
}

func (f *contextFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	formats := bundle.FormatNames()
	flags.Var(&f.given.Format, "format", "write the context in this `FORMAT`: "+strings.Join(formats, ", "))
	flags.Func("budget", "allow at most `N` tokens, such as 8000 or 128k", func(text string) (err error) {
		f.given.Budget, err = bundle.ParseBudget(text)
		return err
	})
	flags.BoolVar(&f.given.Fit, "fit", false, "drop whole items, lowest priority first, to meet the budget")
	flags.BoolVar(&f.given.NoMask, "no-mask", false, "keep secrets in the context")
	flags.BoolVar(&f.given.Blobs, "blobs", false, "include binary content, in the json format")
	flags.StringVar(&f.schema, "schema", "", "validate JSON content against the JSON Schema in `FILE`")
	flags.StringArrayVar(&f.from, "from", nil,
		"take the resources listed in `FILE`, or - for standard input (repeatable)")
	completeFormat := cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", completeFormat))
}

// options reads --schema. The budget is the configured one unless --budget is given.
func (f *contextFlags) options(settings config.Settings) (bundle.Options, error) {
	options := f.given
	if !f.cmd.Flags().Changed("budget") {
		options.Budget = settings.Budget
	}
	if options.Fit && options.Budget == 0 {
		return options, usageError("--fit needs a --budget to fit")
	}
	if f.schema == "" {
		return options, nil
	}
	data, err := os.ReadFile(f.schema)
	if err != nil {
		return options, fmt.Errorf("--schema: %w", err)
	}
	text, _ := content.Decode(resource.Part{Data: string(data), Blob: true})
	options.Schema, err = schema.Compile([]byte(text))
	if err != nil {
		return options, fmt.Errorf("--schema %s: %w", f.schema, err)
	}
	return options, nil
}

func newPackCommand(a *app) *cobra.Command {
	var flags contextFlags
	var selection workspace.Selection
	cmd := &cobra.Command{
		Use:   "pack [PATTERN...] [-- COMMAND...]",
		Short: "Print the context that a model would get",
		Long: `Print resources as one context for a model, and say what it costs in ` + bundle.Encoding + ` tokens.
With no PATTERN and no --from, it packs all that is listed.

` + selectionHelp + `

Secrets are masked, hidden characters are spelt out, and binary content is a
placeholder; standard error reports each. Nothing is printed if an item cannot
be read, breaks its schema, or takes the context over the budget.
--json is short for --format json.`,
		Example: `  mcpview pack 'file://**/*.md' --budget 20k | some-llm-command
  mcpview pack --format markdown --budget 8000 --fit -s https://example.com/mcp
  mcpview ls | grep -v _test | mcpview pack --from -`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.json && !cmd.Flags().Changed("format") {
				flags.given.Format = bundle.JSON
			}
			if flags.given.Blobs && flags.given.Format != bundle.JSON {
				return usageError("--blobs needs --format json; the other formats are text")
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
			selection.Patterns, err = a.connect(cmd, args)
			if err != nil {
				return err
			}
			a.progress.start("Packing")
			defer a.progress.stop()
			items, err := a.itemsToPack(cmd.Context(), selection, entries, len(flags.from) > 0)
			if err != nil || a.failed.Load() {
				return err
			}
			return a.pack(cmd.Context(), items, options)
		},
	}
	flags.register(cmd)
	addWhereFlag(cmd, &selection)
	return cmd
}

// itemsToPack is the entries of --from, followed by what the patterns choose. With neither, it is everything.
func (a *app) itemsToPack(
	ctx context.Context, selection workspace.Selection, entries []bundle.Entry, hasFrom bool,
) ([]bundle.Item, error) {
	items, err := a.workspace.SavedItems(ctx, entries)
	items = slices.DeleteFunc(items, func(item bundle.Item) bool { return !selection.Where.Holds(&item.Resource) })
	if len(selection.Patterns) > 0 || !hasFrom {
		matched, matchErr := a.workspace.Items(ctx, selection)
		items, err = append(items, matched...), errors.Join(err, matchErr)
		a.progress.aside(func() { a.noteWithheld(a.workspace.Conns(), selection.Patterns) })
	}
	return workspace.Distinct(items), err
}

func (a *app) pack(ctx context.Context, items []bundle.Item, options bundle.Options) error {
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
	a.reportFindings(documents, whole)
	if over, ok := errors.AsType[*bundle.OverBudgetError](whole.Err); ok {
		a.warn(whole.Err)
		a.reportLargest(over, options)
		return nil
	}
	if errors.Is(whole.Err, bundle.ErrEmpty) {
		return errors.New("there is nothing to pack; 'mcpview ls' shows what is there")
	}
	if whole.Err != nil {
		return whole.Err
	}
	if err := a.printContext(whole); err != nil {
		return err
	}
	count, cost := content.Count(len(whole.Documents), "item"), content.Count(whole.Tokens, "token")
	a.note(fmt.Sprintf("packed %s: %s (%s)", count, cost, bundle.Encoding))
	return nil
}

func (a *app) printContext(whole *bundle.Bundle) error {
	if a.onTerminal {
		return a.printText(whole.String())
	}
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	_, _ = whole.WriteTo(out) // Flush returns the first error.
	return out.Flush()
}

// reportFindings says all that was masked, changed, left out or dropped.
func (a *app) reportFindings(documents []*bundle.Document, whole *bundle.Bundle) {
	several := slices.ContainsFunc(documents, func(d *bundle.Document) bool { return d.Conn != documents[0].Conn })
	dropped := map[*bundle.Document]bool{}
	for _, document := range whole.Dropped {
		dropped[document] = true
	}
	masked := false
	for _, document := range documents {
		where := func(line int) string {
			if several {
				return content.Safe(document.Server() + ": " + document.At(line))
			}
			return content.Safe(document.At(line))
		}
		if dropped[document] {
			a.note(fmt.Sprintf("%s: dropped to fit the budget (%s)", where(0), content.Count(document.Tokens, "token")))
			continue
		}
		for _, finding := range document.Findings {
			a.note(where(finding.Line) + ": " + content.Safe(finding.String()))
			masked = masked || finding.Kind == bundle.Secret && !finding.Kept
		}
	}
	if masked {
		a.note("--no-mask keeps what was masked")
	}
}

func (a *app) reportLargest(over *bundle.OverBudgetError, options bundle.Options) {
	var text strings.Builder
	text.WriteString("the largest items are:\n")
	for _, document := range over.Largest {
		width := len(content.Number(over.Largest[0].Tokens))
		fmt.Fprintf(&text, "%*s  %s\n", width, content.Number(document.Tokens), content.Safe(document.Label()))
	}
	if options.Fit {
		text.WriteString("No item fits by itself: raise --budget.")
	} else {
		text.WriteString("Choose fewer, raise --budget, or add --fit to drop items.")
	}
	a.note(text.String())
}
