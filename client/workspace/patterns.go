package workspace

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
)

// chooser finds what the names choose of one server. It belongs to one goroutine.
type chooser struct {
	conn  *client.Conn
	where catalog.Where
	// root is known from the start for local files. For any other server it is known once the listing has ended.
	root catalog.Root
	// files is nil unless the server is one of local files.
	files resource.LocalFiles
	// openedAs is the short path of a database or a pipe whose server this is. Only the name that opened it asks it.
	openedAs string

	// single has the resources that were named one by one, and taken the URIs of those that were named whole.
	single []Match
	taken  map[string]bool
	// whole is a name for all of the server, and folders has names by the Plain start of the URIs that they take.
	whole   *name
	folders map[string]*name
	globs   []*globPattern
	// unsettled are the names that only the whole listing can explain, since a listed name wins over a glob.
	unsettled []*name
	// localURIs are the admitted files and folders, to which a listing can be limited.
	localURIs []string

	found map[*name]bool
	// listed is the listing, if it had to be kept.
	listed                          []*resource.Resource
	wasListed, isPartial, hasChosen bool
	// failures are those of names, and not of the listing.
	failures []error
}

// globPattern is a glob over the part of a URI that follows one of some starts, or over all of it.
type globPattern struct {
	name *name
	// starts are in Plain form.
	starts []string
	inside *catalog.Glob
	// overURI decides if inside is nil. Otherwise its matches are spares, which count if inside has none at all.
	overURI *catalog.Glob
	spares  []*resource.Resource
}

func newChooser(conn *client.Conn, where catalog.Where) *chooser {
	return &chooser{
		conn: conn, where: where, taken: map[string]bool{}, folders: map[string]*name{}, found: map[*name]bool{},
	}
}

// add takes a name that is not a local path.
func (s *chooser) add(n *name) {
	if isURI(n.text) && strings.Contains(n.text, "**") { // It is a glob even if it is listed.
		s.addGlob(n, n.text, nil)
		return
	}
	s.unsettled = append(s.unsettled, n)
}

// addGlob takes text as a glob from each of the starts. With none it covers the whole URI.
func (s *chooser) addGlob(n *name, text string, starts []string) {
	p := &globPattern{name: n, starts: starts}
	if starts != nil {
		p.inside, _ = catalog.CompileNameGlob(text) // explainMiss reports one that is not valid.
	}
	if starts == nil || strings.HasPrefix(n.text, "**") || strings.Contains(n.text, ":") {
		p.overURI, _ = catalog.CompileGlob(n.text)
	}
	if p.inside != nil || p.overURI != nil {
		s.globs = append(s.globs, p)
	}
}

// takeSingle records a resource that was named by itself.
func (s *chooser) takeSingle(n *name, as spelling, entry *resource.Resource) {
	s.found[n] = true
	if as.badRange != nil {
		s.failures = append(s.failures, as.badRange)
		return
	}
	match := Match{Conn: s.conn, Resource: entry, chooser: s, name: n, lines: as.lines, isSingle: true}
	s.single = append(s.single, match)
	s.taken[entry.URI] = s.taken[entry.URI] || as.lines == lines{}
}

func (s *chooser) takesMany() bool { return s.whole != nil || len(s.folders)+len(s.globs) > 0 }

// focus is the part of a local server that the names can reach, or nil for all of it.
func (s *chooser) focus() []string {
	coversURIs := func(p *globPattern) bool { return p.inside == nil }
	if s.whole != nil || len(s.unsettled) > 0 || slices.ContainsFunc(s.globs, coversURIs) {
		return nil
	}
	return append([]string{}, s.localURIs...)
}

// matches yields the server's part of a choice. A page is valid until the next one.
func (s *chooser) matches(ctx context.Context, list lister) iter.Seq2[[]Match, error] {
	return func(yield func([]Match, error) bool) {
		var pages iter.Seq2[[]*resource.Resource, error]
		switch {
		case len(s.unsettled) > 0, s.takesMany() && s.where.NeedsRoot() && !s.root.IsFixed():
			pages = s.listWhole(ctx, list)
		case s.takesMany():
			pages = s.listPages(ctx, list, func() bool { return false })
		default:
			pages = func(func([]*resource.Resource, error) bool) {}
		}
		chosen := slices.Clone(s.single) // listWhole has added to them.
		send := func(err error) bool {
			fails := func(m Match) bool { return !s.where.HoldsIn(&s.root, m.Resource) }
			page := slices.DeleteFunc(chosen, fails)
			s.hasChosen, chosen = s.hasChosen || len(page) > 0, chosen[:0]
			return yield(page, err)
		}
		for page, err := range pages {
			chosen, s.isPartial = s.appendCovered(chosen, page), s.isPartial || err != nil
			if !send(err) {
				return
			}
		}
		chosen = s.appendSpares(chosen)
		send(nil)
	}
}

