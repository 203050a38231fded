package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
)

// pathFinder settles the names that are paths on this machine. It looks at the disk, and lists nothing.
type pathFinder struct {
	*choice
	local []*chooser
	// current is the current folder, and piped the one that the paths of a piped list start from.
	current, piped string
	// isWalk is set if a list has both folders and what is in them, as find prints it.
	isWalk bool
}

func newPathFinder(c *choice) *pathFinder {
	f := &pathFinder{choice: c}
	for _, s := range c.choosers {
		if s.files != nil {
			f.local = append(f.local, s)
		}
	}
	f.current, _ = os.Getwd() // Without one, only absolute paths are found.
	// Beside any other server, a file URI may be that server's.
	if len(f.local) == len(c.choosers) {
		for _, n := range c.names {
			n.usePathOfPipedURI()
		}
	}
	if len(f.local) > 0 {
		f.piped, f.isWalk = f.startOfPiped(), isWalk(c.names)
	}
	return f
}

// usePathOfPipedURI turns a file URI in a piped list into its path, if that exists. ls and grep print URIs, also for
// the files that are served only when their path is named.
func (n *name) usePathOfPipedURI() {
	if !n.isPiped() || !strings.HasPrefix(n.text, "file:///") || n.isOfAbsentServer() {
		return
	}
	for _, as := range n.spellings(nil) {
		uri := strings.TrimSuffix(as.text, "/")
		if path, exists := existing(catalog.PathOf(uri + "/")); exists {
			n.text = path + strings.TrimPrefix(n.text, uri) // The rest is a last slash or a range of lines.
			return
		}
	}
}

// attempt is one server, and the folder from which it is asked for a path.
type attempt struct {
	*chooser
	start string
	reach resource.Reach
}

// rounds lists where to look for a spelling. The first round in which some server has it is the last.
func (f *pathFinder) rounds(n *name, as spelling) [][]attempt {
	start := f.current
	if n.isPiped() {
		start = f.piped
	}
	deliberate := n.isAlone || strings.HasSuffix(filepath.ToSlash(as.text), "/")
	var fromCurrent, fromRoot, outside []attempt
	for _, s := range f.local {
		if !n.asks(s) || !as.isFor(s.conn) {
			continue
		}
		fromCurrent = append(fromCurrent, attempt{s, start, resource.Reach{Deliberate: deliberate}})
		fromRoot = append(fromRoot, attempt{s, s.root.Folder, resource.Reach{Deliberate: deliberate}})
		// A list in a file may have come with a checkout, which must not choose the user's other files.
		if n.entry == nil || n.isPiped() {
			outside = append(outside, attempt{s, start, resource.Reach{Deliberate: deliberate, Outside: true}})
		} else {
			fromCurrent[len(fromCurrent)-1].reach, fromRoot[len(fromRoot)-1].reach = resource.Reach{}, resource.Reach{}
		}
	}
	switch {
	case as.server != nil || n.entry != nil && !n.isPiped(): // These are short names, as Root.Name gives them.
		return [][]attempt{fromRoot, fromCurrent, outside}
	case start != f.current:
		return [][]attempt{fromCurrent, outside}
	}
	return [][]attempt{fromCurrent, fromRoot, outside}
}

// find tries a name as a path, and then as a glob.
func (f *pathFinder) find(ctx context.Context, n *name) {
	if n.isAnswered || f.openPipe(ctx, n) {
		return
	}
	spellings := n.spellings(f.conns)
	for _, try := range []func(context.Context, *name, spelling, attempt) bool{f.tryPath, f.tryGlob} {
		for _, as := range spellings {
			for _, round := range f.rounds(n, as) {
				isSettled := false
				for _, at := range round {
					isSettled = !n.isAnswered && try(ctx, n, as, at) || isSettled
				}
				if isSettled {
					return
				}
			}
		}
	}
}

// tryPath takes a file or a folder, and reports whether the server has it, if only to refuse it.
func (f *pathFinder) tryPath(ctx context.Context, n *name, as spelling, at attempt) bool {
	path, exists := existing(absolute(at.start, as.text))
	if !exists {
		return f.tryDatabasePart(ctx, n, as, at)
	}
	entry, err := at.files.Admit(path, at.reach)
	switch {
	case errors.Is(err, resource.ErrIgnoredFolder) && f.isWalk && n.entry != nil:
		n.isAnswered = true
	case err != nil:
		n.refusal = err
		return !errors.Is(err, resource.ErrOutside)
	case !entry.IsDirectory():
		isFile := f.selection.AsFiles && !strings.HasSuffix(as.text, "/")
		if isFile || !f.openDatabase(ctx, n, path, at.root.Name(entry.URI), ".") {
			at.takeSingle(n, as, &entry)
			at.localURIs = append(at.localURIs, entry.URI)
		}
	case as.from > 0:
		f.fail(n, &BadWordError{fmt.Sprintf("%s: a folder has no lines", n.typed)})
	case f.isWalk && n.entry != nil: // The list has those of its files that are wanted.
		n.isAnswered = true
	default:
		at.addFolder(n, catalog.Plain(entry.URI))
		at.found[n], at.localURIs = true, append(at.localURIs, entry.URI)
	}
	return true
}

