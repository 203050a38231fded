package bundle

import (
	"net/url"
	"path"
	"strings"

	"github.com/mcpview/mcpview/client/content"
)

// DescribeWithheld says in one line which credential files a server kept out of a context.
// It takes URIs from resource.Server.Withheld, and returns "" for none.
func DescribeWithheld(uris []string) string {
	const mostNamed = 8
	if len(uris) == 0 {
		return ""
	}
	folder, _ := path.Split(strings.TrimSuffix(uris[0], "/"))
	for _, uri := range uris {
		for !strings.HasPrefix(uri, folder) {
			folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
		}
	}
	var names []string
	for _, uri := range uris[:min(len(uris), mostNamed)] {
		name := strings.TrimPrefix(uri, folder)
		if plain, err := url.PathUnescape(name); err == nil && !strings.Contains(plain, "\n") {
			name = plain
		}
		names = append(names, content.Safe(name))
	}
	text := "withheld as credentials: " + strings.Join(names, ", ")
	if len(uris) > mostNamed {
		text += " and " + content.Number(len(uris)-mostNamed) + " more"
	}
	return text
}
