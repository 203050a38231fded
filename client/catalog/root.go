package catalog

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// Root is where the short names of one server's resources start. With the zero value, a name is the URI.
type Root struct {
	// Prefix is the URI of the served folder, or else the start that all the server's URIs share.
	Prefix string
	// Folder is the absolute path of the served folder. It is empty unless the server is one of local files.
	Folder string
	// Inner is set if one resource is the parent of all the others, as a database is of its tables. It is the start
	// that those others share, and names may be typed from there too.
	Inner string

	// realFolder has the links in Folder resolved, since that is where .. leads from.
	realFolder, home string
	// toHome is the way to the home folder with a last slash, if that lies further down in Folder.
	toHome string
	// isStored is set for a snapshot of local files.
	isStored bool
}

// LocalRoot is the root of an embedded server of files. For any other server it is the zero value, at once.
// In a snapshot of such a server, names start where they did in its folder.
func LocalRoot(ctx context.Context, conn *client.Conn) Root {
	if stored := conn.Target().Snapshot; stored != nil && stored.Files {
		return Root{Prefix: resource.RelativeFilePrefix, isStored: true}
	}
	if conn.Target().Embedded == nil || conn.Ready(ctx) != nil {
		return Root{}
	}
	uris := lenient.Value(conn.Status().Capabilities).Get("experimental", resource.MetaRoots, "uris").Words()
	if len(uris) != 1 || !strings.HasPrefix(uris[0], "file://") {
		return Root{}
	}
	root := Root{Prefix: uris[0] + "/", Folder: PathOf(uris[0] + "/")}
	root.realFolder = root.Folder
	if real, err := filepath.EvalSymlinks(root.Folder); err == nil {
		root.realFolder = real
	}
	root.home, _ = os.UserHomeDir() // Without one, no name starts with ~.
	if way, hasHome := Beneath(root.Folder, root.home); hasHome && way != "." {
		root.toHome = filepath.ToSlash(way) + "/"
	}
	return root
}

// IsLocal reports whether names are paths on this machine.
func (r Root) IsLocal() bool { return r.Folder != "" }

// IsFixed reports whether the root is known without a listing.
func (r Root) IsFixed() bool { return r.IsLocal() || r.isStored }

// Name is the shortest way to write a URI that still leads back to it.
func (r Root) Name(uri string) string {
	rest, isInside := strings.CutPrefix(uri, r.Prefix)
	switch {
	case uri == resource.StandardInputURI:
		return "stdin"
	case !isInside && r.IsLocal() && strings.HasPrefix(uri, "file:///"):
		return r.outsideName(PathOf(uri))
	case !isInside || rest == "" || r.Prefix == "":
		return uri
	}
	name := Readable(rest)
	if len(name) == len(rest) {
		return r.withTilde(name)
	}
	// A server may give an escaped separator another meaning than a plain one.
	changesMeaning := !r.IsFixed() && (strings.ContainsAny(name, "?#%,") ||
		strings.Count(name, "/") != strings.Count(rest, "/"))
	if changesMeaning || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return rest
	}
	return r.withTilde(name)
}

// withTilde keeps the home folder, and so the user's name, out of a name inside the served folder.
func (r Root) withTilde(name string) string {
	if fromHome, inHome := strings.CutPrefix(name, r.toHome); inHome && r.toHome != "" {
		return "~/" + fromHome
	}
	return name
}

// outsideName names a local file outside the served folder, without spelling out the home folder.
func (r Root) outsideName(path string) string {
	if fromRoot, err := filepath.Rel(r.realFolder, path); err == nil {
		shared := r.realFolder
		for rest := fromRoot; strings.HasPrefix(rest, ".."+string(filepath.Separator)); rest = rest[len("../"):] {
			shared = filepath.Dir(shared)
		}
		if _, passesHome := Beneath(shared, r.home); !passesHome && shared != filepath.Dir(shared) {
			return filepath.ToSlash(fromRoot)
		}
	}
	if fromHome, inHome := Beneath(r.home, path); inHome {
		return "~/" + filepath.ToSlash(fromHome)
	}
	return filepath.ToSlash(path)
}

// Beneath returns the way from a folder to a path, if the path is that folder or lies in it.
func Beneath(folder, path string) (string, bool) {
	rel, err := filepath.Rel(folder, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// PathOf is the path in a URI of the embedded server.
func PathOf(uri string) string {
	path := Readable(strings.TrimPrefix(uri, "file://"))
	if runtime.GOOS == "windows" && filepath.VolumeName(path[1:]) != "" {
		path = path[1:]
	}
	return filepath.Clean(filepath.FromSlash(path))
}

// Plain is the form in which URIs and names are compared: decoded, and with composed letters.
func Plain(uri string) string { return Composed(Readable(uri)) }

// Composed spells é as one letter, also where a file system has made it an e and an accent.
func Composed(text string) string { return norm.NFC.String(text) }

// SharedStart works out the Root of a server that is not local, from the URIs that it lists.
type SharedStart struct {
	// prefix is a folder that each URI so far lies in, or is.
	prefix string
	// shortest is the one URI that may be the folder itself.
	shortest string
	started  bool
}

// Add takes one more URI into account.
func (s *SharedStart) Add(uri string) {
	if !s.started {
		s.prefix, s.shortest, s.started = strings.TrimSuffix(uri, "/")+"/", uri, true
	}
	if len(uri) < len(s.shortest) {
		s.shortest = uri
	}
	for !strings.HasPrefix(uri, s.prefix) && s.prefix != uri+"/" {
		s.prefix = folderOf(s.prefix)
	}
}

// Root is the result so far.
func (s *SharedStart) Root() Root {
	if s.started && slices.Contains([]string{s.shortest, s.shortest + "/"}, s.prefix) {
		return Root{Prefix: folderOf(s.shortest), Inner: s.prefix}
	}
	return Root{Prefix: s.prefix}
}
