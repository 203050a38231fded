package capture

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
)

// Covered reports which of a server's URIs the patterns and conditions of a snapshot choose. A pattern that matches
// nothing is no error here, and nor is an incomplete listing, which whoever lists the server learns of.
func Covered(ctx context.Context, limits *resource.Snapshot, conn *client.Conn) (func(uri string) bool, error) {
	if !limits.IsLimited() || limits == conn.Target().Snapshot {
		return func(string) bool { return true }, nil
	}
	selection := workspace.Selection{Patterns: limits.Patterns}
	for _, condition := range limits.Where {
		if err := selection.Where.Add(condition); err != nil {
			return nil, err
		}
	}
	chosen := map[string]bool{}
	for page := range workspace.Over(conn).Resources(ctx, selection) {
		for _, match := range page {
			chosen[match.Resource.URI] = true
		}
	}
	return func(uri string) bool { return chosen[uri] }, ctx.Err()
}

// pattern is the stored form of a name. One of local files starts at the served folder, wherever it was typed.
func (f *Form) pattern(typed string) string {
	if !f.root.IsLocal() {
		return f.Text(typed)
	}
	path := typed
	if strings.HasPrefix(typed, "file:///") {
		path = catalog.PathOf(typed)
	}
	first, _, isPath := strings.Cut(filepath.ToSlash(path), "/")
	if _, err := os.Lstat(first); err != nil && (!isPath || first != "") {
		return f.Text(typed) // It is a glob for any depth, or a name from the served folder.
	}
	absolute, _ := filepath.Abs(path) // Without a current folder, nothing has matched.
	if way, isInside := catalog.Beneath(f.root.Folder, absolute); isInside {
		if !strings.ContainsRune(way, filepath.Separator) && isPath && catalog.HasGlobSyntax(way) {
			return f.Text("./" + way) // Without a slash, it would match at any depth.
		}
		return f.Text(filepath.ToSlash(way))
	}
	if !filepath.IsAbs(path) {
		return f.Text(typed)
	}
	return f.Text(f.root.Name("file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")))
}
