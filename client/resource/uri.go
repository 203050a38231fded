package resource

import (
	"net/url"
	"strings"
)

// Canonical is the same for the spellings of a URI that servers exchange for one another: percent-encoded or not,
// with the scheme and host in either case, with or without a last slash. It is for comparing, never for sending.
func Canonical(uri string) string {
	if plain, err := url.PathUnescape(uri); err == nil {
		uri = plain
	}
	if scheme, rest, found := strings.Cut(uri, "://"); found {
		host, _, _ := strings.Cut(rest, "/")
		end := len(scheme) + len("://") + len(host)
		uri = strings.ToLower(uri[:end]) + uri[end:]
	}
	return strings.TrimRight(uri, "/")
}
