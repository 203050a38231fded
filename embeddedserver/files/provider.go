package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
)

// DefaultMaxFile is the size of the largest file that is read, unless Options say otherwise.
const DefaultMaxFile = 128 << 20

// Options choose what is served.
type Options struct {
	// All also serves .git, ignored files and credential files.
	All bool
	// Include and Exclude are globs. One without a slash matches a name at any depth.
	Include, Exclude []string
	MaxFile          int64
	// Unlisted are files that are neither listed nor watched, such as a log of the changes themselves.
	Unlisted []os.FileInfo
	// ReportCredentials makes Withheld name the credential files. Leave it off for other programs' clients.
	ReportCredentials bool
	// Live watches whatever is listed. Otherwise watching starts with the first subscription.
	Live bool
	// QuickFirstPage lets the first page list a few files of a huge folder out of order, so that a screen fills soon.
	QuickFirstPage bool
	// watchLimit caps the watches of each root; beyond it, subscriptions are polled.
	// Zero is 2,000 on macOS, and the system's own limit elsewhere.
	watchLimit int
}

// Provider serves files under file:// and mcp://file/.
type Provider struct {
	// roots are the paths that it was made with.
	roots            []*root
	options          Options
	include, exclude globs
	admitted         admitted
	lastReads        lastReads
}

// New serves the given folders and files. It looks at nothing inside them.
func New(options Options, paths ...string) (*Provider, error) {
	include, includeErr := compileGlobs(options.Include)
	exclude, excludeErr := compileGlobs(options.Exclude)
	if err := errors.Join(includeErr, excludeErr); err != nil {
		return nil, err
	}
	options.MaxFile = cmp.Or(options.MaxFile, DefaultMaxFile)
	p := &Provider{options: options, include: include, exclude: exclude}
	for _, path := range paths {
		folder, name, err := splitServed(path)
		if err != nil {
			return nil, err
		}
		same := slices.IndexFunc(p.roots, func(r *root) bool {
			return r.path == folder && (r.only == nil) == (name == "")
		})
		if same < 0 {
			if _, err := filepath.EvalSymlinks(folder); err != nil {
				return nil, err
			}
			same = len(p.roots)
			p.roots = append(p.roots, p.newRoot(folder))
		}
		if name != "" {
			p.roots[same].only = append(p.roots[same].only, name)
		}
	}
	for _, r := range p.roots {
		r.refresh(0)
	}
	p.dropOverlaps()
	return p, nil
}

func (p *Provider) newRoot(folder string) *root {
	return newRoot(&policy{path: folder, all: p.options.All, include: p.include, exclude: p.exclude}, p.options)
}

// splitServed returns an absolute folder, and a name if path is a single file in it.
func splitServed(path string) (folder, name string, err error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", "", err
	}
	info, err := os.Stat(absolute)
	if err != nil || info.IsDir() {
		return absolute, "", err
	}
	if !info.Mode().IsRegular() {
		return "", "", fmt.Errorf("%s is neither a file nor a folder", path)
	}
	// A link to a descriptor is served as its file. Any other link keeps its name, so that it can be retargeted.
	if strings.HasPrefix(absolute, "/dev/fd/") || absolute == "/dev/stdin" {
		absolute, err = filepath.EvalSymlinks(absolute)
		if err != nil {
			return "", "", err
		}
	}
	return filepath.Dir(absolute), filepath.Base(absolute), nil
}

// dropOverlaps keeps a file from being listed by two roots.
func (p *Provider) dropOverlaps() {
	all := slices.Clone(p.roots)
	covered := func(r *root, path string, isFolder bool) bool {
		return slices.ContainsFunc(all, func(other *root) bool {
			rel, inside := relative(other.path, path)
			if other == r || other.only != nil || !inside {
				return false
			}
			target, err := other.resolve(rel)
			return err == nil && (!isFolder || target == rel) // links to folders are not listed
		})
	}
	p.roots = slices.DeleteFunc(p.roots, func(r *root) bool {
		if r.only == nil {
			return covered(r, r.path, true)
		}
		r.only = slices.DeleteFunc(r.only, func(name string) bool {
			return covered(r, filepath.Join(r.path, name), false)
		})
		return len(r.only) == 0
	})
}

// Prefixes implements embeddedserver.Provider.
func (p *Provider) Prefixes() []string { return []string{"file:", relativePrefix} }

// Roots implements embeddedserver.Watcher.
func (p *Provider) Roots() (uris []string) {
	for _, r := range p.roots {
		uris = append(uris, r.uri)
	}
	return uris
}

// List gives files in the order of a tree: folders first, names in natural order.
// A cursor is a root's number and a listPosition in it.
func (p *Provider) List(ctx context.Context, cursor string) ([]resource.Resource, string, error) {
	number, after, _ := strings.Cut(cursor, ":")
	first, _ := strconv.Atoi(number)
	var entries []resource.Resource
	var errs []error
	roots := p.listedRoots()
	for i := max(first, 0); i < len(roots); i, after = i+1, "" {
		page, next, err := roots[i].page(ctx, parseListPosition(after))
		errs = append(errs, err)
		if entries == nil {
			entries = page
		} else {
			entries = append(entries, page...)
		}
		if !next.isZero() {
			return entries, fmt.Sprintf("%d:%s", i, next), errors.Join(errs...)
		}
	}
	return entries, "", errors.Join(errs...)
}

// Withheld implements embeddedserver.Withholder. It names the credential files that listings have come to.
func (p *Provider) Withheld() (uris []string, reported bool) {
	for _, r := range p.listedRoots() {
		if !r.reportsCredentials {
			return nil, false
		}
		var rels []string
		r.mu.Lock()
		if r.top.folder != nil {
			rels = r.top.folder.credentials("", nil)
		}
		r.mu.Unlock()
		for _, rel := range rels {
			uris = append(uris, r.uriOf(rel))
		}
	}
	return uris, true
}

// Attach implements embeddedserver.Watcher.
func (p *Provider) Attach(notifier embeddedserver.Notifier) {
	for _, r := range p.roots {
		r.notifier = notifier
	}
}

// Watch implements embeddedserver.Watcher. A folder's URI covers every file beneath it.
func (p *Provider) Watch(ctx context.Context, uri string) embeddedserver.Watch {
	at, err := p.locate(uri)
	if err != nil {
		return embeddedserver.Watch{}
	}
	rel := at.rel
	if real, err := at.root.resolve(rel); err == nil && !at.root.isLink(rel) {
		rel = real // it may be reached through a link to a folder
	}
	polling := at.root.subscribe(ctx, at.rel, rel, !at.metadata)
	return embeddedserver.Watch{Topic: at.root.uriOf(rel), Tree: !at.metadata, Polling: polling}
}

// Close stops watching.
func (p *Provider) Close() error {
	for _, r := range p.listedRoots() {
		r.close()
	}
	for _, r := range p.admitted.files.Range {
		r.(*root).close()
	}
	return nil
}
