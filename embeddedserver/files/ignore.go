package files

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/git-pkgs/gitignore"

	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/files/internal/git"
)

const (
	ignoreFile = ".gitignore"
	gitName    = ".git"
)

// rules are the ignore patterns in force in a folder; nil is none. They never change, and
// a folder keeps the same pointer for as long as the files that they came from are the same.
type rules struct {
	ruleSource
	matcher *gitignore.Matcher
}

// ruleSource is all that a set of rules is made from.
type ruleSource struct {
	workingTree
	parent *rules
	// text holds the patterns that this folder adds, and folder is its path in the working tree.
	folder, text string
}

// workingTree places a git working tree relative to the root. Outside any repository, the root stands for its top.
type workingTree struct {
	repository *repository // or nil
	// rootPath is the root's path in the tree if the top is above it, and topRel is the top's rel if it is beneath.
	// Both end in a slash unless they are empty.
	rootPath, topRel string
	ignoreCase       bool
}

// pathInTree is what git calls the file at rel.
func (t *workingTree) pathInTree(rel string) string {
	return t.rootPath + strings.TrimPrefix(rel, t.topRel)
}

// relOf is the inverse of pathInTree. It reports false for a file outside the root.
func (t *workingTree) relOf(path string) (string, bool) {
	rest, inside := strings.CutPrefix(path, t.rootPath)
	return t.topRel + rest, inside
}

// forMatching keeps another spelling of an ignored name from reaching it, where the file system ignores case.
func (t *workingTree) forMatching(text string) string {
	if t.ignoreCase {
		return fold(text)
	}
	return text
}

// ignores reports whether git would leave out the entry. It shows a tracked file whatever the patterns say.
func (r *rules) ignores(rel string, isFolder bool) bool {
	if r == nil {
		return false
	}
	path := r.pathInTree(rel)
	return r.matcher.MatchPath(r.forMatching(path), isFolder) &&
		(r.repository == nil || !r.repository.Tracks(path, isFolder, r.ignoreCase))
}

func (r *rules) addTo(matcher *gitignore.Matcher) {
	if r == nil {
		return
	}
	r.parent.addTo(matcher)
	for line := range strings.Lines(r.text) { // a line in another encoding must not keep the rest from folding
		matcher.AddPatterns([]byte(r.forMatching(line)), r.forMatching(r.folder))
	}
}

// compile returns the rules that were last made under key, if their source is still the same.
func (p *policy) compile(key string, source ruleSource) *rules {
	if cached, ok := p.compiled.Load(key); ok && cached.(*rules).ruleSource == source {
		return cached.(*rules)
	}
	made := &rules{ruleSource: source, matcher: gitignore.New("")}
	made.addTo(made.matcher)
	p.compiled.Store(key, made)
	return made
}

// rulesInside returns the rules inside a folder, given those outside it.
func (p *policy) rulesInside(outside *rules, rel string) *rules {
	if !p.heedsIgnoreFiles() {
		return nil
	}
	path := p.pathOf(rel)
	// A nested repository owes nothing to the one around it. The root's own is part of its surroundings.
	if rel != "" && !isMissing(filepath.Join(path, gitName)) {
		nested := p.repositoryAt(path, p.surroundings.Load().read)
		if _, exists := nested.Settings(); exists {
			outside = p.repositoryRules(path, workingTree{repository: nested, topRel: rel + "/"})
		}
	}
	folder := rel
	if outside != nil {
		folder = strings.Trim(outside.pathInTree(rel+"/"), "/")
	}
	return p.withIgnoreFile(outside, path, folder)
}

// rulesAt returns the rules inside a folder, working them out from the root down.
func (p *policy) rulesAt(rel string) *rules {
	if rel == "" {
		return p.rulesInside(p.outerRules(), "")
	}
	parent, _ := split(rel)
	return p.rulesInside(p.rulesAt(parent), rel)
}

func (p *policy) withIgnoreFile(outside *rules, path, folderInTree string) *rules {
	file := filepath.Join(path, ignoreFile)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() { // git follows no link here
		return outside
	}
	tree := workingTree{ignoreCase: ignoresCase}
	if outside != nil {
		tree = outside.workingTree
	}
	return p.compile(file, ruleSource{tree, outside, folderInTree, git.ReadText(file)})
}

// repositoryRules are the global ignore file and info/exclude of the working tree at top.
func (p *policy) repositoryRules(top string, tree workingTree) *rules {
	settings, _ := tree.repository.Settings()
	tree.ignoreCase = ignoresCase || settings.IgnoreCase
	return p.compile(filepath.Join(top, gitName), ruleSource{workingTree: tree, text: settings.Excludes})
}

// rulesAbove returns the rules that reach the root from its repository.
// They are dropped if they exclude the root itself, which was asked for by name.
func (p *policy) rulesAbove(root string, now time.Time) *rules {
	folders, found := p.findRepository(root, now)
	if found == nil {
		return nil
	}
	top := folders[len(folders)-1]
	rootPath, _ := relative(top, root)
	above := p.repositoryRules(top, workingTree{repository: found, rootPath: strings.TrimPrefix(rootPath+"/", "/")})
	for _, folder := range slices.Backward(folders[1:]) {
		folderInTree, _ := relative(top, folder)
		above = p.withIgnoreFile(above, folder, folderInTree)
	}
	if rootPath != "" && above.matcher.MatchPath(above.forMatching(rootPath), true) {
		return nil
	}
	return above
}

// findRepository returns the folders from root up to the top of its repository.
// A .git that git would refuse still marks a top, if there is no better one above it.
func (p *policy) findRepository(root string, now time.Time) (folders []string, found *repository) {
	var visited []string
	for folder := root; !slices.Contains(visited, folder); folder = filepath.Dir(folder) {
		visited = append(visited, folder)
		if isMissing(filepath.Join(folder, gitName)) {
			continue
		}
		folders, found = visited, p.repositoryAt(folder, now)
		if _, exists := found.Settings(); exists {
			break
		}
	}
	return folders, found
}

// repository is a working tree's git data, with the time at which it was last compared with the disk.
type repository struct {
	*git.Repository
	mu        sync.Mutex
	refreshed time.Time
}

// repositoryAt returns the repository at top, as it was at the given time or later.
func (p *policy) repositoryAt(top string, asOf time.Time) *repository {
	cached, _ := p.repositories.LoadOrStore(top, &repository{})
	r := cached.(*repository)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Repository == nil {
		r.Repository = git.Open(top, fold)
	} else if !r.refreshed.Equal(asOf) {
		r.Refresh()
	}
	r.refreshed = asOf
	return r
}

// ErrGitIndex comes with embeddedserver.ErrPartial when a repository's index cannot be read.
var ErrGitIndex = errors.New("tracked files that match an ignore pattern are left out")

// unreadableIndexError names the git indexes that a listing needed and could not read. It is nil if there are none.
func (p *policy) unreadableIndexError() error {
	var files []string
	for _, cached := range p.repositories.Range {
		if file := cached.(*repository).unreadableIndex(); file != "" {
			files = append(files, file)
		}
	}
	if files == nil {
		return nil
	}
	slices.Sort(files)
	return fmt.Errorf("%w: git's index %.500s, so %w",
		embeddedserver.ErrPartial, printable(strings.Join(files, ", ")), ErrGitIndex)
}

func (r *repository) unreadableIndex() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Repository == nil {
		return ""
	}
	return r.UnreadableIndex()
}
