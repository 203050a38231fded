package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
)

func init() { register(newThemesCommand) }

// themeLine is a line of themes --json.
type themeLine struct {
	Name   string `json:"name"`
	Chosen bool   `json:"chosen"`
}

func newThemesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "themes",
		Short: "List the themes",
		Long: `List the built-in themes and your own, and report any that cannot be read.

Press T in the browser to try them and save one, or give it --theme NAME.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			settings, err := config.LoadSettings()
			a.warn(err)
			folder := themeDir()
			for _, name := range themes.Names(folder) {
				if _, err := themes.Load(name, folder); err != nil {
					a.warn(err)
				} else if err := a.printTheme(themeLine{name, name == settings.Theme}); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func themeDir() string {
	dir, err := config.Dir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "themes")
}

func (a *app) printTheme(theme themeLine) error {
	if a.json {
		return a.printJSON(theme)
	}
	line := content.Safe(theme.Name)
	if theme.Chosen && a.onTerminal {
		line += "  (chosen in config.toml)"
	}
	return a.printText(line + "\n")
}