// listPages passes a listing on as it arrives, and works out the root from it.
func (s *chooser) listPages(
	ctx context.Context, list lister, isEnough func() bool,
) iter.Seq2[[]*resource.Resource, error] {
	return func(yield func([]*resource.Resource, error) bool) {
		s.wasListed = true
		var start catalog.SharedStart
		var entries []*resource.Resource
		for page, err := range list(ctx, s.conn, isEnough) {
			entries = entries[:0]
			for i := range page {
				entries = append(entries, &page[i])
				start.Add(page[i].URI)
			}
			if !s.root.IsFixed() {
				s.root = start.Root()
			}
			if !yield(entries, err) {
				return
			}
		}
	}
}

// listWhole reads all of a listing and settles the names, before it yields anything.
func (s *chooser) listWhole(ctx context.Context, list lister) iter.Seq2[[]*resource.Resource, error] {
	awaited := map[string]bool{}
	for _, n := range s.unsettled {
		awaited[n.text] = true
	}
	isEnough := func() bool { return len(awaited) == 0 && !s.takesMany() }
	var failures []error
	for page, err := range s.listPages(ctx, list, isEnough) {
		s.listed = append(s.listed, page...)
		for _, entry := range page {
			delete(awaited, entry.URI)
		}
		if err != nil {
			failures = append(failures, err)
		}
		if isEnough() && s.root.IsFixed() { // Any other server's root depends on the rest.
			break
		}
	}
	if isAllListed := s.settle(); isAllListed && !s.takesMany() {
		failures = nil // What the listing lacks was not asked for.
	}
	return func(yield func([]*resource.Resource, error) bool) {
		for more := yield(s.listed, nil); more && len(failures) > 0; failures = failures[1:] {
			more = yield(nil, failures[0])
		}
	}
}

// appendCovered adds the entries that a folder or a glob takes.
func (s *chooser) appendCovered(chosen []Match, entries []*resource.Resource) []Match {
	if !s.takesMany() {
		return chosen
	}
	for _, entry := range entries {
		var first *name
		for n := range s.covering(entry.URI) {
			s.found[n] = true
			if first == nil || n.place < first.place {
				first = n
			}
		}
		if first != nil && !s.taken[entry.URI] {
			chosen = append(chosen, Match{Conn: s.conn, Resource: entry, chooser: s, name: first})
		}
		for _, p := range s.globs {
			if p.inside != nil && p.overURI != nil && !s.found[p.name] && p.overURI.MatchURI(entry.URI) {
				p.spares = append(p.spares, entry)
			}
		}
	}
	return chosen
}

// appendSpares adds the matches of globs such as **/project/*.md, which reach back beyond the root.
func (s *chooser) appendSpares(chosen []Match) []Match {
	for _, p := range s.globs {
		if s.found[p.name] {
			continue
		}
		for _, entry := range p.spares {
			s.found[p.name] = true
			if !s.taken[entry.URI] && !s.covers(entry.URI) {
				s.taken[entry.URI] = true
				chosen = append(chosen, Match{Conn: s.conn, Resource: entry, chooser: s, name: p.name})
			}
		}
	}
	return chosen
}

// covering yields the folders and globs that take a URI.
func (s *chooser) covering(uri string) iter.Seq[*name] {
	return func(yield func(*name) bool) {
		if s.whole != nil && !yield(s.whole) || len(s.folders)+len(s.globs) == 0 {
			return
		}
		plain := catalog.Plain(uri)
		for i := 0; i < len(plain) && len(s.folders) > 0; i++ {
			if plain[i] != '/' {
				continue
			}
			if n := s.folders[plain[:i+1]]; n != nil && !yield(n) {
				return
			}
		}
		for _, p := range s.globs {
			if p.matches(uri, plain) && !yield(p.name) {
				return
			}
		}
	}
}

func (s *chooser) covers(uri string) bool {
	for range s.covering(uri) {
		return true
	}
	return false
}

func (p *globPattern) matches(uri, plain string) bool {
	if p.inside == nil {
		return p.overURI.MatchURI(uri)
	}
	return slices.ContainsFunc(p.starts, func(start string) bool {
		rest, isInside := strings.CutPrefix(plain, start)
		return isInside && p.inside.Match(rest)
	})
}
