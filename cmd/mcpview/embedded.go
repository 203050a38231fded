package main

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/files"
)

// embeddedFlags choose what the embedded server serves of a folder.
type embeddedFlags struct {
	all              bool
	include, exclude []string
	maxFile          string
}

func (f *embeddedFlags) register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.all, "all", false, "also serve .git, ignored files and credential files")
	flags.StringArrayVar(&f.include, "include", nil, "serve only files that match this `glob` (repeatable)")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out files and folders that match this `glob` (repeatable)")
	flags.StringVar(&f.maxFile, "max-file", "128MiB", "refuse to read a local file above this `size`")
}

// open starts the embedded server on one path. Only a live one watches what it lists.
func (f *embeddedFlags) open(path string, live bool) (client.Target, error) {
	options := files.Options{All: f.all, Include: f.include, Exclude: f.exclude, Live: live}
	if f.maxFile != "" {
		size, err := humanize.ParseBytes(f.maxFile)
		if err != nil || size == 0 || size >= math.MaxInt64 {
			return client.Target{}, fmt.Errorf("--max-file %q is not a size: try 500MB", f.maxFile)
		}
		options.MaxFile = int64(size)
	}
	provider, err := files.New(options, path)
	if err != nil {
		return client.Target{}, err
	}
	absolute, _ := filepath.Abs(path)
	return embeddedTarget(filepath.Base(absolute), provider), nil
}

func demoTarget() (client.Target, error) {
	return client.Target{}, errors.New("the demo has no data yet")
}

func embeddedTarget(name string, providers ...embeddedserver.Provider) client.Target {
	server := embeddedserver.New(embeddedserver.Options{}, providers...)
	return client.Target{Name: name, Transport: client.InProcess, Embedded: server.MCP(), Release: func() { _ = server.Close() }}
}
