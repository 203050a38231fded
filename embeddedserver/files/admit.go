package files

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/resource"
)

// admitted holds the paths that the user named, and that the provider's own roots do not serve.
type admitted struct {
	// files has a *root for each path. They can be read and watched, and are not listed.
	files sync.Map
	// volumes has a *policy for the top of each file system, to judge a path that no root has.
	volumes sync.Map

	mu      sync.Mutex
	folders []*root
}

// listedRoots are the provider's own roots, and then the admitted folders.
func (p *Provider) listedRoots() []*root {
	p.admitted.mu.Lock()
	defer p.admitted.mu.Unlock()
	if p.admitted.folders == nil {
		return p.roots
	}
	return slices.Concat(p.roots, p.admitted.folders)
}

// Admit implements resource.LocalFiles.
func (p *Provider) Admit(path string, reach resource.Reach) (resource.Resource, error) {
	var none resource.Resource
	info, err := os.Stat(path)
	if err != nil {
		return none, classify(err)
	}
	owner, rel := p.ownerOf(path)
	if owner == nil && (!reach.Outside || !p.servesCurrentFolder()) {
		return none, resource.ErrOutside
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return none, checkReadable(info, 0)
	}
	leadsOut := false
	if owner != nil {
		real, err := owner.resolve(rel)
		if err == nil && info.IsDir() {
			rel = real // Links to folders are not listed.
		}
		if err == nil {
			return owner.entryOf(rel, info), nil
		}
		leadsOut = owner.leadsOut(rel)
		path = filepath.Join(owner.path, filepath.FromSlash(rel))
	}
	switch err := p.checkNamed(path, cmp.Or(rel, filepath.Base(path)), info.IsDir()); {
	case err != nil:
		return none, err
	case leadsOut && !reach.Deliberate:
		return none, resource.ErrLinkLeadsOut
	case owner != nil && info.IsDir() && !reach.Deliberate:
		return none, resource.ErrIgnoredFolder
	case info.IsDir():
		return p.admitFolder(path).entryOf("", info), nil
	}
	return p.admitFile(path).entryOf(filepath.Base(path), info), nil
}

// ownerOf returns the provider's own root that a path lies in, or nil.
func (p *Provider) ownerOf(path string) (*root, string) {
	for _, r := range p.roots {
		r.refresh(surroundingsMaxAge)
		if rel, inside := r.relOf(path); inside && (r.only == nil || r.serves(rel, false)) {
			return r, rel
		}
	}
	return nil, ""
}

func (p *Provider) servesCurrentFolder() bool {
	current, err := os.Getwd()
	return err == nil && slices.ContainsFunc(p.roots, func(r *root) bool { return r.only == nil && r.path == current })
}

func (p *policy) leadsOut(rel string) bool {
	target, err := filepath.EvalSymlinks(p.pathOf(rel))
	_, inside := relative(p.realPath(), target)
	return err != nil || !inside
}

// checkNamed applies the rules that naming a path does not lift, both to the path and to where it leads.
func (p *Provider) checkNamed(path, rel string, isFolder bool) error {
	if folded := fold(rel); p.exclude.match(folded) || !isFolder && len(p.include) > 0 && !p.include.match(folded) {
		return resource.ErrExcluded
	}
	if p.options.All {
		return nil
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return classify(err)
	}
	return cmp.Or(p.checkPrivate(path, isFolder), p.checkPrivate(target, isFolder))
}

// checkPrivate refuses a path that is, or lies in, a place of credentials or git's own folder.
func (p *Provider) checkPrivate(path string, isFolder bool) error {
	top := filepath.VolumeName(path) + string(filepath.Separator)
	cached, _ := p.admitted.volumes.LoadOrStore(top, &policy{path: top, all: true})
	volume := cached.(*policy)
	volume.refresh(unwatchedMaxAge)
	rel, _ := relative(top, path)
	for rel = fold(rel); rel != ""; isFolder = true {
		folder, name := split(rel)
		if volume.holdsCredentials(rel, isFolder) {
			return resource.ErrCredential
		}
		if originalName(name) == gitName {
			return resource.ErrGitData
		}
		rel = folder
	}
	return nil
}

func (p *Provider) admitFile(path string) *root {
	if known, ok := p.admitted.files.Load(path); ok {
		return known.(*root)
	}
	r := p.newRoot(filepath.Dir(path))
	r.only, r.notifier = []string{filepath.Base(path)}, p.roots[0].notifier
	r.refresh(0)
	stored, _ := p.admitted.files.LoadOrStore(path, r)
	return stored.(*root)
}

func (p *Provider) admitFolder(path string) *root {
	p.admitted.mu.Lock()
	defer p.admitted.mu.Unlock()
	if at := slices.IndexFunc(p.admitted.folders, func(r *root) bool { return r.path == path }); at >= 0 {
		return p.admitted.folders[at]
	}
	r := p.newRoot(path)
	r.notifier = p.roots[0].notifier
	r.refresh(0)
	p.admitted.folders = append(p.admitted.folders, r)
	r.notifier.ListChanged()
	return r
}

// entryOf describes a file as a listing would, or a folder.
func (r *root) entryOf(rel string, info fs.FileInfo) resource.Resource {
	if info.IsDir() {
		return resource.Resource{URI: r.uriOf(rel) + "/", MIMEType: "inode/directory", Size: resource.UnknownSize}
	}
	_, name := split(rel)
	// A listing is sent with times to the millisecond.
	return fileEntry(r.uriOf(rel), name, stamp{info.Size(), info.ModTime().Truncate(time.Millisecond).UnixNano()})
}

// ListOnly implements resource.LocalFiles.
func (p *Provider) ListOnly(uris []string) {
	for _, r := range p.listedRoots() {
		var wanted *focus
		if uris != nil {
			wanted = newFocus(r.uri, uris)
		}
		r.mu.Lock()
		r.focus = wanted
		r.mu.Unlock()
	}
}
