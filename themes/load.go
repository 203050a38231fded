package themes

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed builtin/*.toml
var builtin embed.FS

const extension = ".toml"

func defaultName(dark bool) string {
	if dark {
		return "dark"
	}
	return "light"
}

// Default returns the theme for a dark or a light terminal.
func Default(dark bool) *Theme {
	theme, err := Load(defaultName(dark), "")
	if err != nil {
		panic(err) // the file is compiled in, and tested
	}
	return theme
}

// Names lists the built-in themes and those in userDir, the two defaults first.
func Names(userDir string) []string {
	entries, _ := builtin.ReadDir("builtin")
	if userDir != "" {
		own, _ := os.ReadDir(userDir) // most users have no such folder
		entries = append(entries, own...)
	}
	defaults := []string{defaultName(true), defaultName(false)}
	var names []string
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), extension)
		if ok && !entry.IsDir() && !slices.Contains(defaults, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return append(defaults, slices.Compact(names)...)
}

// Load reads a theme from a path, from NAME.toml in userDir, or from the built-in ones, in that order.
func Load(nameOrPath, userDir string) (*Theme, error) {
	isPath := strings.HasSuffix(nameOrPath, extension) || filepath.Base(nameOrPath) != nameOrPath
	var chosen *file
	err := fs.ErrNotExist
	switch {
	case isPath:
		chosen, err = readFile(nameOrPath)
	case userDir != "":
		chosen, err = readFile(filepath.Join(userDir, nameOrPath+extension))
	}
	if !isPath && errors.Is(err, fs.ErrNotExist) {
		chosen, err = readBuiltin(nameOrPath, userDir)
	}
	if err != nil {
		return nil, err
	}

	layers := []*file{chosen}
	for base := chosen.base(); base != ""; base = layers[0].base() {
		layer, err := readBuiltin(base, "")
		if err != nil {
			return nil, chosen.errorAt("", "extends", err)
		}
		layers = slices.Insert(layers, 0, layer)
	}
	return build(strings.TrimSuffix(filepath.Base(nameOrPath), extension), layers)
}

func readFile(path string) (*file, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the theme: %w", err)
	}
	return parse(path, data)
}

func readBuiltin(name, userDir string) (*file, error) {
	name = strings.ToLower(name)
	data, err := builtin.ReadFile("builtin/" + name + extension)
	if err != nil {
		return nil, fmt.Errorf("no theme is named %q; choose from %s", name, strings.Join(Names(userDir), ", "))
	}
	read, err := parse(name, data)
	if err == nil {
		read.builtin = true
	}
	return read, err
}
