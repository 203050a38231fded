// Package workspace is the set of servers that one run of mcpview works with. The commands and the browser both use
// it, so each rule about servers and resources is written once, here.
//
//   - resolve.go turns a word into a server, and typed.go a line that was typed in the browser.
//   - workspace.go names, adds and removes servers.
//   - choice.go turns names into resources. names.go has the ways to read a word, paths.go tries them on the disk,
//     settle.go and patterns.go try them on a listing, and misses.go explains what is left.
//   - list.go, items.go, named.go, search.go and watch.go list, pack, read, search and watch what names choose.
//   - offers.go finds the tool or prompt to call.
//
// A Workspace is safe for concurrent use. It prints nothing, and it does not know the embedded server: the caller
// says how a path is opened. Its errors say what happened. Which flag or key would help is for the front end to add.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/client/wirelog"
)

// Options say how servers are found and connected to.
type Options struct {
	// OpenPath starts a server on a folder, a file or StandardInput. It is required.
	OpenPath func(path string) (client.Target, error)
	// OpenServer, if set, takes the place of OpenPath for a path that is given as a server, and not as a name.
	OpenServer func(path string) (client.Target, error)
	// Files gives the operator's side of a target that OpenPath made, or nil if it serves no files. Without it, paths
	// are found only in listings.
	Files func(client.Target) resource.LocalFiles
	// IsDatabase reports whether OpenPath would serve a file as tables.
	IsDatabase func(path string) bool
	// ForCommand says that one Selection at a time is all that the servers are used for. Then a name may open a server
	// of its own, and a folder lists only what the names can reach.
	ForCommand bool
	// ConfigFiles are read for server names, besides the usual files.
	ConfigFiles []string
	Overrides   Overrides

	// Client is given to every connection.
	Client client.Options
	// Terminal and Kill are given to every command. See client.Target.
	Terminal resource.Terminal
	Kill     <-chan struct{}
	// Unreachable, if not nil, is told once of each server that is passed over because it cannot be connected to.
	Unreachable func(error)
}

// Overrides take the place of what a server's definition says. Zero values change nothing.
type Overrides struct {
	// Header and Transport are for URLs, and Env is for commands.
	Header     http.Header
	Transport  transport.Kind
	Env        []string
	Protocol   string
	Connection config.Connection
}

// Workspace is a set of connections, each with a name of its own.
type Workspace struct {
	options Options
	// unreachable has the connections that Options.Unreachable has been told of.
	unreachable sync.Map
	// openedByName has a *client.Conn for each path that a name opened as a server.
	openedByName sync.Map

	mu    sync.Mutex
	conns []*client.Conn
	// aside has the connections of AddAside.
	aside []*client.Conn
	// exiting has the removed connections that have yet to close.
	exiting []*exitingServer
	closed  bool
	// headerOrigins are the origins that Overrides.Header was meant for.
	headerOrigins map[string]bool
}

type exitingServer struct {
	conn   *client.Conn
	exited chan struct{}
	// awaited is set while an Add waits to start the same command again.
	awaited bool
}

// ErrAlreadyWaiting is what Add returns when an earlier Add is waiting to start the same command.
var ErrAlreadyWaiting = errors.New("it will start once its last copy has exited")

// New returns a workspace with no servers.
func New(options Options) *Workspace { return &Workspace{options: options} }

// Config reads the config files as they are now.
func (w *Workspace) Config() *config.Config {
	return config.Load(config.Options{Files: w.options.ConfigFiles})
}

// Log is the wire log that all connections share.
func (w *Workspace) Log() *wirelog.Log { return w.options.Client.Log }

// Conns returns the connections in the order in which they were added.
func (w *Workspace) Conns() []*client.Conn {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.conns)
}

// Add starts to connect to a target. If its name is taken, it gets a number: docs, docs-2.
//
// Add returns at once, unless an old copy of the same command is still exiting. Then it waits, because the new copy
// would load what the old one has yet to save, and later save over it.
func (w *Workspace) Add(ctx context.Context, target client.Target) (*client.Conn, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.awaitOldCopies(ctx, target); err != nil {
		return nil, err
	}
	if w.closed {
		return nil, resource.ErrClosed
	}
	target.Name = w.unusedName(target.Name)
	conn := w.connect(target)
	w.conns = append(w.conns, conn)
	return conn, nil
}

// AddAside starts to connect to a server that is only there to be compared with. It is closed with the others, but
// is not among Conns, and no name is looked for in it.
func (w *Workspace) AddAside(target client.Target) (*client.Conn, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return nil, resource.ErrClosed
	}
	conn := w.connect(target)
	w.aside = append(w.aside, conn)
	return conn, nil
}

