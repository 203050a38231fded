package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/pflag"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/snapshot"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/demo"
	"github.com/mcpview/mcpview/embeddedserver/files"
	"github.com/mcpview/mcpview/embeddedserver/local"
	"github.com/mcpview/mcpview/embeddedserver/replay"
)

// embeddedFlags choose what the embedded server serves of a folder.
type embeddedFlags struct {
	all              bool
	include, exclude []string
	maxFile          int64
	// log is the file of --log, once it is open.
	log *os.File
	// opened has the provider of each embedded server of files, by the Embedded of its target.
	opened sync.Map
}

func (f *embeddedFlags) register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.all, "all", false, "also take .git, and ignored, generated or credential files")
	flags.StringArrayVar(&f.include, "include", nil, "take only the files that match `GLOB` (repeatable)")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out the files and folders that match `GLOB` (repeatable)")
	flags.Func("max-file", "refuse to read a file over this `SIZE` (default 128MiB)", func(text string) (err error) {
		f.maxFile, err = parseSize(text)
		return err
	})
}

// open starts the embedded server on one path. Only a live one watches what it lists.
func (f *embeddedFlags) open(path string, live bool) (client.Target, error) {
	if snapshot.IsFile(path) {
		file, err := snapshot.Open(path)
		if err != nil {
			return client.Target{}, err
		}
		return replayTarget(path, file), nil
	}
	options := f.fileOptions(live)
	options.QuickFirstPage, options.ReportCredentials = live, true
	providers, err := localProviders(options, path)
	if err != nil {
		return client.Target{}, err
	}
	target := embeddedTarget(local.Name(path), providers)
	if provider, servesFiles := providers[0].(*files.Provider); servesFiles {
		f.opened.Store(target.Embedded, provider)
	}
	return target, nil
}

// openPiped is open for a command's SERVER that is a pipe, which may carry a snapshot, as git show does. A live
// server cannot wait for the first bytes to tell.
func (f *embeddedFlags) openPiped(ctx context.Context, path string) (client.Target, error) {
	type opening struct {
		target client.Target
		err    error
	}
	opened := make(chan opening, 1)
	go func() { // Nothing interrupts the wait for a pipe.
		defer crash.Guard()
		target, err := f.awaitPipe(path)
		opened <- opening{target, err}
	}()
	select {
	case result := <-opened:
		return result.target, result.err
	case <-ctx.Done():
		return client.Target{}, ctx.Err()
	}
}

func (f *embeddedFlags) awaitPipe(path string) (client.Target, error) {
	pipe, err := local.OpenPipe(path)
	if err != nil {
		return client.Target{}, err
	}
	data := bufio.NewReader(pipe)
	if !snapshot.Peek(data) {
		rest := struct {
			io.Reader
			io.Closer
		}{data, pipe}
		provider := local.ReadPipe(f.fileOptions(false), path, rest)
		return embeddedTarget(local.Name(path), []embeddedserver.Provider{provider}), nil
	}
	defer pipe.Close()
	file, err := snapshot.OpenCopy(local.Name(path), func(out io.Writer) error {
		_, err := data.WriteTo(out)
		return err
	})
	if err != nil {
		return client.Target{}, err
	}
	return replayTarget(path, file), nil
}

// openServer opens a path that was given as a SERVER.
func (a *app) openServer(path string) (client.Target, error) {
	if !a.live && local.IsPipe(path) && (path != workspace.StandardInput || !term.IsTerminal(os.Stdin.Fd())) {
		return a.embedded.openPiped(a.ctx, path)
	}
	return a.embedded.open(path, a.live)
}

// filesOf returns the operator's side of a server that open started, or nil.
func (f *embeddedFlags) filesOf(target client.Target) resource.LocalFiles {
	if provider, found := f.opened.Load(target.Embedded); found {
		return provider.(*files.Provider)
	}
	return nil
}

func replayTarget(path string, file *snapshot.File) client.Target {
	options := serverOptions()
	options.Replay = replay.File{File: file}
	server := embeddedserver.New(options)
	target := targetOf(local.Name(path), server)
	target.Snapshot, target.Answer = file.About(), server.Answer
	return target
}

func demoTarget() (client.Target, error) {
	providers, err := demo.Providers()
	if err != nil {
		return client.Target{}, err
	}
	return embeddedTarget("demo", providers), nil
}

func embeddedTarget(name string, providers []embeddedserver.Provider) client.Target {
	return targetOf(name, embeddedserver.New(serverOptions(), providers...))
}

func targetOf(name string, server *embeddedserver.Server) client.Target {
	release := func() { _ = server.Close() }
	return client.Target{Name: name, Transport: transport.InProcess, Embedded: server.MCP(), Release: release}
}

func (f *embeddedFlags) fileOptions(live bool) files.Options {
	options := files.Options{All: f.all, Include: f.include, Exclude: f.exclude, MaxFile: f.maxFile, Live: live}
	// The output is not listed. Otherwise pack and grep would read it, and each line of watch would cause another.
	for _, output := range []*os.File{os.Stdout, os.Stderr, f.log} {
		if info, err := output.Stat(); err == nil && info.Mode().IsRegular() {
			options.Unlisted = append(options.Unlisted, info)
		}
	}
	return options
}

// localProviders is local.Providers, but refuses to wait for a terminal to be typed into.
func localProviders(options files.Options, paths ...string) ([]embeddedserver.Provider, error) {
	if slices.Contains(paths, workspace.StandardInput) && term.IsTerminal(os.Stdin.Fd()) {
		return nil, errors.New("- is standard input, but nothing is piped in: try some-command | mcpview -")
	}
	return local.Providers(options, paths...)
}

// serverOptions are those of every embedded server.
func serverOptions() embeddedserver.Options {
	return embeddedserver.Options{Version: buildVersion(), Explain: withAdvice}
}
