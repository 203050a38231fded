package files

import (
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
)

const (
	contentPrefix  = "file://content/"
	metadataPrefix = "file://metadata/"
	relativePrefix = resource.RelativeFilePrefix

	maxPath, maxDepth = 32 << 10, 256
)

var (
	errOutside     = embeddedserver.NotFound("%s", resource.ErrOutside)
	errBadEncoding = fmt.Errorf("%w: its path is not properly percent-encoded (write a %% as %%25)",
		resource.ErrInvalidURI)
	errLongPath = fmt.Errorf("%w: its path has more than %d bytes or %d levels",
		resource.ErrInvalidURI, maxPath, maxDepth)
)

// address is what a URI says, in any of its forms.
type address struct {
	// path is a clean path of this system, absolute or else relative to a root.
	path     string
	metadata bool
}

// location is an address that was found to be inside a root.
type location struct {
	root     *root
	rel      string
	metadata bool
}

func parseURI(uri string) (address, error) {
	for _, prefix := range []string{"file:///", contentPrefix, metadataPrefix, relativePrefix, "file://localhost/"} {
		encoded, found := strings.CutPrefix(uri, prefix)
		if !found {
			continue
		}
		path, err := url.PathUnescape(encoded)
		if err != nil || strings.ContainsRune(path, 0) {
			return address{}, errBadEncoding
		}
		if len(path) > maxPath || strings.Count(path, "/") > maxDepth {
			return address{}, errLongPath
		}
		if prefix == relativePrefix {
			return address{path: filepath.Clean(filepath.FromSlash(strings.TrimLeft(path, "/")))}, nil
		}
		return address{path: absolutePath(path), metadata: prefix == metadataPrefix}, nil
	}
	return address{}, fmt.Errorf("%w: expected file:///PATH, %sPATH, %sPATH or %sPATH",
		resource.ErrInvalidURI, contentPrefix, metadataPrefix, relativePrefix)
}

// absolutePath takes "home/me", "/home/me" or, on Windows, "C:/Users" and "/server/share".
func absolutePath(path string) string {
	if runtime.GOOS == "windows" {
		if drive := filepath.FromSlash(strings.TrimLeft(path, "/")); filepath.VolumeName(drive) != "" {
			return filepath.Clean(drive + `\`)
		}
	}
	return filepath.Clean(filepath.FromSlash("/" + path))
}

func fileURI(path string) string {
	trimmed := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "/"), "/")
	return "file:///" + resource.EscapePath(trimmed)
}

// relative returns the rel of path, if it lies in folder.
func relative(folder, path string) (string, bool) {
	rel, err := filepath.Rel(folder, path)
	if rel == "." {
		return "", true
	}
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func join(folder, name string) string {
	if folder == "" {
		return name
	}
	return folder + "/" + name
}

func split(rel string) (folder, name string) {
	slash := strings.LastIndexByte(rel, '/')
	return rel[:max(slash, 0)], rel[slash+1:]
}

// locate finds the root that serves a URI. Where several might, the one that has the file wins.
func (p *Provider) locate(uri string) (location, error) {
	wanted, err := parseURI(uri)
	if err != nil {
		return location{}, err
	}
	if r, isAdmitted := p.admitted.files.Load(wanted.path); isAdmitted {
		return location{r.(*root), filepath.Base(wanted.path), wanted.metadata}, nil
	}
	var best location
	roots := p.listedRoots()
	for _, r := range roots {
		r.refresh(surroundingsMaxAge)
		rel, inside := r.relOf(wanted.path)
		if !inside || (r.only != nil && rel != "" && !r.serves(rel, false)) {
			continue
		}
		at := location{r, rel, wanted.metadata}
		if len(roots) > 1 {
			if _, err := r.resolve(rel); err == nil {
				return at, nil
			}
		}
		if best.root == nil {
			best = at
		}
	}
	if best.root == nil {
		return p.locateTarget(wanted)
	}
	return best, nil
}

// locateTarget finds a link that was named as a single file, by the path that it leads to.
func (p *Provider) locateTarget(wanted address) (location, error) {
	for _, r := range p.roots {
		for _, name := range r.only {
			if target, err := filepath.EvalSymlinks(r.pathOf(name)); err == nil && target == wanted.path {
				return location{r, name, wanted.metadata}, nil
			}
		}
	}
	return location{}, errOutside
}

func (r *root) relOf(path string) (string, bool) {
	if !filepath.IsAbs(path) {
		return relative(".", path)
	}
	if rel, inside := relative(r.path, path); inside {
		return rel, true
	}
	return relative(r.realPath(), path)
}

func (r *root) uriOf(rel string) string {
	if rel == "" {
		return r.uri
	}
	return r.uri + "/" + resource.EscapePath(rel)
}
