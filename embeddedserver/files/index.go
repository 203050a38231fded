package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/support/natural"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/embeddedserver"
)

// unwatchedMaxAge is how long the pages of one listing share a folder that is not watched.
const unwatchedMaxAge = 30 * time.Second

// root is one served folder with its index: a tree in memory that grows as folders
// are first visited. A folder is watched before it is read and events keep it current
// from then on, so listing it again touches no disk.
type root struct {
	*policy
	uri                string
	notifier           embeddedserver.Notifier
	quickStart         bool
	unlisted           []fs.FileInfo
	reportsCredentials bool
	// somePolled is set once some folder could not be watched.
	somePolled atomic.Bool
	// openFolders are shared by a burst of quick reads.
	openFolders openFolders

	mu     sync.Mutex
	live   bool
	closed bool
	top    *node
	// focus limits listings to some rels. Nil is no limit.
	focus         *focus
	topInfo       fs.FileInfo
	topPath       string            // where the root really was when top was read
	rereadBefore  time.Time         // unwatched folders read before this are read again
	links         map[string]string // links, and the rels that they lead to
	watches       watches
	folderRemoved bool // a folder left the index since the watches were last checked
	pollWake      signal.Signal
	// subscriptions are in the order that they were made. Those that have ended stay until the next check.
	subscriptions []*subscription
	// repositoryTops are the rels of the folders beneath the root that have a .git.
	repositoryTops map[string]bool
	// lastChecked and unchecked say how far the checks have come in the subscriptions and in the index.
	lastChecked int
	unchecked   []folderPosition
}

type (
	nodeKind  uint8
	nodeState uint8
)

const (
	folderKind nodeKind = iota
	fileKind
	linkKind
)

const (
	uninspected nodeState = iota // only its name is known
	withheld
	credential // withheld, and reported as such
	unreadable // the system will not say what it is
	served
)

type node struct {
	name string
	stamp
	folder *folder // once read
	kind   nodeKind
	state  nodeState
}

// stamp is a file's size, and its time of modification in Unix nanoseconds.
type stamp struct{ size, modified int64 }

type folder struct {
	children  []*node // in the order of compareNodes
	rules     *rules
	read      time.Time
	err       error
	watch     watchState
	cost      int    // of its watch
	watchPath string // the root may have moved since it was watched
	checked   stamp  // of the folder itself, when a check last compared its names
}

func newRoot(policy *policy, options Options) *root {
	return &root{
		policy: policy, uri: strings.TrimSuffix(fileURI(policy.path), "/"),
		live: options.Live, quickStart: options.QuickFirstPage, reportsCredentials: options.ReportCredentials,
		unlisted: options.Unlisted, top: &node{state: served}, links: map[string]string{},
		watches: newWatches(options.watchLimit), repositoryTops: map[string]bool{}, pollWake: signal.New(),
	}
}

// newNode returns nil for pipes, sockets and devices.
func newNode(name string, mode fs.FileMode) *node {
	switch {
	case mode.IsDir():
		return &node{name: name, kind: folderKind}
	case mode.IsRegular():
		return &node{name: name, kind: fileKind}
	case mode&fs.ModeSymlink != 0:
		return &node{name: name, kind: linkKind}
	}
	return nil
}

func compareNodes(a, b *node) int {
	if (a.kind == folderKind) != (b.kind == folderKind) {
		return int(a.kind) - int(b.kind)
	}
	return natural.Compare(a.name, b.name)
}

func (f *folder) search(name string, kind nodeKind) (index int, found bool) {
	return slices.BinarySearchFunc(f.children, &node{name: name, kind: kind}, compareNodes)
}

// find returns -1 and nil if there is no such child.
func (f *folder) find(name string) (int, *node) {
	for _, kind := range []nodeKind{fileKind, folderKind} {
		if i, found := f.search(name, kind); found {
			return i, f.children[i]
		}
	}
	return -1, nil
}

// inspect decides whether a node is served, and records its stamp. It touches
// nothing but the node, so many may run at once. target is where a link leads.
func (r *root) inspect(ignoreRules *rules, rel string, n *node) (target string) {
	if n.state != uninspected {
		return ""
	}
	n.state = r.judge(ignoreRules, rel, n.kind == folderKind)
	if n.state != served || n.kind == folderKind {
		return ""
	}
	n.state = withheld
	stat := os.Lstat
	if n.kind == linkKind && r.only != nil {
		stat = os.Stat // a link that was named may lead anywhere
	} else if n.kind == linkKind {
		var err error
		target, err = r.resolve(rel)
		if err != nil {
			return r.linkTarget(rel) // the target may yet appear
		}
		rel = target
	}
	info, err := stat(r.realPath() + string(os.PathSeparator) + rel)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		n.state = unreadable
	}
	if err != nil || !info.Mode().IsRegular() || r.isUnlisted(info) {
		return ""
	}
	n.state, n.stamp = served, stampOf(info)
	return target
}

