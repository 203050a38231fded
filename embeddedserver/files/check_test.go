package files_test

import (
	"os"
	"testing"

	"github.com/mcpview/mcpview/embeddedserver/files"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

func (p *project) retarget(link, target string) {
	p.link("staged-link", target)
	p.rename("staged-link", link)
}

func TestThePathToAFileMayChange(t *testing.T) {
	retarget := func(p *project) { p.retarget("current", "v2") }
	for name, c := range map[string]struct {
		served, file string
		change       func(*project)
	}{
		"the root is a link":   {"current", "current/in/f", retarget},
		"a parent is a link":   {"current/in", "current/in/f", retarget},
		"a link in the root":   {"", "current/in/f", retarget},
		"a single file":        {"current/in/f", "current/in/f", retarget},
		"a link to a link":     {"", "latest", retarget},
		"a named link":         {"latest", "latest", func(p *project) { p.retarget("latest", "v2/in/f") }},
		"a parent is replaced": {"v1/in", "v1/in/f", func(p *project) { p.rename("v1", "old"); p.rename("v2", "v1") }},
		"a folder becomes a link": {"v1/in", "v1/in/f", func(p *project) {
			p.must(os.RemoveAll(p.path("v1")))
			p.link("v1", "v2")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "v1/in/f", "v2/in/f")
			p.link("current", "v1")
			p.link("latest", "current/in/f")
			s := p.serve(live, c.served).Subscribe(p.uri(c.file))
			awaitText := func(want string) {
				for text := ""; text != want; {
					s.Await(p.uri(c.file))
					if reading, err := p.Read(t.Context(), p.uri(c.file)); err == nil {
						text = reading.Parts[0].Data
					}
				}
			}
			c.change(p)
			awaitText("v2/in/f")
			p.write(c.file, "written later")
			awaitText("written later")
		})
	}
}

func TestTheListingFollowsARetargetedRoot(t *testing.T) {
	p := newProject(t, "v1/old", "v2/new")
	p.link("current", "v1")
	s := p.serve(live, "current").Subscribe()
	p.wantNames("current/old")
	p.retarget("current", "v2")
	s.Await(servertest.ListChanged)
	p.wantNames("current/new")
}

func TestANamedLinkCanBeReadByItsTarget(t *testing.T) {
	p := newProject(t, "../outside/a", "../outside/b")
	p.link("link", "../outside/a")
	p.serve(files.Options{}, "", "link").wantNames("link")
	p.Part(p.uri("link"))
	p.Part(p.uri("../outside/a"))
	p.WantRefusal(p.uri("../outside/b"), "not-found")
}

func TestAWriteThroughAnotherHardLinkIsAnnounced(t *testing.T) {
	t.Parallel()
	p := newProject(t, "a", "deep/b")
	p.must(os.Link(p.path("a"), p.path("../a")))
	p.must(os.Link(p.path("deep/b"), p.path("../b")))
	file, folder := p.serve(live).Subscribe(p.uri("a")), p.Subscribe(p.uri("deep"))
	p.write("../b", "longer than before")
	folder.Await(p.uri("deep/b"), servertest.ListChanged)

	// As through a memory map, neither the size nor the time changes.
	before, err := os.Stat(p.path("a"))
	p.must(err)
	p.write("../a", "A")
	p.must(os.Chtimes(p.path("../a"), before.ModTime(), before.ModTime()))
	file.Await(p.uri("a"))
}

func TestAFileSystemWithoutEventsIsFollowed(t *testing.T) {
	t.Parallel()
	p := newProject(t, "d/changed", "d/gone")
	provider, err := files.New(live, p.dir)
	p.must(err)
	p.Fixture = servertest.Start(t, provider)
	s := p.Subscribe(p.uri(""))
	provider.StopEvents()
	p.write("d/changed", "")
	p.write("e/new", "")
	p.must(os.Remove(p.path("d/gone")))
	s.Await(p.uri("d/changed"), p.uri("d/gone"), p.uri("e/new"), servertest.ListChanged)
}
