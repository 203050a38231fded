package catalog

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/mcpview/mcpview/client"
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
func labelOf(resource *client.Resource, segment string) string {
	plain, name := Readable(segment), resource.Name
	switch {
	case name == segment && name != "":
		return name
	case name == plain || name == resource.URI || strings.HasSuffix(name, "/"+plain):
		return cmp.Or(plain, resource.Title, "(empty URI)")
	}
	return cmp.Or(resource.Title, name, plain)
}

// compareNatural orders names as people do: ignoring ASCII case, and numbers by value.
func compareNatural(a, b string) int {
	same := 0
	for same < len(a) && same < len(b) && a[same] == b[same] {
		same++
	}
	for same > 0 && isDigit(a[same-1]) {
		same--
	}
	x, y := a[same:], b[same:]
	for x != "" && y != "" {
		var order int
		if isDigit(x[0]) && isDigit(y[0]) {
			var m, n string
			m, x = cutNumber(x)
			n, y = cutNumber(y)
			order = cmp.Or(len(m)-len(n), strings.Compare(m, n))
		} else {
			order = lower(x[0]) - lower(y[0])
			x, y = x[1:], y[1:]
		}
		if order != 0 {
			return order
		}
	}
	return cmp.Or(len(x)-len(y), strings.Compare(a, b))
}

// cutNumber splits off leading digits, less their leading zeros.
func cutNumber(text string) (digits, rest string) {
	start := 0
	for start < len(text) && text[start] == '0' {
		start++
	}
	end := start
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[start:end], text[end:]
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func lower(b byte) int {
	if 'A' <= b && b <= 'Z' {
		b += 'a' - 'A'
	}
	return int(b)
}
