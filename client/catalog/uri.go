package catalog

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

// maxDepth is how many folders deep the tree goes. The rest of a deeper URI is its last segment.
const maxDepth = 256

// folderOf returns the prefix of uri that names its folder, "" at the top.
// Folders end after "scheme://", after an opaque "scheme:" and after each
// slash of the path. A query or fragment belongs to the last segment.
func folderOf(uri string) string {
	path := uri
	for _, mark := range []byte("?#") {
		if at := strings.IndexByte(path, mark); at >= 0 {
			path = path[:at]
		}
	}
	scheme := schemeOf(path)
	if len(scheme) == len(uri) {
		return ""
	}
	path = path[len(scheme):]
	if len(scheme)+len(path) == len(uri) {
		path = strings.TrimSuffix(path, "/")
	}
	if len(path) > maxDepth {
		if segments := strings.SplitN(path, "/", maxDepth+1); len(segments) > maxDepth {
			path = path[:len(path)-len(segments[maxDepth])]
		}
	}
	return uri[:len(scheme)+strings.LastIndexByte(path, '/')+1]
}

func schemeOf(path string) string {
	colon := strings.IndexByte(path, ':')
	switch {
	case colon <= 0 || strings.IndexByte(path[:colon], '/') >= 0:
		return ""
	case strings.HasPrefix(path[colon:], "://"):
		return path[:colon+3]
	}
	return path[:colon+1]
}

// Readable undoes percent-encoding, for display only.
func Readable(text string) string {
	if strings.IndexByte(text, '%') < 0 {
		return text
	}
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// labelOf is what the tree calls a resource: the last segment of its URI when
// the server's name adds nothing to that, and otherwise its title or name.
func labelOf(listed *resource.Resource, segment string) string {
	plain, name := Readable(segment), listed.Name
	switch {
	case name == segment && name != "":
		return name
	case name == plain || name == listed.URI || strings.HasSuffix(name, "/"+plain):
		return cmp.Or(plain, listed.Title, "(empty URI)")
	}
	return cmp.Or(listed.Title, name, plain)
}
