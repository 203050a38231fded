package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/cmd/internal/tuning"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui"
	"github.com/mcpview/mcpview/tui/dialogs"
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
	restartOn    []string
	against      string
}

func (b *browser) runAs(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&b.manual, "manual", false, "read a resource only on enter")
	cmd.Flags().StringVar(&b.theme, "theme", "", "use this `THEME`: a name from 'mcpview themes', or a file")
	completeTheme := func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return themes.Names(themeDir()), cobra.ShellCompDirectiveDefault
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("theme", completeTheme))
	cmd.Flags().StringArrayVar(&b.restartOn, "restart-on", nil,
		"restart the server at each save under `PATH` (repeatable)")
	cmd.Flags().StringVar(&b.against, "against", "", "mark what differs from this snapshot or older `SERVER`")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("against", b.completeServers))
	b.context.register(cmd)
	cmd.RunE = b.run
}

func (b *browser) run(cmd *cobra.Command, args []string) error {
	tuning.ForBrowsing()
	options, err := b.preferences()
	if err != nil {
		return err
	}
	words, command, err := serverArguments(cmd, args)
	if err != nil {
		return err
	}
	b.servers, b.live = append(b.servers, words...), true
	b.sendMessagesTo(options.Inbox)
	targets, err := b.startingTargets(command)
	if err != nil {
		return err
	}
	old, err := b.resolveAgainst(targets)
	if err != nil {
		return err
	}
	watcher, err := b.watchSaves(cmd.Context(), targets)
	if err != nil {
		return err
	}
	options.In, options.Out, err = openTerminal()
	if err != nil {
		return err
	}
	options.Marked, err = b.readSelections(b.context.from)
	if err != nil {
		return err
	}

	if len(b.servers) > 0 && b.servers[0] == workspace.StandardInput {
		options.Start = resource.StandardInputURI
	}
	options.Workspace, options.Editor, options.Picking = b.workspace, &b.editor, !b.onTerminal
	options.RepeatedFlags = b.repeated()
	b.workspace.Log().KeepMessages()
	options.Interrupted = func() { b.ending.Store(true) }
	options.Warn = func(err error) { b.note(err.Error()) }
	if !b.onTerminal {
		b.endWhenClosed(options.Out, syscall.SIGHUP)
	}
	if err := b.addAll(targets); err != nil {
		return err
	}
	options.OnSave = b.restartedOnSave(watcher)
	options.Against, err = b.connectAgainst(old)
	if err != nil {
		return err
	}
	picked, err := tui.Run(cmd.Context(), options)
	if err != nil {
		return err
	}
	return b.printText(picked)
}

// sendMessagesTo has questions and warnings shown inside the browser. It must come before the workspace is opened.
func (b *browser) sendMessagesTo(inbox *dialogs.Inbox) {
	b.input, b.terminal = inbox.AskInput, inbox
	b.warnFromBackground = func(err error) {
		inbox.Fail(err)
		b.warnAtExit(err)
	}
}

// startingTargets opens the workspace, and finds the servers to start with.
func (b *browser) startingTargets(command []string) ([]client.Target, error) {
	if len(b.servers)+len(command) == 0 && !b.demo {
		b.servers = []string{"."}
	}
	targets, err := b.resolveServers(b.servers, command)
	if err != nil || !b.demo {
		return targets, err
	}
	demo, err := demoTarget()
	return append([]client.Target{demo}, targets...), err
}

// preferences joins config.toml and the flags.
func (b *browser) preferences() (options tui.Options, err error) {
	settings, err := config.LoadSettings()
	if err != nil {
		return options, err
	}
	options = tui.Options{Manual: b.manual, ThemeDir: themeDir(), Keys: keys.Defaults(), Inbox: dialogs.NewInbox()}
	options.Version = buildVersion()
	if dir, err := config.Dir(); err == nil {
		options.MarksDir = filepath.Join(dir, "marks")
	}
	for _, action := range slices.Sorted(maps.Keys(settings.Keys)) {
		if err := options.Keys.Rebind(keys.Action(action), settings.Keys[action]); err != nil {
			return options, fmt.Errorf("%s:%d: %w", settings.Path, settings.KeyLines[action], err)
		}
	}
	if name := cmp.Or(b.theme, settings.Theme); name != "" {
		options.Theme, err = themes.Load(name, options.ThemeDir)
		if err != nil {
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
		if in, out, err := tea.OpenTTY(); err == nil {
			return in, out, nil
		}
	}
	return nil, nil, errors.New("the browser needs a terminal; in a script, use 'mcpview ls' or 'mcpview cat'")
}
