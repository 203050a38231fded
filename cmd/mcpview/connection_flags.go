package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/resource"
)

// connectionFlags are the shared flags that a definition can give too.
type connectionFlags struct{ config.ConnectionSettings }

func (f *connectionFlags) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&f.CACert, "cacert", "", "also trust the authorities in this PEM `FILE`")
	flags.StringVar(&f.Cert, "cert", "", "use the client certificate in this PEM `FILE`")
	flags.StringVar(&f.Key, "key", "", "take the key of --cert from this other PEM `FILE`")
	flags.StringArrayVar(&f.Roots, "root", nil, "offer servers this `DIR` as a root (repeatable)")
	flags.StringVar(&f.LogLevel, "log-level", "",
		"ask servers to log from this `LEVEL` up: "+strings.Join(resource.LogLevels, ", "))
	levels := cobra.FixedCompletions(resource.LogLevels, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(root.RegisterFlagCompletionFunc("log-level", levels))
	cobra.CheckErr(root.MarkPersistentFlagDirname("root"))
}

// load reads the files that the flags name.
func (f *connectionFlags) load() (config.Connection, error) {
	connection, err := f.Load()
	if err != nil {
		return connection, usageError("%v", err)
	}
	return connection, nil
}
