package files_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpview/mcpview/embeddedserver/files"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

var live = files.Options{Live: true}

func TestWritesSavesAndDeletionsAreAnnounced(t *testing.T) {
	p := newProject(t, "src/a.go", "src/other.go").serve(files.Options{})
	p.link("link", "src/a.go")
	all := []string{p.uri("src/a.go"), "mcp://file/src/a.go", "file://metadata/" + p.encoded("src/a.go"), p.uri("link")}
	s := p.Subscribe(all...)

	p.write("src/other.go", "unheard")
	p.write("src/a.go", "written")
	s.Await(all...)
	p.write("../staged", "renamed")
	p.rename("../staged", "src/a.go")
	s.Await(all...)
	p.rename("src/a.go", "../backup")
	p.write("src/a.go", "put back")
	s.Await(all...)
	p.must(os.Remove(p.path("src/a.go")))
	s.Await(append(all, servertest.ListChanged)...)
	p.wantNames("src/other.go")
	p.write("src/a.go", "again")
	s.Await(all...)
	if slices.Contains(s.Heard, p.uri("src/other.go")) || s.Polling {
		t.Errorf("heard %q, polling %v", s.Heard, s.Polling)
	}
}

func TestANewSizeReachesTheListing(t *testing.T) {
	p := newProject(t, "a").serve(live)
	s := p.Subscribe()
	p.wantNames("a")
	p.write("a", "longer")
	s.Await(servertest.ListChanged)
	servertest.Eventually(t, "the size", func() bool { return servertest.List(t, p.Conn)[0].Size == 6 })
}

func TestAFileCanBeAwaited(t *testing.T) {
	p := newProject(t).serve(live)
	s := p.Subscribe(p.uri("new/deep/a"))
	p.write("new/deep/a", "1")
	s.Await(p.uri("new/deep/a"), servertest.ListChanged)
}

func TestFoldersAreFollowed(t *testing.T) {
	p := newProject(t, "a/in/x", "b/in/x").serve(live)
	s := p.Subscribe(p.uri(""))

	p.rename("a", "c")
	s.Await(p.uri("a/in/x"), p.uri("c/in/x"), servertest.ListChanged)
	p.write("c/in/y", "")
	s.Await(p.uri("c/in/y"))

	p.rename("b", "../aside")
	p.rename("c", "b")
	p.rename("../aside", "c")
	s.Await(p.uri("b/in/x"), p.uri("b/in/y"), p.uri("c/in/x"), p.uri("c/in/y"))
	p.write("b/in/in-b", "")
	p.write("c/in/in-c", "")
	s.Await(p.uri("b/in/in-b"), p.uri("c/in/in-c"))
	p.wantNames("b/in/in-b", "b/in/x", "b/in/y", "c/in/in-c", "c/in/x")
}

func TestTheRootMayGoAndComeBack(t *testing.T) {
	p := newProject(t, "a").serve(live)
	s := p.Subscribe(p.uri(""))
	p.rename("", "../old")
	s.Await(p.uri("a"))
	p.write("b", "")
	s.Await(p.uri("b"))
	p.write("c", "")
	s.Await(p.uri("c"))
	p.wantNames("b", "c")
}

func TestIgnoreRulesAreLive(t *testing.T) {
	p := newProject(t, "out/a", "b", ".gitignore").serve(live)
	s := p.Subscribe(p.uri(""), p.uri(".env"))
	p.write(".gitignore", "out\n")
	s.Await(p.uri("out/a"), p.uri(".gitignore"), servertest.ListChanged)
	p.wantNames(".gitignore", "b")

	p.write("out/unheard", "")
	p.write(".env", "")
	p.write("c", "")
	s.Await(p.uri("c"))
	for _, name := range []string{"out/unheard", ".env", "b"} {
		if slices.Contains(s.Heard, p.uri(name)) {
			t.Errorf("heard of %s", name)
		}
	}
	p.must(os.Remove(p.path(".gitignore")))
	s.Await(p.uri("out/unheard"))
}

func TestBranchSwitch(t *testing.T) {
	p := newProject(t)
	var changed []string
	checkOut := func(branch string) {
		p.must(os.RemoveAll(p.path("src")))
		for i := range 1500 {
			name := fmt.Sprintf("src/%d/%s%d", i%30, branch, i)
			p.write(name, branch)
			changed = append(changed, p.uri(name))
		}
	}
	checkOut("old")
	s := p.serve(live).Subscribe(p.uri(""))
	checkOut("new")
	s.Await(changed...)
	p.awaitTruth()
}

