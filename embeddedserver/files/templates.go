package files

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/natural"
)

// Templates implements embeddedserver.Templater.
func (p *Provider) Templates() []resource.Template {
	return []resource.Template{
		{
			URITemplate: contentPrefix + "{path}", Name: "File content",
			Description: "A file's content, by its absolute path.",
		},
		{
			URITemplate: metadataPrefix + "{path}", Name: "File metadata",
			Description: "The size, times and permissions of a file or folder, by its absolute path.",
			MIMEType:    "application/json",
		},
		{
			URITemplate: relativePrefix + "{path}", Name: "File by relative path",
			Description: "A file's content, by its path from the served folder.",
		},
	}
}

// Complete implements embeddedserver.Completer.
func (p *Provider) Complete(_ context.Context, request resource.Completion) ([]string, error) {
	complete := p.completeAbsolute
	if strings.HasPrefix(request.Template, relativePrefix) {
		complete = p.completeRelative
	}
	values := complete(request)
	slices.SortFunc(values, natural.Compare)
	return slices.Compact(values), nil
}

func (p *Provider) completeRelative(request resource.Completion) (values []string) {
	for _, r := range p.roots {
		values = append(values, r.complete(strings.TrimLeft(request.Value, "/"))...)
	}
	return values
}

// completeAbsolute offers the roots themselves, and nothing else that is above them.
func (p *Provider) completeAbsolute(request resource.Completion) (values []string) {
	typed := strings.TrimLeft(request.Value, "/")
	lead := request.Value[:len(request.Value)-len(typed)]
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
	return values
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
		r.inspect(ignoreRules, join(real, n.name), n)
		if n.state != served {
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
