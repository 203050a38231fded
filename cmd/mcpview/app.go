package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/wirelog"
	"github.com/mcpview/mcpview/tui/desktop"
)

// app is what all commands share: the flags, the output and the connections.
type app struct {
	sharedFlags
	root           *cobra.Command
	stdout, stderr *os.File
	// onTerminal is set when stdout is a terminal.
	onTerminal bool
	// live is set, before connecting, by commands that follow changes.
	live bool
	// input answers a server's requests for input. It is set before connecting.
	input func(context.Context, resource.InputRequest) (resource.InputResponse, error)
	// terminal answers what a server's command asks on its terminal. It is set before connecting.
	terminal resource.Terminal
	// warnFromBackground is warn, unless the browser has the screen. It is set before connecting.
	warnFromBackground func(error)
	progress           progressBar
	// asking is held while a question has the terminal.
	asking sync.Mutex
	// printed collects help and the version, since cobra does not check its writes.
	printed strings.Builder

	// ctx is the command's context. Its cause is an interruption.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// ending is set when the next ctrl+c is to call killServers, which ends killed.
	ending      atomic.Bool
	killed      context.Context
	killServers context.CancelFunc
	editor      desktop.Editor
	closing     sync.Once

	// started is set once the command line has been accepted.
	started bool
	failed  atomic.Bool
	// unreachable holds the connections whose failure has been reported.
	unreachable sync.Map

	mu      sync.Mutex
	log     *wirelog.Log
	logSink io.Closer
	conns   []*client.Conn
	// lateWarning is what went wrong while the browser had the screen.
	lateWarning error
	// stopWatching ends the watches of endWhenClosed.
	stopWatching []func()
	// headerOrigins are the origins that -H was meant for.
	headerOrigins map[string]bool
}

func newApp() *app {
	a := &app{stdout: os.Stdout, stderr: os.Stderr, onTerminal: term.IsTerminal(os.Stdout.Fd())}
	a.input, a.terminal, a.warnFromBackground = a.ask, inlineTerminal{a}, a.warn
	a.ctx, a.cancel = context.WithCancelCause(context.Background())
	a.killed, a.killServers = context.WithCancel(context.Background())
	return a
}

// config reads the config files as they are now.
func (a *app) config() *config.Config {
	return config.Load(config.Options{Files: a.configFiles})
}

// clientOptions are those of every connection. They all share one log.
func (a *app) clientOptions() (client.Options, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.log == nil {
		var sink io.Writer
		if a.logFile != "" {
			file, err := a.openLog()
			if err != nil {
				return client.Options{}, err
			}
			sink, a.logSink = file, file
		}
		a.log = wirelog.New(sink)
	}
	return client.Options{Timeout: a.timeout, MaxMessage: a.maxMessage, Log: a.log, Version: buildVersion(), Input: a.input}, nil
}

// connect starts to connect to the servers of -s and --, or else to the current
// folder, and returns the other arguments. A server that cannot be found among
// several is reported and left out.
func (a *app) connect(cmd *cobra.Command, args []string) (conns []*client.Conn, rest []string, err error) {
	rest, command := splitAtDash(cmd, args)
	if cmd.ArgsLenAtDash() >= 0 && len(command) == 0 {
		return nil, nil, usageError("-- must be followed by the command of a stdio server")
	}
	specs := a.servers
	if len(specs)+len(command) == 0 {
		specs = []string{"."}
		if len(a.configFiles) > 0 {
			a.note("--config only defines names, so this is the current folder; choose a server with -s NAME")
		}
	}
	options, err := a.clientOptions()
	if err != nil {
		return nil, nil, err
	}
	targets, err := a.targets(specs, command)
	if len(targets) == 0 {
		return nil, nil, err
	}
	a.warn(err)
	for _, target := range targets {
		conns = append(conns, a.open(target, options))
	}
	return conns, rest, nil
}

// open is client.Connect for a connection that is closed at exit and on a signal.
func (a *app) open(target client.Target, options client.Options) *client.Conn {
	a.mu.Lock()
	defer a.mu.Unlock()
	target.Kill = a.killed.Done()
	if len(target.Command) > 0 && hasTerminal() {
		target.Terminal = a.terminal
	}
	conn := client.Connect(target, options)
	a.conns = append(a.conns, conn)
	return conn
}

// reachable waits for a connection, and reports its failure the first time.
func (a *app) reachable(ctx context.Context, conn *client.Conn) bool {
	if _, known := a.unreachable.Load(conn); known {
		return false
	}
	err := conn.Ready(ctx)
	if err != nil {
		if _, known := a.unreachable.LoadOrStore(conn, true); !known {
			a.warn(err)
		}
	}
	return err == nil
}

// read reads a URI from the first server that has it.
func (a *app) read(ctx context.Context, conns []*client.Conn, uri string) (*client.Conn, *resource.Reading, error) {
	var failures []error
	for _, conn := range conns {
		if len(conns) > 1 && !a.reachable(ctx, conn) {
			continue
		}
		reading, err := conn.Read(ctx, uri)
		if err == nil {
			return conn, reading, nil
		}
		if _, notPath := os.Stat(uri); notPath == nil && filepath.IsLocal(uri) && conn.Target().Embedded != nil {
			err = fmt.Errorf("%w\n%s is a path, not a URI: try mcp://file/%s, or see 'mcpview ls'", err, uri, filepath.ToSlash(filepath.Clean(uri)))
		}
		failures = append(failures, err)
	}
	if len(failures) == 0 {
		return nil, nil, fmt.Errorf("%s: no server could be reached", uri)
	}
	return nil, nil, errors.Join(failures...)
}