// isUnlisted compares times first, because on Windows os.SameFile has to open the file.
func (r *root) isUnlisted(info fs.FileInfo) bool {
	return slices.ContainsFunc(r.unlisted, func(output fs.FileInfo) bool {
		return !info.ModTime().Before(output.ModTime()) && os.SameFile(info, output)
	})
}

// linkTarget is the rel that a link names, or "" if that is outside the root.
func (r *root) linkTarget(link string) string {
	target, err := os.Readlink(r.pathOf(link))
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(r.pathOf(link)), target)
	}
	if rel, inside := r.relOf(target); inside && err == nil {
		return rel
	}
	return ""
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// inspectIndexed inspects a node of the index, records it if it is a link, and reports whether it is served.
func (r *root) inspectIndexed(ignoreRules *rules, rel string, n *node) bool {
	if target := r.inspect(ignoreRules, rel, n); target != "" {
		r.links[rel] = target
	}
	if n.kind == linkKind && n.state == served {
		r.watchNamedLink(rel)
	}
	return n.state == served
}

// open returns a folder's children, from the disk only if it must.
func (r *root) open(outside *rules, rel string, n *node) *folder {
	old := n.folder
	isRecent := old != nil && old.read.After(r.rereadBefore) && time.Since(old.read) < unwatchedMaxAge
	if isRecent || old != nil && old.watch == watched {
		return old
	}
	f := &folder{rules: outside, read: time.Now()}
	if old != nil && old.watch == polled {
		f.watch = polled
	} else if r.live {
		r.watchFolder(rel, f)
	}
	entries, err := os.ReadDir(r.pathOf(rel))
	f.err, f.children = err, make([]*node, 0, len(entries))
	hasGit, hasIgnoreFile := false, false
	for _, entry := range entries {
		if child := newNode(entry.Name(), entry.Type()); child != nil {
			f.children = append(f.children, child)
		}
		hasGit = hasGit || strings.EqualFold(entry.Name(), gitName)
		hasIgnoreFile = hasIgnoreFile || strings.EqualFold(entry.Name(), ignoreFile)
	}
	if hasGit || hasIgnoreFile {
		f.rules = r.rulesInside(outside, rel)
	}
	if hasGit && rel != "" {
		r.repositoryTops[rel] = true
	}
	slices.SortFunc(f.children, compareNodes)
	if old != nil {
		r.keepSubfolders(rel, old, f)
	}
	n.folder = f
	return f
}

// keepSubfolders keeps the subfolders of a folder that was read again, with their watches.
func (r *root) keepSubfolders(rel string, old, f *folder) {
	for _, child := range old.children {
		if child.folder == nil {
			continue
		}
		if i, found := f.search(child.name, folderKind); found && old.rules == f.rules {
			f.children[i] = child
		} else {
			r.unindex(join(rel, child.name), child, nil)
		}
	}
}

func (r *root) openTop() *folder {
	if r.top.folder == nil {
		r.topPath = r.realPath()
		r.topInfo, _ = os.Stat(r.topPath)
	}
	return r.open(r.outerRules(), "", r.top)
}

// deepestFolder returns the deepest served folder on the way to the folder at rel, and
// its rel. Without load it goes only as far as the index does, and may return nil.
func (r *root) deepestFolder(rel string, load bool) (f *folder, at string) {
	f = r.top.folder
	if load {
		f = r.openTop()
	}
	if f == nil || rel == "" {
		return f, ""
	}
	for name := range strings.SplitSeq(rel, "/") {
		i, found := f.search(name, folderKind)
		if !found {
			break
		}
		child, childRel := f.children[i], join(at, name)
		if load && r.inspectIndexed(f.rules, childRel, child) {
			r.open(f.rules, childRel, child)
		}
		if child.folder == nil {
			break
		}
		f, at = child.folder, childRel
	}
	return f, at
}

// candidate is a file that a walk came to. It may be uninspected or withheld.
type candidate struct {
	*node
	in        *folder
	folderRel string
}

func (c candidate) rel() string { return join(c.folderRel, c.name) }

// walk visits in listing order the files beneath f, whose rel is given. It starts behind after, a path from f.
// It returns false if visit stopped it by returning false.
func (r *root) walk(f *folder, rel, after string, visit func(candidate) bool) bool {
	start, inner := 0, ""
	if name, rest, deeper := strings.Cut(after, "/"); deeper {
		var found bool
		start, found = f.search(name, folderKind)
		if found {
			inner = rest
		}
	} else if after != "" {
		var found bool
		start, found = f.search(name, fileKind)
		if found {
			start++
		}
	}
	isWhole := r.focus.covers(rel)
	for _, child := range f.children[start:] {
		if !isWhole && !r.focus.leadsTo(join(rel, child.name)) {
			continue
		}
		if child.kind != folderKind {
			if !visit(candidate{child, f, rel}) {
				return false
			}
			continue
		}
		childRel := join(rel, child.name)
		if r.inspectIndexed(f.rules, childRel, child) &&
			!r.walk(r.open(f.rules, childRel, child), childRel, inner, visit) {
			return false
		}
		inner = ""
	}
	return true
}
