package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/cmd/internal/tuning"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui"
	"github.com/mcpview/mcpview/tui/keys"
)

func init() { register(newDemoCommand) }

func newDemoCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "demo [SERVER...] [-- COMMAND...]",
		Short:             "Browse built-in live sample data",
		ValidArgsFunction: a.completeServers,
	}
	(&browser{app: a, demo: true}).runAs(cmd)
	return cmd
}

// browser is the root command, and demo.
type browser struct {
	*app
	demo, manual bool
	theme        string
	context      contextFlags
}

func (b *browser) runAs(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&b.manual, "manual", false, "read a resource only on enter")
	cmd.Flags().StringVar(&b.theme, "theme", "", "use this `THEME`: a name from 'mcpview themes', or a file")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("theme", func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return themes.Names(themeDir()), cobra.ShellCompDirectiveDefault
	}))
	b.context.register(cmd)
	cmd.RunE = b.run
}

func (b *browser) run(cmd *cobra.Command, args []string) error {
	tuning.ForBrowsing()
	options, err := b.preferences()
	if err != nil {
		return err
	}
	specs, command := splitAtDash(cmd, args)
	b.servers, b.live = append(b.servers, specs...), true
	targets, err := b.startingTargets(cmd, command)
	if err != nil {
		return err
	}
	if options.In, options.Out, err = openTerminal(); err != nil {
		return err
	}
	entries, err := b.readSelections(b.context.from)
	if err != nil {
		return err
	}

	if len(b.servers) > 0 && b.servers[0] == standardInput {
		options.Start = "mcp://stream/stdin"
	}
	options.Questions = make(tui.Questions)
	options.Messages, options.Editor = tui.NewMessages(), &b.editor
	options.Interrupted = func() { b.ending.Store(true) }
	b.input, b.terminal = options.Questions.Ask, options.Messages
	b.warnFromBackground = func(err error) {
		options.Messages.Fail(err)
		b.warnAtExit(err)
	}
	if !b.onTerminal {
		b.endWhenClosed(options.Out, syscall.SIGHUP)
	}
	shared, err := b.clientOptions()
	if err != nil {
		return err
	}
	options.Log, options.Config, options.Picking = shared.Log, b.config, !b.onTerminal
	options.Resolve, options.ResolveDefined = b.typedTarget, b.definedTarget
	options.Connect = func(target client.Target) *client.Conn { return b.open(target, shared) }
	for _, target := range targets {
		options.Conns = append(options.Conns, options.Connect(target))
	}
	if conns := options.Conns; len(entries) > 0 {
		options.Marked = func(ctx context.Context) ([]bundle.Item, error) { return b.resolve(ctx, conns, entries) }
	}

	picked, err := tui.Run(cmd.Context(), options)
	if err != nil {
		return err
	}
	return b.printText(picked)
}

func (b *browser) startingTargets(cmd *cobra.Command, command []string) ([]client.Target, error) {
	if cmd.ArgsLenAtDash() >= 0 && len(command) == 0 {
		return nil, usageError("-- must be followed by the command of a stdio server")
	}
	if len(b.servers)+len(command) == 0 && !b.demo {
		b.servers = []string{"."}
	}
	targets, err := b.targets(b.servers, command)
	if err != nil || !b.demo {
		return targets, err
	}
	demo, err := demoTarget()
	targets = append([]client.Target{demo}, targets...)
	makeNamesUnique(targets)
	return targets, err
}

// preferences joins config.toml and the flags.
func (b *browser) preferences() (options tui.Options, err error) {
	settings, err := config.LoadSettings()
	if err != nil {
		return options, err
	}
	options = tui.Options{Manual: b.manual, ThemeDir: themeDir(), Keys: keys.Defaults()}
	for _, action := range slices.Sorted(maps.Keys(settings.Keys)) {
		if err := options.Keys.Rebind(keys.Action(action), settings.Keys[action]); err != nil {
			return options, fmt.Errorf("%s:%d: %w", settings.Path, settings.KeyLines[action], err)
		}
	}
	if name := cmp.Or(b.theme, settings.Theme); name != "" {
		if options.Theme, err = themes.Load(name, options.ThemeDir); err != nil {
			return options, err
		}
	}
	options.Context, err = b.context.options(settings)
	return options, err
}

// openTerminal finds the terminal even when standard input or output is a pipe.
func openTerminal() (in, out *os.File, err error) {
	isTerminal := func(file *os.File) bool { return term.IsTerminal(file.Fd()) }
	if isTerminal(os.Stdin) && isTerminal(os.Stdout) {
		return os.Stdin, os.Stdout, nil
	}
	if slices.ContainsFunc([]*os.File{os.Stdin, os.Stdout, os.Stderr}, isTerminal) {
		if in, out, err = tea.OpenTTY(); err == nil {
			return in, out, nil
		}
	}
	return nil, nil, errors.New("the browser needs a terminal; in a script, use 'mcpview ls' or 'mcpview cat'")
}

// typedTarget reads what was typed on the servers screen: a SERVER, or else a command line.
func (b *browser) typedTarget(typed string) (client.Target, error) {
	if typed == "-" {
		return client.Target{}, errors.New("standard input can be opened only from the command line")
	}
	specs, command := []string{typed}, []string(nil)
	if _, missing := os.Stat(typed); missing != nil && !config.IsURL(typed) {
		if _, isName := b.config().Find(typed); !isName {
			words, err := config.Split(typed)
			if err != nil {
				return client.Target{}, err
			}
			specs, command = nil, words
		}
	}
	targets, err := b.targets(specs, command)
	if err != nil || len(targets) == 0 {
		return client.Target{}, cmp.Or(err, errors.New("give a URL, a folder or a command"))
	}
	return targets[0], nil
}

func (b *browser) definedTarget(server config.Server) (client.Target, error) {
	target, err := server.Target()
	return b.applyFlags(target, server.OAuth), err
}
