package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/notice"
)

// maxTrail is how many jumps can be undone.
const maxTrail = 100

func (m *model) askForURI() tea.Cmd {
	inView := m.serverInView()
	if inView == nil {
		return notice.Say("Connect to a server first")
	}
	return m.askLine("Go to URI", "", func(uri string) tea.Cmd {
		name := inView.Name()
		for _, s := range append(m.servers[:len(m.servers):len(m.servers)], inView) {
			if _, listed := m.snapshot.Find(catalog.Key{Server: s.Name(), Kind: catalog.Resource, ID: uri}); listed {
				name = s.Name()
			}
		}
		return m.openURI(name, uri)
	})
}

// openURI goes to a resource, which joins the tree if its server does not list it.
func (m *model) openURI(server, uri string) tea.Cmd {
	key := catalog.Key{Server: server, Kind: catalog.Resource, ID: uri}
	if _, listed := m.snapshot.Find(key); !listed {
		m.catalog.Open(server, resource.Resource{URI: uri, Size: resource.UnknownSize})
	}
	return m.jump(destination{key: key})
}

func (m *model) openHit(item bundle.Item, part, line int) tea.Cmd {
	m.focusPreview(true)
	key := catalog.Key{Server: item.Conn.Name(), Kind: catalog.Resource, ID: item.Resource.URI}
	if _, listed := m.snapshot.Find(key); !listed { // a later page of a table
		m.catalog.Open(key.Server, item.Resource)
	}
	return tea.Batch(m.closeScreen(), m.jump(destination{key, part, line}))
}

// destination is a resource that the user asked for by name, and the line to open it at, if any.
type destination struct {
	key        catalog.Key
	part, line int
}

func (m *model) jump(to destination) tea.Cmd {
	key := to.key
	m.steered, m.showing.asked = true, to
	if key == m.subject.key {
		if f := m.followers[key]; f != nil {
			return m.showUpdate(f)
		}
		return m.read()
	}
	if m.subject.server != nil {
		m.trail = append(m.trail[max(0, len(m.trail)-maxTrail+1):], m.subject.key)
	}
	return m.tree.Go(key)
}

func (m *model) goBack() tea.Cmd {
	if len(m.trail) == 0 {
		return notice.Say("Nothing to go back to")
	}
	key := m.trail[len(m.trail)-1]
	m.trail = m.trail[:len(m.trail)-1]
	return m.tree.Go(key)
}

// listDirectory fetches the children of a folder that its server lists on request.
func (m *model) listDirectory() tea.Cmd {
	s := m.subject
	if s.key.Kind != catalog.Resource || !s.item.IsDirectory() || s.layout.Rows[s.index].Group != nil {
		return nil
	}
	if !s.server.Status().Offers.Directories {
		return m.read()
	}
	return feed.Do(s.server.ctx, func() (found int, _ error) {
		for page, err := range s.server.Directory(s.server.ctx, s.key.ID) {
			if err != nil {
				return found, err
			}
			m.catalog.Open(s.key.Server, page...)
			found += len(page)
		}
		return found, nil
	}, func(found int, err error) tea.Cmd {
		switch {
		case err != nil:
			return notice.Fail(err)
		case found == 0:
			return notice.Say("%s is empty", strings.TrimSuffix(catalog.Readable(s.key.ID), "/"))
		}
		return nil
	})
}

// isResource reports whether the subject's server lists a URI.
func (m *model) isResource(uri string) bool {
	_, listed := m.snapshot.Find(catalog.Key{Server: m.subject.key.Server, Kind: catalog.Resource, ID: uri})
	return listed
}