// tryGlob takes the leading folders that exist as they are, so that app/[id]/*.tsx works, and the rest as a glob.
func (f *pathFinder) tryGlob(_ context.Context, n *name, as spelling, at attempt) bool {
	folder, glob := at.start, filepath.ToSlash(as.text)
	// git prints the names of deleted files, and those must not match others.
	if !catalog.HasGlobSyntax(glob) || as.from > 0 || n.isPiped() && !strings.Contains(glob, "*") {
		return false
	}
	text := glob
	for cut := 0; ; {
		length := strings.IndexByte(text[cut:], '/')
		if length < 0 {
			break
		}
		cut += length + 1
		deeper, exists := existing(absolute(at.start, text[:cut]))
		if !exists {
			break
		}
		folder, glob = deeper, "./"+text[cut:]
	}
	if first, _, _ := strings.Cut(trimDot(glob), "/"); !catalog.HasGlobSyntax(first) {
		return false
	}
	at.reach.Deliberate = n.entry == nil || n.isPiped()
	entry, err := at.files.Admit(folder, at.reach)
	if err != nil || !entry.IsDirectory() {
		if folder != at.start {
			n.refusal = err
		}
		return false
	}
	at.addGlob(n, glob, []string{catalog.Plain(entry.URI)})
	at.localURIs = append(at.localURIs, entry.URI)
	return true
}

// absolute is the path that the system would take text for in a folder, with ~ as the shell takes it.
func absolute(folder, text string) string {
	first, rest, _ := strings.Cut(filepath.ToSlash(text), "/")
	if home, err := os.UserHomeDir(); first == "~" && err == nil {
		return filepath.Join(home, rest)
	}
	// On Windows, \src and C:src are not absolute, but do not start at the folder either.
	if filepath.VolumeName(text) != "" || first == "" && text != "" {
		path, _ := filepath.Abs(filepath.FromSlash(text)) // What a failure leaves does not exist.
		return path
	}
	if strings.HasPrefix(filepath.Clean(text), "..") { // It leads from where a linked folder really is.
		if real, err := filepath.EvalSymlinks(folder); err == nil {
			folder = real
		}
	}
	return filepath.Join(folder, text)
}

// existing returns a path as the disk spells it, with composed or decomposed letters.
func existing(path string) (string, bool) {
	if _, err := os.Lstat(path); err == nil || errors.Is(err, os.ErrPermission) {
		return path, true
	}
	if path == filepath.Dir(path) || !strings.ContainsFunc(path, func(r rune) bool { return r > '~' }) {
		return path, false
	}
	folder, exists := existing(filepath.Dir(path))
	if !exists {
		return path, false
	}
	wanted := catalog.Composed(filepath.Base(path))
	entries, _ := os.ReadDir(folder) // What cannot be read is not found.
	for _, entry := range entries {
		if catalog.Composed(entry.Name()) == wanted {
			return filepath.Join(folder, entry.Name()), true
		}
	}
	return path, false
}

// isWalk reports whether some line of a list lies in a folder that is a line too.
func isWalk(names []*name) bool {
	listed := map[string]bool{}
	for _, n := range names {
		if n.entry != nil && !strings.HasSuffix(n.text, "/") || n.isPiped() {
			listed[filepath.Clean(n.text)] = true
		}
	}
	for path := range listed {
		if folder := filepath.Dir(path); folder != path && listed[folder] {
			return true
		}
	}
	return false
}

// startOfPiped is the current folder, unless more of a list's paths exist from the top of its repository. That is
// where those of git diff --name-only start. If as many exist from both, the user is told which were not taken.
func (f *pathFinder) startOfPiped() string {
	names, current := f.names, f.current
	if !slices.ContainsFunc(names, (*name).isPiped) {
		return current
	}
	top := current
	for ; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, exists := existing(filepath.Join(top, ".git")); exists {
			break
		}
	}
	if top == current || top == filepath.Dir(top) {
		return current
	}
	fromTop, fromCurrent := pipedPathsIn(names, top), pipedPathsIn(names, current)
	// Only find and its like print ./ in front, and an absolute path is the same from anywhere.
	mayBeFromGit := func(path string) bool { return !strings.HasPrefix(path, "./") && filepath.IsLocal(path) }
	switch {
	case len(fromTop) > len(fromCurrent):
		return top
	case len(fromTop) == len(fromCurrent):
		way, _ := filepath.Rel(current, top) // Both are absolute.
		for _, path := range fromTop {
			if mayBeFromGit(path) {
				f.leaveOut(errFromTop, filepath.ToSlash(filepath.Join(way, path)))
			}
		}
	}
	return current
}

// pipedPathsIn has the paths of a piped list that exist if they start at a folder.
func pipedPathsIn(names []*name, folder string) (paths []string) {
	exists := func(as spelling) bool {
		_, exists := existing(absolute(folder, as.text))
		return exists
	}
	for _, n := range names {
		spellings := n.spellings(nil)
		if at := slices.IndexFunc(spellings, exists); n.isPiped() && at >= 0 {
			paths = append(paths, spellings[at].text)
		}
	}
	return paths
}
