package resource

import (
	"net/netip"
	"net/url"
	"strings"
)

// The starts of the URIs that mcpview's own server makes.
const (
	// RelativeFilePrefix is followed by a file's path from the served folder.
	RelativeFilePrefix = "mcp://file/"
	// DatabasePrefix is followed by a database's name.
	DatabasePrefix = "mcp://database/"
)

// EscapePath percent-encodes the segments of a path and keeps its slashes.
func EscapePath(path string) string {
	return strings.ReplaceAll(url.PathEscape(path), "%2F", "/")
}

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

// FileName returns the last segment of a URI, without its query or fragment and with percent-encoding undone.
// It is empty if the URI ends in a slash. It comes from a server, so it is not safe as a path on disk.
func FileName(uri string) string {
	if end := strings.IndexAny(uri, "?#"); end >= 0 {
		uri = uri[:end]
	}
	start := strings.LastIndexByte(uri, '/')
	if start < 0 { // A URI such as notes:today.md has no path.
		start = strings.LastIndexByte(uri, ':')
	}
	name := uri[start+1:]
	if unescaped, err := url.PathUnescape(name); err == nil {
		return unescaped
	}
	return name
}

// IsLoopback reports whether a host name or an IP address can only be this machine's. It looks nothing up.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}
