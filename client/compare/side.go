package compare

import (
	"context"
	"os"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// side is one of the two servers, once it has connected.
type side struct {
	conn *client.Conn
	// root is the URI of the folder, file or database that mcpview's own server serves. Other servers have none.
	root string
	// isFile is set if root is one file.
	isFile bool
}

func newSide(ctx context.Context, conn *client.Conn) (*side, error) {
	if err := conn.Ready(ctx); err != nil {
		return nil, err
	}
	s := &side{conn: conn}
	roots := lenient.Value(conn.Status().Capabilities).Get("experimental", resource.MetaRoots, "uris").Words()
	if len(roots) == 1 {
		s.root = strings.TrimSuffix(roots[0], "/")
	}
	if info, err := os.Stat(conn.Target().Path); err == nil && strings.HasPrefix(s.root, "file://") {
		s.isFile = !info.IsDir()
	}
	return s, nil
}

func (s *side) read(ctx context.Context, uri string) (*resource.Reading, error) {
	return s.conn.Read(ctx, uri)
}

// sides is both servers, and the way from a URI of one to that of the other.
type sides struct {
	old, new *side
	mask     masking
}

// areOurs reports whether both are folders, files or databases, whose resources are matched by relative name.
func (s *sides) areOurs() bool { return s.old.root != "" && s.new.root != "" }

// alignRoots lets a file be compared with a folder, as if it were alone in one.
func (s *sides) alignRoots() {
	if s.old.isFile == s.new.isFile {
		return
	}
	for _, each := range []*side{s.old, s.new} {
		if each.isFile {
			each.root = each.root[:strings.LastIndexByte(each.root, '/')]
		}
	}
}

// respell gives the URI that a resource of one side would have on the other.
func (s *sides) respell(uri string, from, to *side) string {
	if rest, isInside := strings.CutPrefix(uri, from.root); isInside && s.areOurs() {
		return to.root + rest
	}
	return uri
}

// name is what a difference calls a resource, from its URI on the new side.
func (s *sides) name(uri string) string {
	rest, isInside := strings.CutPrefix(uri, s.new.root)
	switch {
	case !isInside || !s.areOurs():
		return s.mask.name(uri)
	case rest == "":
		return resource.FileName(uri)
	}
	return catalog.Readable(strings.TrimPrefix(rest, "/"))
}
