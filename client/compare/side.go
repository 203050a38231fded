package compare

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/capture"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// storedFiles is the root of the URIs in a snapshot of files.
const storedFiles = "mcp://file"

// side is one of the two servers, once it has connected.
type side struct {
	conn     *client.Conn
	snapshot *resource.Snapshot
	// form is set if either side is a snapshot. It makes this side look as its own snapshot would.
	form *capture.Form
	// root is the URI of the folder, file or database that mcpview's own server serves. Other servers have none.
	root string
	// file is the URI of the one file that is served, if that is all. root is then its folder.
	file string
}

func newSide(ctx context.Context, conn *client.Conn) (*side, error) {
	if err := conn.Ready(ctx); err != nil {
		return nil, err
	}
	s := &side{conn: conn, snapshot: conn.Target().Snapshot}
	roots := lenient.Value(conn.Status().Capabilities).Get("experimental", resource.MetaRoots, "uris").Words()
	switch {
	case s.snapshot != nil && s.snapshot.Local:
		s.root = storedRoot(ctx, conn)
	case s.snapshot == nil && len(roots) == 1:
		s.root = strings.TrimSuffix(roots[0], "/")
		if info, err := os.Stat(conn.Target().Path); err == nil && !info.IsDir() && strings.HasPrefix(s.root, "file:") {
			s.file = firstURI(ctx, conn)
		}
	}
	return s, nil
}

// storedRoot tells the snapshot of a database from that of files by its first URI.
func storedRoot(ctx context.Context, conn *client.Conn) string {
	if rest, isDatabase := strings.CutPrefix(firstURI(ctx, conn), resource.DatabasePrefix); isDatabase {
		name, _, _ := strings.Cut(rest, "/")
		return resource.DatabasePrefix + name
	}
	return storedFiles
}

// firstURI is "" if the listing fails. The listing that is compared then says why.
func firstURI(ctx context.Context, conn *client.Conn) string {
	for page := range conn.Resources(ctx) {
		if len(page) > 0 {
			return page[0].URI
		}
	}
	return ""
}

func (s *side) isMasked() bool  { return s.snapshot != nil && s.snapshot.Masked }
func (s *side) isLimited() bool { return s.snapshot != nil && s.snapshot.IsLimited() }

// stored gives a reading the form that a snapshot on either side has.
func (s *side) stored(ctx context.Context, reading *resource.Reading) *resource.Reading {
	if s.form == nil {
		return reading
	}
	return s.form.Reading(ctx, reading)
}

// sides is both servers, and the way from a URI of one to that of the other.
type sides struct {
	old, new *side
	mask     masking
}

func (c *Comparison) connect(ctx context.Context) (*sides, error) {
	old, oldErr := newSide(ctx, c.oldConn)
	new, newErr := newSide(ctx, c.newConn)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	isMasked := old.isMasked() || new.isMasked()
	if old.snapshot != nil || new.snapshot != nil {
		old.form, new.form = capture.FormOf(ctx, old.conn, isMasked), capture.FormOf(ctx, new.conn, isMasked)
	}
	if old.file != "" && new.file != "" { // Two files are compared whatever their names are.
		old.root, new.root = old.file, new.file
	}
	mask := masking{off: c.options.ShowSecrets, isDone: isMasked, conns: []*client.Conn{c.oldConn, c.newConn}}
	return &sides{old, new, mask}, nil
}

// areOurs reports whether both are folders, files or databases, whose resources are matched by relative name.
func (s *sides) areOurs() bool { return s.old.root != "" && s.new.root != "" }

// key is the same for a resource on both sides. It is its URI, or else the rest of that after the root.
func (s *sides) key(of *side, uri string) string {
	if !s.areOurs() {
		return uri
	}
	for _, root := range []string{of.root, storedFiles} {
		if rest, isInside := strings.CutPrefix(uri, root); isInside && isRelative(rest) {
			return rest
		}
	}
	return uri
}

func isRelative(key string) bool { return key == "" || key[0] == '/' }

// uriOn gives the URI that a key would have on one side.
func (s *sides) uriOn(of *side, key string) string {
	if s.areOurs() && isRelative(key) {
		return of.root + key
	}
	return key
}

// name is what a difference calls a resource.
func (s *sides) name(key string) string {
	switch {
	case !s.areOurs() || !isRelative(key):
		return s.mask.name(key)
	case key == "":
		return resource.FileName(s.new.root)
	}
	return s.mask.name(catalog.Readable(key[1:]))
}
