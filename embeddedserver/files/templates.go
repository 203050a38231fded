package files

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/support/natural"
	"github.com/mcpview/mcpview/embeddedserver"
)

// Templates implements embeddedserver.Templater.
func (p *Provider) Templates() []embeddedserver.Template {
	return []embeddedserver.Template{
		{
			URITemplate: contentPrefix + "{path}", Name: "File content",
			Description: "A file's content, by its absolute path.",
			Complete:    p.completeAbsolute,
		},
		{
			URITemplate: metadataPrefix + "{path}", Name: "File metadata",
			Description: "The size, times and permissions of a file or folder, by its absolute path.",
			MIMEType:    "application/json", Complete: p.completeAbsolute,
		},
		{
			URITemplate: relativePrefix + "{path}", Name: "File by relative path",
			Description: "A file's content, by its path from the served folder.",
			Complete:    p.completeRelative,
		},
	}
}

func (p *Provider) completeRelative(_ context.Context, request embeddedserver.Completion) (values []string, _ error) {
	for _, r := range p.roots {
		values = append(values, r.complete(strings.TrimLeft(request.Typed, "/"))...)
	}
	slices.SortFunc(values, natural.Compare)
	return slices.Compact(values), nil
}

// completeAbsolute offers the roots themselves, and nothing else that is above them.
func (p *Provider) completeAbsolute(_ context.Context, request embeddedserver.Completion) (values []string, _ error) {
	typed := strings.TrimLeft(request.Typed, "/")
	lead := request.Typed[:len(request.Typed)-len(typed)]
	for _, r := range p.roots {
		base := strings.TrimLeft(strings.TrimRight(filepath.ToSlash(r.path), "/")+"/", "/")
		if rest, inside := strings.CutPrefix(typed, base); inside {
			for _, rel := range r.complete(rest) {
				values = append(values, lead+base+rel)
			}
		} else if strings.HasPrefix(base, typed) {
			values = append(values, lead+base)
		}
	}
	slices.SortFunc(values, natural.Compare)
	return slices.Compact(values), nil
}

// complete returns the rels that continue typed within one folder. Folders end in a slash.
func (r *root) complete(typed string) (rels []string) {
	folder, start := split(typed)
	if clean, inside := relative(".", filepath.Clean(filepath.FromSlash(folder))); !inside || clean != folder {
		return nil
	}
	r.refresh(surroundingsMaxAge)
	real, err := r.resolve(folder)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(r.pathOf(real))
	ignoreRules := r.rulesAt(real)
	start = strings.ToLower(start)
	for _, entry := range entries {
		n := newNode(entry.Name(), entry.Type())
		if n == nil || !strings.HasPrefix(strings.ToLower(n.name), start) {
			continue
		}
		if r.inspect(ignoreRules, join(real, n.name), n); n.state != served {
			continue
		}
		rel := printable(join(folder, n.name))
		if n.kind == folderKind {
			rel += "/"
		}
		rels = append(rels, rel)
	}
	return rels
}
