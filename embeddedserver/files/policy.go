package files

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// surroundingsMaxAge lets a burst of reads share one look at what lies outside the root.
const surroundingsMaxAge = 10 * time.Millisecond

// policy decides what is served. Listing and reading ask it the same questions. It is safe for concurrent use.
type policy struct {
	path             string   // the root, as it was named
	only             []string // if set, these names and nothing else; naming a file overrides the rest
	all              bool
	include, exclude globs

	surroundings atomic.Pointer[surroundings]
	refreshing   sync.Mutex
	compiled     sync.Map // the path of a .gitignore or a .git: *rules
	repositories sync.Map // a working tree's path: *repository
}

// surroundings are the facts about a root that come from outside it, so that no event tells of their change.
type surroundings struct {
	// real is the root with links resolved.
	real string
	// folded are the root's named and real paths, as isCredential takes them.
	folded []string
	// inCredentials is set if the root is a folder of credentials, or lies in one.
	inCredentials bool
	// moved is what movedPlaces gave when the root was first read. movedRels are those beneath the root.
	moved, movedRels []string
	// rules come from the folders between the root and the top of its repository.
	rules *rules
	read  time.Time
}

// refresh looks at the root's surroundings again, unless that was done within maxAge.
func (p *policy) refresh(maxAge time.Duration) {
	p.refreshing.Lock()
	defer p.refreshing.Unlock()
	old := p.surroundings.Load()
	if old != nil && time.Since(old.read) < maxAge {
		return
	}
	now := &surroundings{real: p.path, read: time.Now()}
	if real, err := filepath.EvalSymlinks(p.path); err == nil {
		now.real = real
	} else if old != nil && old.real != p.path && isMissing(old.real) {
		now.real = old.real // its URIs stay valid while it is away
	}
	now.folded = slices.Compact([]string{fold(filepath.ToSlash(p.path)), fold(filepath.ToSlash(now.real))})
	now.inCredentials = slices.ContainsFunc(now.folded, isInCredentialPlace)
	if old == nil {
		now.moved = movedPlaces()
	} else {
		now.moved = old.moved
	}
	now.findMovedPlaces()
	if p.heedsIgnoreFiles() {
		now.rules = p.rulesAbove(now.real, now.read)
	}
	p.surroundings.Store(now)
}

func (p *policy) realPath() string { return p.surroundings.Load().real }

func (p *policy) outerRules() *rules { return p.surroundings.Load().rules }

func (p *policy) heedsIgnoreFiles() bool { return !p.all && p.only == nil }

func (p *policy) pathOf(rel string) string {
	return filepath.Join(p.realPath(), filepath.FromSlash(rel))
}

// serves judges a path from the root down.
func (p *policy) serves(rel string, isFolder bool) bool {
	if rel == "" {
		return true
	}
	ignoreRules, folder := p.outerRules(), ""
	for {
		ignoreRules = p.rulesInside(ignoreRules, folder)
		name, rest, deeper := strings.Cut(rel, "/")
		folder, rel = join(folder, name), rest
		if p.judge(ignoreRules, folder, deeper || isFolder) != served {
			return false
		}
		if !deeper {
			return true
		}
	}
}

// judge says whether an entry of a served folder is served, withheld or a credential.
func (p *policy) judge(ignoreRules *rules, rel string, isFolder bool) nodeState {
	if p.only != nil {
		if isFolder || !slices.Contains(p.only, rel) {
			return withheld
		}
		return served
	}
	folded := fold(rel)
	_, name := split(folded)
	switch {
	case p.exclude.match(folded), !isFolder && len(p.include) > 0 && !p.include.match(folded):
		return withheld
	case p.all:
		return served
	case strings.HasPrefix(name, gitName) && originalName(name) == gitName:
		return withheld
	case p.holdsCredentials(folded, isFolder):
		return credential
	case ignoreRules.ignores(rel, isFolder):
		return withheld
	}
	return served
}

func (p *policy) holdsCredentials(foldedRel string, isFolder bool) bool {
	around := p.surroundings.Load()
	return around.inCredentials || around.isMoved(foldedRel) ||
		slices.ContainsFunc(around.folded, func(root string) bool { return isCredential(root, foldedRel, isFolder) })
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return err != nil
}
