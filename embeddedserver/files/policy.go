package files

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"
)

const (
	ignoreFile    = ".gitignore"
	maxIgnoreFile = 16 << 20
	ignoresCase   = runtime.GOOS == "darwin" || runtime.GOOS == "windows"
)

// policy decides what is served. Listing and reading ask it the same questions.
type policy struct {
	real             string   // the root, with links resolved
	only             []string // if set, these names and nothing else; naming a file overrides the rest
	all              bool
	include, exclude globs

	compiled  sync.Map // folder's path: *rules
	aboveOnce sync.Once
	above     *rules
	fromTop   string // the root's path in its git repository, with a final slash
}

// rules are the .gitignore files in force in a folder. nil is none.
type rules struct {
	parent       *rules
	folder, text string
	matcher      *gitignore.Matcher
}

func (p *policy) pathOf(rel string) string { return filepath.Join(p.real, filepath.FromSlash(rel)) }

// serves judges a path from the root down.
func (p *policy) serves(rel string, isFolder bool) bool {
	if rel == "" {
		return true
	}
	inForce, folder := p.outerRules(), ""
	for {
		inForce = p.enter(inForce, folder)
		name, rest, deeper := strings.Cut(rel, "/")
		folder, rel = join(folder, name), rest
		if !p.allows(inForce, folder, deeper || isFolder) {
			return false
		}
		if !deeper {
			return true
		}
	}
}

// allows judges one entry of a folder that is itself served.
func (p *policy) allows(inForce *rules, rel string, isFolder bool) bool {
	if p.only != nil {
		return !isFolder && slices.Contains(p.only, rel)
	}
	lower := strings.ToLower(rel)
	if p.exclude.match(lower) || (!isFolder && len(p.include) > 0 && !p.include.match(lower)) {
		return false
	}
	return p.all || (!isPrivate(lower, isFolder) && !inForce.ignores(p.fromTop+rel, isFolder))
}

func (r *rules) ignores(path string, isFolder bool) bool {
	return r != nil && r.matcher.MatchPath(foldCase(path), isFolder)
}

// foldCase keeps another spelling of an ignored name from reaching it, where the
// file system ignores case. Git does the same there.
func foldCase(text string) string {
	if ignoresCase {
		return strings.ToLower(text)
	}
	return text
}

// enter returns the rules inside a folder, given those outside it.
func (p *policy) enter(outside *rules, rel string) *rules {
	if p.all || p.only != nil {
		return nil
	}
	return p.withIgnoreFile(outside, p.pathOf(rel), strings.TrimSuffix(p.fromTop+rel, "/"))
}

func (p *policy) withIgnoreFile(outside *rules, folderPath, scope string) *rules {
	file := filepath.Join(folderPath, ignoreFile)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxIgnoreFile {
		return outside
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return outside
	}
	if cached, ok := p.compiled.Load(folderPath); ok {
		if known := cached.(*rules); known.parent == outside && known.text == string(text) {
			return known
		}
	}
	inside := &rules{parent: outside, folder: scope, text: string(text), matcher: gitignore.New("")}
	inside.addTo(inside.matcher)
	p.compiled.Store(folderPath, inside)
	return inside
}

func (r *rules) addTo(matcher *gitignore.Matcher) {
	if r != nil {
		r.parent.addTo(matcher)
		matcher.AddPatterns([]byte(foldCase(r.text)), foldCase(r.folder))
	}
}

// outerRules come from the folders between the root and the top of its repository.
// They are dropped if they exclude the root itself, which was asked for by name.
func (p *policy) outerRules() *rules {
	p.aboveOnce.Do(func() {
		var between []string
		for folder := p.real; !exists(filepath.Join(folder, ".git")); {
			if filepath.Dir(folder) == folder {
				return
			}
			folder = filepath.Dir(folder)
			between = append(between, folder)
		}
		if len(between) == 0 {
			return
		}
		top := between[len(between)-1]
		var above *rules
		for _, folder := range slices.Backward(between) {
			scope, _ := relative(top, folder)
			above = p.withIgnoreFile(above, folder, scope)
		}
		if fromTop, _ := relative(top, p.real); !above.ignores(fromTop, true) {
			p.above, p.fromTop = above, fromTop+"/"
		}
	})
	return p.above
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
