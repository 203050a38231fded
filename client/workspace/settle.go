package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
)

// settle decides from the whole listing whether each name is a resource, or else a folder or a glob. It reports
// whether all are resources.
func (s *chooser) settle() (isAllListed bool) {
	conns := []*client.Conn{s.conn}
	// Only the keys that some name asks for are kept, since a listing may have millions.
	byURI, byPlain := map[string]*resource.Resource{}, map[string]*resource.Resource{}
	for _, n := range s.unsettled {
		for _, as := range n.spellings(conns) {
			for _, uri := range s.urisFor(as.text) {
				byURI[uri], byPlain[catalog.Composed(uri)] = nil, nil
			}
			for _, start := range s.startsFor(as.text) {
				byPlain[start+catalog.Composed(trimDot(as.text))] = nil
			}
		}
	}
	record := func(entries map[string]*resource.Resource, key string, entry *resource.Resource) {
		if earlier, isWanted := entries[key]; isWanted && earlier == nil {
			entries[key] = entry
		}
	}
	for _, entry := range s.listed {
		record(byURI, entry.URI, entry)
		record(byPlain, catalog.Plain(entry.URI), entry)
	}
	lookUp := func(text string) *resource.Resource {
		var hits []*resource.Resource
		for _, uri := range s.urisFor(text) {
			hits = append(hits, byURI[uri])
		}
		for _, start := range s.startsFor(text) {
			hits = append(hits, byPlain[start+catalog.Composed(trimDot(text))])
		}
		if strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || r > '~' }) { // as in file:///a b
			hits = append(hits, byPlain[catalog.Composed(text)])
		}
		return cmp.Or(hits...)
	}

	isAllListed = true
	for _, n := range s.unsettled {
		spellings := n.spellings(conns)
		isListed := slices.ContainsFunc(spellings, func(as spelling) bool {
			entry := lookUp(as.text)
			// A directory's short name stands for what is in it, as a local folder's does.
			if entry == nil || entry.IsDirectory() && entry.URI != as.text {
				return false
			}
			s.takeSingle(n, as, entry)
			return true
		})
		if !isListed {
			isAllListed = false
			s.addFolderOrGlob(n, spellings)
		}
	}
	return isAllListed
}

func (s *chooser) addFolderOrGlob(n *name, spellings []spelling) {
	text := n.text
	for _, as := range spellings {
		if as.server != nil && !strings.Contains(as.text, ":") && strings.HasSuffix(n.text, ":"+as.text) {
			text = as.text
		}
	}
	starts := s.startsFor(text)
	switch folder := strings.TrimSuffix(trimDot(text), "/"); {
	case isURI(text) && strings.HasSuffix(text, "/") && n.entry == nil:
		s.addFolder(n, catalog.Plain(text))
	case folder == "" || folder == ".":
		s.whole, s.found[n] = n, true
	default:
		for _, start := range starts {
			s.addFolder(n, start+catalog.Composed(folder)+"/")
		}
	}
	if catalog.HasGlobSyntax(text) && !s.listsBeneath(n) {
		s.addGlob(n, text, starts)
	}
}

// addFolder takes all URIs with this start. A folder that is named twice counts as found for both names.
func (s *chooser) addFolder(n *name, start string) {
	if s.folders[start] != nil {
		s.found[n] = true
		return
	}
	s.folders[start] = n
}

// listsBeneath reports whether a name that looks like a glob, such as [id], is a folder of the listing.
func (s *chooser) listsBeneath(n *name) bool {
	for start, owner := range s.folders {
		isBeneath := func(entry *resource.Resource) bool { return strings.HasPrefix(catalog.Plain(entry.URI), start) }
		if owner == n && slices.ContainsFunc(s.listed, isBeneath) {
			return true
		}
	}
	return false
}

// startsFor lists, in Plain form, where a short name may start. A URI has no start.
func (s *chooser) startsFor(text string) []string {
	switch {
	case isURI(text):
		return nil
	case s.root.Inner != "":
		return []string{catalog.Plain(s.root.Prefix), catalog.Plain(s.root.Inner)}
	}
	return []string{catalog.Plain(s.root.Prefix)}
}

// urisFor lists the URIs that a text may stand for as it is written.
func (s *chooser) urisFor(text string) []string {
	if isURI(text) {
		return []string{text}
	}
	uris := []string{text, s.root.Prefix + trimDot(text)}
	if s.root.Inner != "" {
		uris = append(uris, s.root.Inner+trimDot(text))
	}
	return slices.Compact(uris)
}

// guessesFor lists the URIs to try for a name that is not listed, such as one made from a template.
func (s *chooser) guessesFor(text string) []string {
	if isURI(text) {
		return []string{text}
	}
	if s.files != nil {
		return nil
	}
	escaped := strings.ReplaceAll(text, " ", "%20")
	guesses := s.urisFor(escaped)[1:]
	if mayBeURI(text) || len(guesses) == 0 {
		guesses = slices.Insert(guesses, 0, text)
	}
	return guesses
}

func trimDot(text string) string { return strings.TrimPrefix(text, "./") }
