package workspace

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
)

// This file has the names that need a server of their own: standard input, a pipe and a database.

// openPipe takes - for standard input, and /dev/fd/63 for the pipe of a shell's <(command).
func (f *pathFinder) openPipe(ctx context.Context, n *name) bool {
	if !f.mayOpen(n) {
		return false
	}
	if n.text == StandardInput {
		f.open(ctx, n, StandardInput, "stdin", resource.StandardInputURI)
		return true
	}
	// Any other pipe may have been named by *, and would never end.
	if !strings.HasPrefix(n.text, "/dev/") && !strings.HasPrefix(n.text, "/proc/self/") {
		return false
	}
	if info, err := os.Stat(n.text); err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return false
	}
	f.open(ctx, n, n.text, n.text, ".")
	return true
}

// openDatabase lets a name stand for what text chooses in a database, if the file is one.
func (f *pathFinder) openDatabase(ctx context.Context, n *name, path, shortPath, text string) bool {
	if !f.mayOpen(n) || !f.isDatabase(path) {
		return false
	}
	f.open(ctx, n, path, shortPath, text)
	return true
}

// tryDatabasePart takes shop.db/users, and shop.db:shop/users as a context of several servers spells it.
func (f *pathFinder) tryDatabasePart(ctx context.Context, n *name, as spelling, at attempt) bool {
	for i, letter := range as.text {
		if i == 0 || letter != '/' && letter != ':' || n.entry != nil || n.only != nil {
			continue
		}
		path := absolute(at.start, as.text[:i])
		if entry, err := at.files.Admit(path, at.reach); err == nil && !entry.IsDirectory() {
			if !f.mayOpen(n) && f.isDatabase(path) {
				f.fail(n, &DatabaseError{typed: as.text[:i], Path: path, Part: as.text[i+1:]})
				return true
			}
			return f.openDatabase(ctx, n, path, at.root.Name(entry.URI), as.text[i+1:])
		}
	}
	return false
}

// DatabaseError means that a name is of something in a database, and could not open that as a server by itself.
type DatabaseError struct {
	typed string
	// Path is for AddDatabase, and Part is the name on that server.
	Path, Part string
}

func (e *DatabaseError) Error() string {
	return e.typed + " is a database: add it as a server to see its tables"
}

// AddDatabase returns the server of a database, which it adds unless there is one.
func (w *Workspace) AddDatabase(ctx context.Context, path string) (*client.Conn, error) {
	wanted, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	for _, conn := range w.Conns() {
		if served, err := os.Stat(conn.Target().Path); err == nil && os.SameFile(served, wanted) {
			return conn, nil
		}
	}
	target, err := w.openPath(path, w.options.OpenPath)
	if err != nil {
		return nil, err
	}
	return w.Add(ctx, target)
}

func (f *pathFinder) isDatabase(path string) bool {
	return f.workspace.options.IsDatabase != nil && f.workspace.options.IsDatabase(path)
}

func (f *pathFinder) mayOpen(n *name) bool {
	return f.workspace.options.ForCommand && n.entry == nil && n.only == nil
}

// open turns a name into text on the server of a path.
func (f *pathFinder) open(ctx context.Context, n *name, path, shortPath, text string) {
	conn, err := f.workspace.openByName(ctx, path)
	if err != nil {
		f.fail(n, err)
		return
	}
	if !slices.Contains(f.conns, conn) {
		f.addServer(conn).openedAs = shortPath
	}
	n.only, n.text = conn, text
}

// openByName adds the server of a path once, since a pipe can be read only once.
func (w *Workspace) openByName(ctx context.Context, path string) (*client.Conn, error) {
	if conn, isOpen := w.openedByName.Load(path); isOpen {
		return conn.(*client.Conn), nil
	}
	if conn := named(w.Conns(), "stdin"); path == StandardInput && conn != nil && conn.Target().Embedded != nil {
		return conn, nil
	}
	target, err := w.openPath(path, w.options.OpenPath)
	if err != nil {
		return nil, err
	}
	conn, err := w.Add(ctx, target)
	if err == nil {
		w.openedByName.Store(path, conn)
	}
	return conn, err
}

func (w *Workspace) isOpenedByName(conn *client.Conn) bool {
	for _, opened := range w.openedByName.Range {
		if opened == conn {
			return true
		}
	}
	return false
}

// nameOf is a resource's short name. That of a pipe or a table starts with the path that opened it, as in
// shop.db/users, so that it can be typed again.
func (s *chooser) nameOf(uri string) string {
	if s.openedAs == "" {
		return s.root.Name(uri)
	}
	inDatabase, isDatabase := strings.CutPrefix(uri, resource.DatabasePrefix)
	_, table, isTable := strings.Cut(inDatabase, "/")
	if !isDatabase || !isTable {
		return s.openedAs
	}
	database := catalog.Root{Prefix: strings.TrimSuffix(uri, table)}
	return s.openedAs + "/" + database.Name(uri)
}