func TestOverflowLosesNothing(t *testing.T) {
	p := newProject(t, "d/changed", "d/gone", "d/same")
	provider, err := files.New(live, p.dir)
	p.must(err)
	p.Fixture = servertest.Start(t, provider)
	s := p.Subscribe(p.uri(""))
	provider.LoseEvents(func() {
		p.write("d/changed", "")
		p.write("e/new", "")
		p.must(os.Remove(p.path("d/gone")))
	})
	s.Await(p.uri("d/changed"), p.uri("d/gone"), p.uri("e/new"), servertest.ListChanged)
	p.write("d/later", "")
	s.Await(p.uri("d/later"))
	if slices.Contains(s.Heard, p.uri("d/same")) {
		t.Error("an unchanged file was announced")
	}
}

func TestBeyondTheWatchLimitSubscriptionsArePolled(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("one watch covers the whole tree")
	}
	p := newProject(t, "a/x", "b/y").serve(live.WithWatchLimit(1))
	file, folder := p.Subscribe(p.uri("a/x")), p.Subscribe(p.uri("b"))
	warnings := p.Warnings()
	if !file.Polling || !folder.Polling || len(warnings) != 1 || !strings.Contains(warnings[0].Error(), "polled") {
		t.Fatalf("polling %v and %v, with warnings %v", file.Polling, folder.Polling, warnings)
	}
	if meta := string(p.Part(p.uri("a/x")).Meta); !strings.Contains(meta, `"mcpview/polling":true`) {
		t.Errorf("the read's _meta is %s", meta)
	}
	p.write("a/x", "changed")
	p.write("b/deep/z", "")
	p.wantNames("a/x", "b/deep/z", "b/y") // a listing in between must not hide the changes
	file.Await(p.uri("a/x"))
	folder.Await(p.uri("b/deep/z"), servertest.ListChanged)
	p.must(os.Remove(p.path("a/x")))
	file.Await(p.uri("a/x"))
}

// awaitTruth waits until the index agrees with a new reading of the disk.
func (p *project) awaitTruth() {
	p.t.Helper()
	want := servertest.List(p.t, (&project{t: p.t, dir: p.dir}).serve(files.Options{}).Conn)
	servertest.Eventually(p.t, "the index to match the disk", func() bool {
		return slices.Equal(servertest.List(p.t, p.Conn), want)
	})
}

func TestRandomChangesLeaveTheIndexTrue(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			name := func() string {
				parts := make([]string, 1+random.IntN(3))
				for i := range parts {
					parts[i] = string(rune('a' + random.IntN(3)))
				}
				return strings.Join(parts, "/")
			}
			p := newProject(t).serve(live)
			p.names()
			for range 3 {
				for range 150 {
					switch random.IntN(12) { // many of these fail, which is fine
					case 0:
						_ = os.RemoveAll(p.path(name()))
					case 1, 2, 3:
						_ = os.Rename(p.path(name()), p.path(name()))
					case 4, 5:
						_ = os.MkdirAll(p.path(name()), 0o755)
					case 6:
						_ = os.WriteFile(p.path(name()+"/../.gitignore"), []byte(name()), 0o644)
					case 7:
						time.Sleep(time.Duration(random.IntN(10)) * time.Millisecond) // ends batches at varying points
					default:
						_ = os.WriteFile(p.path(name()), make([]byte, random.IntN(100)), 0o644)
					}
				}
				p.awaitTruth()
			}
		})
	}
}

func BenchmarkList(b *testing.B) {
	p := newProject(b)
	for i := range 100_000 {
		p.write(fmt.Sprintf("%d/%d/file%d.txt", i/2000, i/20%100, i), "")
	}
	b.Run("from disk", func(b *testing.B) {
		p.serve(files.Options{})
		for b.Loop() {
			servertest.List(b, p.Conn)
		}
	})
	b.Run("first page", func(b *testing.B) {
		for b.Loop() {
			for range p.Resources(b.Context()) {
				break
			}
		}
	})
	b.Run("after a file is added", func(b *testing.B) {
		s := p.serve(live).Subscribe(p.uri(""))
		for i := 0; b.Loop(); i++ {
			p.write(fmt.Sprintf("7/7/added%d", i), "")
			s.Await(servertest.ListChanged)
			servertest.List(b, p.Conn)
		}
	})
	b.Run("save to notification", func(b *testing.B) {
		s := p.Subscribe(p.uri("0/0/file0.txt"))
		for b.Loop() {
			p.write("../staged", "saved")
			p.rename("../staged", "0/0/file0.txt")
			s.Await(p.uri("0/0/file0.txt"))
		}
	})
}
