package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/pflag"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/demo"
	"github.com/mcpview/mcpview/embeddedserver/files"
	"github.com/mcpview/mcpview/embeddedserver/sqlite"
	"github.com/mcpview/mcpview/embeddedserver/stream"
)

// standardInput is the path that means it.
const standardInput = "-"

// embeddedFlags choose what the embedded server serves of a folder.
type embeddedFlags struct {
	all              bool
	include, exclude []string
	maxFile          int64
	// log is the file of --log, once it is open.
	log *os.File
}

func (f *embeddedFlags) register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.all, "all", false, "leave nothing out: not .git, ignored or credential files, nor any resource from a check")
	flags.StringArrayVar(&f.include, "include", nil, "serve only the files that match `GLOB` (repeatable)")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out the files and folders that match `GLOB` (repeatable)")
	flags.Func("max-file", "refuse to read a local file above `SIZE` (default 128MiB)", func(text string) (err error) {
		f.maxFile, err = parseSize(text)
		return err
	})
}

// open starts the embedded server on one path. Only a live one watches what it lists.
func (f *embeddedFlags) open(path string, live bool) (client.Target, error) {
	options := f.fileOptions(live)
	options.QuickFirstPage, options.ReportCredentials = live, true
	providers, err := providersOf(options, path)
	if err != nil {
		return client.Target{}, err
	}
	if path == standardInput {
		return embeddedTarget("stdin", providers), nil
	}
	absolute, err := filepath.Abs(path)
	return embeddedTarget(filepath.Base(absolute), providers), err
}

func demoTarget() (client.Target, error) {
	providers, err := demo.Providers()
	if err != nil {
		return client.Target{}, err
	}
	return embeddedTarget("demo", providers), nil
}

func embeddedTarget(name string, providers []embeddedserver.Provider) client.Target {
	server := embeddedserver.New(embeddedserver.Options{Version: buildVersion()}, providers...)
	return client.Target{Name: name, Transport: transport.InProcess, Embedded: server.MCP(), Release: func() { _ = server.Close() }}
}

func (f *embeddedFlags) fileOptions(live bool) files.Options {
	options := files.Options{All: f.all, Include: f.include, Exclude: f.exclude, MaxFile: f.maxFile, Live: live}
	// Otherwise pack and grep would read their own output, and each change that watch wrote down would cause another.
	for _, output := range []*os.File{os.Stdout, os.Stderr, f.log} {
		if info, err := output.Stat(); err == nil && info.Mode().IsRegular() {
			options.Unlisted = append(options.Unlisted, info)
		}
	}
	return options
}

// providersOf sorts paths by kind, and returns a provider for each kind that occurs.
func providersOf(options files.Options, paths ...string) (providers []embeddedserver.Provider, err error) {
	var plain, databases, pipes []string
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case path == standardInput && term.IsTerminal(os.Stdin.Fd()):
			return nil, errors.New("- is standard input, but nothing is piped in: try some-command | mcpview -")
		case path == standardInput, err == nil && info.Mode()&fs.ModeNamedPipe != 0:
			pipes = append(pipes, path)
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("%s: there is no such file or folder", path)
		case sqlite.IsDatabase(path):
			databases = append(databases, path)
		default:
			plain = append(plain, path)
		}
	}
	if plain != nil {
		provider, err := files.New(options, plain...)
		if errors.Is(err, files.ErrBadGlob) {
			return nil, usageError("%w", err)
		} else if err != nil {
			return nil, err
		}
		providers = append(providers, provider)
	}
	if databases != nil {
		provider, err := sqlite.New(options.Live, databases...)
		if err != nil {
			return nil, err
		}
		providers = append(providers, provider)
	}
	if pipes != nil {
		providers = append(providers, streamsOf(options, pipes))
	}
	return providers, nil
}

// streamsOf starts to read the pipes. A command that reads once gets all of a pipe, or an error.
func streamsOf(options files.Options, pipes []string) *stream.Provider {
	capacity := stream.DefaultCapacity
	if !options.Live || options.MaxFile > 0 {
		capacity = int(cmp.Or(options.MaxFile, files.DefaultMaxFile))
	}
	streams := make([]*stream.Stream, len(pipes))
	for i, path := range pipes {
		name, description, open := filepath.Base(path), "The pipe "+path, func() (io.ReadCloser, error) { return os.Open(path) }
		if path == standardInput {
			name, description, open = "stdin", "Standard input", func() (io.ReadCloser, error) { return io.NopCloser(os.Stdin), nil }
		}
		streams[i] = stream.NewStream(name, description, capacity)
		go streams[i].Fill(open)
	}
	provider := stream.New(streams...)
	provider.Whole = !options.Live
	return provider
}
