package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
)

// contextFlags say how a context is built. The browser takes them too.
type contextFlags struct {
	cmd           *cobra.Command
	given         bundle.Options
	schema        string
	from          []string
	raw, readable bool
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
	flags.BoolVar(&f.given.Fit, "fit", false, "meet the budget: drop what matters least, and cut logs to their end")
	flags.Func("split", "cut the context into parts of at most `N` tokens", func(text string) (err error) {
		f.given.Split, err = bundle.ParseBudget(text)
		return err
	})
	flags.BoolVar(&f.given.Map, "map", false, "start the context with a tree of what it includes")
	flags.BoolVar(&f.given.LineNumbers, "line-numbers", false, "number the lines of each item")
	flags.StringVar(&f.given.Prompt, "prompt", "", "end the context with this `TEXT` as the task")
	flags.BoolVar(&f.raw, "raw", false, rawUsage+"; tables stay JSON")
	flags.BoolVar(&f.readable, "readable", false, "turn HTML into readable text too")
	flags.BoolVar(&f.given.NoMask, "no-mask", false, noMaskUsage)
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
	switch {
	case f.raw && f.readable:
		return options, usageError("--raw and --readable ask for opposite things; choose one")
	case f.raw:
		options.Form = bundle.Raw
	case f.readable:
		options.Form = bundle.Readable
	}
	options.Generated, _ = f.cmd.Flags().GetBool("all") // Every command has it.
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
