package files_test

import (
	"fmt"
	"testing"

	"github.com/mcpview/mcpview/embeddedserver/files"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

func TestFilesAfterADanglingLinkAreAnnouncedWithoutEvents(t *testing.T) {
	p := newProject(t, "z/a")
	p.link("z/.#a", "me@host.123")
	for i := range 4500 { // The ordinary checks would not get past these before the test times out.
		p.write(fmt.Sprint("many/", i), "")
	}
	provider, err := files.New(live, p.dir)
	p.must(err)
	provider.WatchAsOnMacOS()
	p.Fixture = servertest.Start(t, provider)
	s := p.Subscribe(p.uri(""))
	provider.StopEvents()

	p.write("z/new", "")
	s.Await(p.uri("z/new"), servertest.ListChanged)
	p.write("z/new", "written")
	s.Await(p.uri("z/new"))
}
