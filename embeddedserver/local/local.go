// Package local chooses the provider for each path on this machine: files for a folder or a file, sqlite for a
// database, and stream for a pipe or standard input. A new kind of path is a new case in Providers.
//
// It only makes the providers. The caller gives them to an embeddedserver.Server, which closes them.
package local

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/files"
	"github.com/mcpview/mcpview/embeddedserver/sqlite"
	"github.com/mcpview/mcpview/embeddedserver/stream"
)

// standardInput is the path that stands for it.
const standardInput = "-"

// Providers sorts paths by kind, and returns one provider for each kind that occurs. The path - is standard input.
// Live and MaxFile of the options apply to every kind.
func Providers(options files.Options, paths ...string) ([]embeddedserver.Provider, error) {
	var plain, databases, pipes []string
	for _, path := range paths {
		_, err := os.Stat(path)
		switch {
		case IsPipe(path):
			pipes = append(pipes, path)
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("%s: there is no such file or folder", path)
		case sqlite.IsDatabase(path):
			databases = append(databases, path)
		default:
			plain = append(plain, path)
		}
	}
	var providers []embeddedserver.Provider
	if plain != nil {
		provider, err := files.New(options, plain...)
		if err != nil {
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
		providers = append(providers, readPipes(options, pipes, OpenPipe))
	}
	return providers, nil
}

// IsDatabase reports whether Providers would serve a file as tables.
func IsDatabase(path string) bool { return sqlite.IsDatabase(path) }

// Name is what to call a server of one path: the name of the folder or file, or "stdin".
func Name(path string) string {
	if path == standardInput {
		return "stdin"
	}
	if absolute, err := filepath.Abs(path); err == nil { // Otherwise the current folder would be called ".".
		return filepath.Base(absolute)
	}
	return filepath.Base(path)
}

// IsPipe reports whether Providers would serve a path as a stream.
func IsPipe(path string) bool {
	info, err := os.Stat(path)
	return path == standardInput || err == nil && info.Mode()&fs.ModeNamedPipe != 0
}

// OpenPipe opens a path for which IsPipe. It may wait for a writer.
func OpenPipe(path string) (io.ReadCloser, error) {
	if path == standardInput {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(path)
}

// ReadPipe is the provider of a pipe that is open already.
func ReadPipe(options files.Options, path string, pipe io.ReadCloser) embeddedserver.Provider {
	return readPipes(options, []string{path}, func(string) (io.ReadCloser, error) { return pipe, nil })
}

// readPipes starts to read the pipes. A live server keeps the end of each. Any other gives all of it, or an error.
func readPipes(options files.Options, paths []string, open func(path string) (io.ReadCloser, error)) *stream.Provider {
	capacity := stream.DefaultCapacity
	if !options.Live || options.MaxFile > 0 {
		capacity = int(cmp.Or(options.MaxFile, files.DefaultMaxFile))
	}
	streams := make([]*stream.Stream, len(paths))
	for i, path := range paths {
		description := "The pipe " + path
		if path == standardInput {
			description = "Standard input"
		}
		streams[i] = stream.NewStream(Name(path), description, capacity)
		go streams[i].Fill(func() (io.ReadCloser, error) { return open(path) })
	}
	provider := stream.New(streams...)
	provider.Whole = !options.Live
	return provider
}
