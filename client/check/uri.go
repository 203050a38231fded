package check

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

func (c *checker) checkURI(uri string) {
	if r, detail := uriFault(uri); r != nil {
		c.note(r, uri, detail)
	}
}

// uriFault goes by the generic syntax alone: url.Parse refuses hosts that custom schemes may have.
func uriFault(uri string) (*rule, string) {
	scheme, rest, hasColon := strings.Cut(uri, ":")
	lower := strings.ToLower(scheme)
	if !hasColon || lower == "" || lower[0] < 'a' ||
		strings.Trim(lower, "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "" {
		return invalidURI, "it has no scheme"
	}
	needsEncoding := func(r rune) bool { return r <= ' ' || r == 0x7f || strings.ContainsRune("\"<>\\^`{|}", r) }
	if at := strings.IndexFunc(rest, needsEncoding); at >= 0 {
		return invalidURI, fmt.Sprintf("%q must be percent-encoded", rest[at])
	}
	if _, err := url.PathUnescape(rest); err != nil {
		return invalidURI, "a % is not followed by two hexadecimal digits"
	}

	path, _, _ := strings.Cut(rest, "?")
	authority, hasAuthority := strings.CutPrefix(path, "//")
	authority, _, _ = strings.Cut(authority, "/")
	host := authority[strings.LastIndexByte(authority, '@')+1:]
	switch {
	case strings.ContainsFunc(rest, func(r rune) bool { return r >= utf8.RuneSelf }):
		return fragileURI, "it has characters beyond ASCII that are not percent-encoded"
	case lower != scheme:
		return fragileURI, "its scheme has capitals"
	case hasAuthority && (scheme == "file" || strings.HasPrefix(scheme, "http")) &&
		strings.ContainsFunc(host, unicode.IsUpper):
		return fragileURI, "its host has capitals"
	case strings.Contains(path+"/", "/./") || strings.Contains(path+"/", "/../"):
		return fragileURI, "its path has a . or .. segment"
	}
	return nil, ""
}