func (w *Workspace) connect(target client.Target) *client.Conn {
	target.Kill = w.options.Kill
	if len(target.Command) > 0 {
		target.Terminal = w.options.Terminal
	}
	return client.Connect(target, w.options.Client)
}

// OldCopy returns the removed server that Add would wait for, or nil.
func (w *Workspace) OldCopy(target client.Target) *client.Conn {
	w.mu.Lock()
	defer w.mu.Unlock()
	if old := w.oldCopy(target); old != nil {
		return old.conn
	}
	return nil
}

func (w *Workspace) oldCopy(target client.Target) *exitingServer {
	for _, old := range w.exiting {
		if len(target.Command) > 0 && slices.Equal(old.conn.Target().Command, target.Command) {
			return old
		}
	}
	return nil
}

// awaitOldCopies is called with the lock held, and releases it while it waits.
func (w *Workspace) awaitOldCopies(ctx context.Context, target client.Target) error {
	for old := w.oldCopy(target); old != nil; old = w.oldCopy(target) {
		if old.awaited {
			return fmt.Errorf("%s: %w", old.conn.Name(), ErrAlreadyWaiting)
		}
		old.awaited = true
		w.mu.Unlock()
		select {
		case <-old.exited:
		case <-ctx.Done():
		}
		w.mu.Lock()
		old.awaited = false
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

func (w *Workspace) unusedName(wanted string) string {
	name := wanted
	for n := 2; named(w.conns, name) != nil; n++ {
		name = fmt.Sprint(wanted, "-", n)
	}
	return name
}

// named returns the connection that has this name, or nil.
func named(conns []*client.Conn, name string) *client.Conn {
	for _, conn := range conns {
		if conn.Name() == name {
			return conn
		}
	}
	return nil
}

// Remove takes a server out of the set, and closes it in the background. Its name is free at once.
func (w *Workspace) Remove(conn *client.Conn) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if at := slices.Index(w.conns, conn); at >= 0 {
		w.conns = slices.Delete(w.conns, at, at+1)
		w.startClosing(conn)
	}
}

// startClosing is called with the lock held.
func (w *Workspace) startClosing(conn *client.Conn) {
	server := &exitingServer{conn: conn, exited: make(chan struct{})}
	w.exiting = append(w.exiting, server)
	go func() {
		_ = conn.Close() // It never fails.
		w.mu.Lock()
		defer w.mu.Unlock()
		w.exiting = slices.DeleteFunc(w.exiting, func(other *exitingServer) bool { return other == server })
		close(server.exited)
	}()
}

// Exiting returns the removed servers whose commands are still running.
func (w *Workspace) Exiting() []*client.Conn {
	w.mu.Lock()
	defer w.mu.Unlock()
	var conns []*client.Conn
	for _, server := range w.exiting {
		if len(server.conn.Target().Command) > 0 {
			conns = append(conns, server.conn)
		}
	}
	return conns
}

// Close closes all servers side by side, and waits for them and for those that were removed. No server can be added
// afterwards.
func (w *Workspace) Close() {
	w.mu.Lock()
	if !w.closed {
		// They stay in the set, so that work in progress fails with resource.ErrClosed and does not come out empty.
		for _, conn := range slices.Concat(w.conns, w.aside) {
			w.startClosing(conn)
		}
	}
	w.closed = true
	exiting := slices.Clone(w.exiting)
	w.mu.Unlock()
	for _, server := range exiting {
		<-server.exited
	}
}

// Reachable waits for a server to connect. If it fails to, Options.Unreachable is told, the first time.
func (w *Workspace) Reachable(ctx context.Context, conn *client.Conn) bool {
	if _, known := w.unreachable.Load(conn); known {
		return false
	}
	err := conn.Ready(ctx)
	if err == nil {
		return true
	}
	if _, known := w.unreachable.LoadOrStore(conn, true); !known && w.options.Unreachable != nil {
		w.options.Unreachable(err)
	}
	return false
}

// Names lists the names of servers for a message.
func Names(conns []*client.Conn) string {
	names := make([]string, len(conns))
	for i, conn := range conns {
		names[i] = conn.Name()
	}
	return strings.Join(names, ", ")
}

// Over is a workspace for choosing among the listed resources of a connection that belongs to someone else.
// It looks at no path and opens no server, and it must not be closed.
func Over(conn *client.Conn) *Workspace { return &Workspace{conns: []*client.Conn{conn}} }
