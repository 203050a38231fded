//go:build unix

package files_test

import (
	"testing"

	"golang.org/x/sys/unix"

	"github.com/mcpview/mcpview/embeddedserver/files"
)

func TestPipesHangNothing(t *testing.T) {
	p := newProject(t, "a")
	p.must(unix.Mkfifo(p.path("pipe"), 0o644))
	p.must(unix.Mkfifo(p.path(".gitignore"), 0o644))
	p.link("link", "pipe")
	p.serve(files.Options{Live: true}).wantNames("a")
	p.WantRefusal(p.uri("pipe"), "not-a-file")
	p.WantRefusal(p.uri("link"), "not-a-file")
	p.WantRefusal(p.uri("pipe/x"), "not-found")
	p.Part("file://metadata/" + p.encoded("pipe"))
}
