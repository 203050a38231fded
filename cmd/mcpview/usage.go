package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const sharedFlagsTitle = "Flags of every command"

// printUsage is the part of --help after the description. Unlike cobra's, it wraps to the terminal.
func printUsage(cmd *cobra.Command) error {
	width := 100
	if columns, _, err := term.GetSize(os.Stdout.Fd()); err == nil && columns > 0 {
		width = min(columns, width)
	}
	var page strings.Builder
	fmt.Fprintf(&page, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&page, "  %s COMMAND [--help]\n", cmd.CommandPath())
	}
	if cmd.HasExample() {
		fmt.Fprintf(&page, "\nExamples:\n%s\n", cmd.Example)
	}
	var children []helpRow
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			children = append(children, helpRow{child.Name(), child.Short})
		}
	}
	writeSection(&page, "Commands", children, width)
	writeSection(&page, "Flags", describeFlags(cmd.LocalNonPersistentFlags()), width)
	writeSection(&page, sharedFlagsTitle, describeFlags(cmd.Root().PersistentFlags()), width)
	_, err := fmt.Fprint(cmd.OutOrStderr(), page.String())
	return err
}

func writeSection(page *strings.Builder, title string, rows []helpRow, width int) {
	indent := 0
	for _, row := range rows {
		indent = max(indent, len(row.spelling)+4)
	}
	for i, row := range rows {
		if i == 0 {
			fmt.Fprintf(page, "\n%s:\n", title)
		}
		usage := ansi.Wordwrap(row.usage, max(width-indent, 30), "")
		usage = strings.ReplaceAll(usage, "\n", "\n"+strings.Repeat(" ", indent))
		fmt.Fprintf(page, "  %-*s%s\n", indent-2, row.spelling, usage)
	}
}

type helpRow struct{ spelling, usage string }

// describeFlags gives the rows of the flags for help, the man page and the reference.
func describeFlags(set *pflag.FlagSet) []helpRow {
	var flags []helpRow
	set.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		spelling := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			spelling = "-" + flag.Shorthand + ", " + spelling
		}
		switch flag.DefValue {
		case "", "false", "0", "0s", "[]":
		default:
			usage += " (default " + flag.DefValue + ")"
		}
		flags = append(flags, helpRow{spelling, usage})
	})
	return flags
}
