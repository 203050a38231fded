package files

import (
	"net/url"
	"strings"
)

// focus is the part of a root that is listed, so that naming one folder of a huge tree does not read the others.
// Nil is all of it.
type focus struct {
	// named has the rels that are listed whole, and onTheWay has those and the folders above them.
	named, onTheWay map[string]bool
}

// newFocus takes the URIs that lie beneath a root's own.
func newFocus(rootURI string, uris []string) *focus {
	f := &focus{named: map[string]bool{}, onTheWay: map[string]bool{}}
	for _, uri := range uris {
		escaped, inside := strings.CutPrefix(uri, rootURI+"/")
		rel, err := url.PathUnescape(strings.TrimSuffix(escaped, "/"))
		if !inside || err != nil {
			continue
		}
		f.named[rel] = true
		for ; rel != "" && !f.onTheWay[rel]; rel, _ = split(rel) {
			f.onTheWay[rel] = true
		}
	}
	return f
}

// covers reports whether all of a folder is listed.
func (f *focus) covers(rel string) bool {
	if f == nil {
		return true
	}
	for rel != "" && !f.named[rel] {
		rel, _ = split(rel)
	}
	return f.named[rel]
}

// leadsTo reports whether something at or beneath rel is named.
func (f *focus) leadsTo(rel string) bool { return f == nil || f.onTheWay[rel] }
