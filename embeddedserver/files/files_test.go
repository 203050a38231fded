package files_test

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/files"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

// project is a served folder that has a parent of its own.
type project struct {
	*servertest.Fixture
	t   testing.TB
	dir string
}

func newProject(t testing.TB, names ...string) *project {
	p := &project{t: t, dir: filepath.Join(t.TempDir(), "project")}
	p.must(os.Mkdir(p.dir, 0o755))
	for _, name := range names {
		p.write(name, name)
	}
	return p
}

func (p *project) serve(options files.Options, names ...string) *project {
	paths := []string{p.dir}
	if names != nil {
		paths = nil
	}
	for _, name := range names {
		paths = append(paths, p.path(name))
	}
	provider, err := files.New(options, paths...)
	p.must(err)
	p.Fixture = servertest.Start(p.t, provider)
	return p
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

func (p *project) encoded(name string) string {
	return resource.EscapePath(strings.TrimPrefix(filepath.ToSlash(p.path(name)), "/"))
}

func (p *project) uri(name string) string { return "file:///" + p.encoded(name) }

func (p *project) write(name, data string) {
	p.t.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.must(os.WriteFile(p.path(name), []byte(data), 0o644))
}

func (p *project) rename(from, to string) { p.must(os.Rename(p.path(from), p.path(to))) }

func (p *project) link(name, target string) {
	if err := os.Symlink(target, p.path(name)); err != nil {
		p.t.Skip(err)
	}
}

func (p *project) names() (names []string) {
	for _, uri := range p.URIs() {
		name, err := url.PathUnescape(strings.TrimPrefix(uri, p.uri("")+"/"))
		p.must(err)
		names = append(names, name)
	}
	return names
}

func (p *project) wantNames(want ...string) {
	p.t.Helper()
	if got := p.names(); !slices.Equal(got, want) {
		p.t.Errorf("listed %q, want %q", got, want)
	}
}

func TestListingIsInTreeOrder(t *testing.T) {
	want := []string{"a/z/deep.txt", "a/B.txt", "a/c.txt", "v9/x", "v10/x", "a.txt", "file2", "File10"}
	p := newProject(t, want...).serve(files.Options{})
	p.wantNames(want...)
	first := servertest.List(t, p.Conn)[0]
	info, _ := os.Stat(p.path(want[0]))
	if first.Name != "deep.txt" || first.MIMEType != "text/plain" || first.Size != 12 ||
		first.Modified().UnixMilli() != info.ModTime().UnixMilli() {
		t.Errorf("got %+v", first)
	}
	p.write("a/new", "")
	if !slices.Contains(p.names(), "a/new") {
		t.Error("a listing that is not live must read the disk again")
	}
}

func TestAnotherProcessContinuesAListing(t *testing.T) {
	var want []string
	for i := range 2500 {
		want = append(want, fmt.Sprintf("d%d/f%d.txt", i/700, i))
	}
	p := newProject(t, want...)
	p.write(".gitignore", "*5.txt\n.gitignore\n")
	want = slices.DeleteFunc(want, func(name string) bool { return strings.HasSuffix(name, "5.txt") })
	var got []string
	for cursor, pages := "", 0; pages == 0 || cursor != ""; pages++ {
		replica, err := files.New(files.Options{}, p.dir)
		p.must(err)
		entries, next, err := replica.List(t.Context(), cursor)
		p.must(err)
		for _, entry := range entries {
			got = append(got, strings.TrimPrefix(entry.URI, p.uri("")+"/"))
		}
		cursor = next
		if pages == 0 && next == "" {
			t.Fatal("one page held everything")
		}
		p.must(os.Remove(p.path(got[len(got)-1]))) // the file that the cursor names
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %d files, want %d in order", len(got), len(want))
	}
}

func TestAQuickFirstPageOfAHugeFolderListsEachFileOnce(t *testing.T) {
	var want []string
	for i := range 5000 {
		want = append(want, fmt.Sprintf("huge/%d%s", i, strings.Repeat("x", 240)))
	}
	p := newProject(t, want...)
	if info, _ := os.Stat(p.path("huge")); info.Size() < 1<<20 {
		t.Skip("a folder's size says little on this file system")
	}
	options := files.Options{Live: true, QuickFirstPage: true}
	got := p.serve(options).names()
	if slices.Equal(got, want) || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("listed %d of %d; some must come out of turn", len(got), len(want))
	}
	p.write("first/a", "")
	if got := p.serve(options).names(); !slices.Equal(got, append([]string{"first/a"}, want...)) {
		t.Error("with another file to show first, the order must be kept")
	}
}

func TestEveryListedFileReadsBack(t *testing.T) {
	contents := map[string]string{
		"a b.md": "space", "a%20b.md": "percent", "h#1.txt": "hash",
		"a+b;c,d=e": "signs", "资源/说明.txt": "资源", "empty": "",
		"latin1.txt": "caf\xe9\r\n", "bom.txt": "\xef\xbb\xbfx",
		"late-nul.txt": strings.Repeat("x", 9000) + "\x00", "text.png": "not a picture",
	}
	if runtime.GOOS == "linux" {
		for _, name := range []string{"q?.txt", "new\nline", "back\\slash", "caf\xe9", " ", "...", "{x}"} {
			contents[name] = name
		}
	}
	p := newProject(t)
	for name, data := range contents {
		p.write(name, data)
	}
	p.serve(files.Options{})
	remote := servertest.Connect(t, client.Target{URL: servertest.Listen(t, p.Server, embeddedserver.Guard{}) + "/mcp"})
	listed := servertest.List(t, remote)
	if len(listed) != len(contents) {
		t.Fatalf("listed %d of %d", len(listed), len(contents))
	}
	for i, name := range p.names() {
		reading, err := remote.Read(t.Context(), listed[i].URI)
		p.must(err)
		part := reading.Parts[0]
		sum := fmt.Sprintf("%x", sha256.Sum256([]byte(contents[name])))
		if part.Data != contents[name] || !strings.Contains(string(part.Meta), sum) {
			t.Errorf("%q read back as %.20q with %s", name, part.Data, part.Meta)
		}
	}
	if deviations := remote.Deviations(); len(deviations) > 0 {
		t.Errorf("the client found %+v", deviations)
	}
}

func TestTypes(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
	p := newProject(t).serve(files.Options{})
	for _, c := range []struct {
		name, data, want string
		blob             bool
	}{
		{"a.txt", "x", "text/plain", false}, {"a.HTM", "x", "text/html", false}, {"a.css", "x", "text/css", false},
		{"a.Js", "x", "application/javascript", false},
		{"a.json", "x", "application/json", false}, {"a.xml", "x", "application/xml", false},
		{"a.MD", "x", "text/markdown", false}, {"a.csv", "x", "text/csv", false},
		{"a.java", "x", "text/x-java-source", false},
		{"a.py", "x", "text/x-python", false}, {"a.cpp", "x", "text/x-c", false}, {"a.h", "x", "text/x-c", false},
		{"a.unheard", "<html></html>", "text/plain", false}, {"Makefile", "x", "text/x-makefile", false},
		{"picture.txt", png, "image/png", true}, {"a.png", png, "image/png", true},
		{"a.bin", "\x00\xde\xad\xbe", "application/octet-stream", true},
		{"wide.csv", "\xff\xfea\x00,\x00b\x00", "text/csv", true},
		{"old.md", "caf\xe9", "text/markdown", true}, {"a.pdf", "%PDF-1.4\n", "application/pdf", true},
		{"near.txt", strings.Repeat("x", 8191) + "\x00", "application/octet-stream", true},
		{"far.txt", strings.Repeat("x", 8192) + "\x00", "text/plain", false},
	} {
		p.write(c.name, c.data)
		if part := p.Part(p.uri(c.name)); part.MIMEType != c.want || part.Blob != c.blob || part.Data != c.data {
			t.Errorf("%s is %s, blob %v; want %s, %v", c.name, part.MIMEType, part.Blob, c.want, c.blob)
		}
	}
}

func TestTemplatesLeadToTheSameFile(t *testing.T) {
	const name = "docs/é a.txt"
	p := newProject(t, name).serve(files.Options{})
	for _, uri := range []string{
		"file://content/" + p.encoded(name),
		"file://content/" + url.PathEscape(filepath.ToSlash(p.path(name))), "file://localhost/" + p.encoded(name),
		"mcp://file/docs/%C3%A9%20a.txt", "mcp://file/" + url.PathEscape(name),
		"mcp://file/" + name, "mcp://file/docs/../" + name,
	} {
		if part := p.Part(uri); part.Data != name || part.URI != uri {
			t.Errorf("%s gave %+v", uri, part)
		}
	}
}

func TestMetadata(t *testing.T) {
	p := newProject(t, "docs/.a").serve(files.Options{})
	p.link("alias", "docs/.a")
	read := func(name string) files.Metadata {
		return servertest.Decode[files.Metadata](t, p.Part("file://metadata/"+p.encoded(name)).Data)
	}
	got := read("docs/.a")
	want := files.Metadata{
		Name: ".a", Path: p.path("docs/.a"), Size: 7, LastModified: got.LastModified, CreationTime: got.CreationTime,
		IsRegularFile: true, IsHidden: true, IsReadable: true, IsWritable: true,
	}
	if got != want || got.LastModified == "" {
		t.Errorf("got %+v", got)
	}
	if folder := read("docs"); folder.Size != 0 || !folder.IsDirectory || folder.IsRegularFile {
		t.Errorf("a folder: %+v", folder)
	}
	if link := read("alias"); !link.IsSymbolicLink || link.Size != 7 || link.IsHidden {
		t.Errorf("a link: %+v", link)
	}
	if meta := string(p.Part(p.uri("docs/.a")).Meta); !strings.Contains(meta, `"mcpview/file":{"name":".a"`) {
		t.Errorf("a read's _meta is %s", meta)
	}
}

func TestErrorsAreDistinct(t *testing.T) {
	p := newProject(t, "docs/a").serve(files.Options{MaxFile: 100})
	p.write("at-limit", strings.Repeat("x", 100))
	p.write("huge", "")
	p.must(os.Truncate(p.path("huge"), 1<<30))
	p.Part(p.uri("at-limit"))
	for uri, want := range map[string]string{
		p.uri("nope"): "not-found", p.uri("docs/a/b"): "not-found",
		p.uri(strings.Repeat("n", 5000)): "not-found", "other://x": "not-found",
		p.uri("") + "/%zz": "invalid-uri", p.uri("") + "/a%00": "invalid-uri",
		"file://host/a": "invalid-uri", "a.txt": "invalid-uri",
		"mcp://file/" + strings.Repeat("a/", 255):     "not-found",
		"mcp://file/" + strings.Repeat("a/", 100_000): "invalid-uri",
		p.uri("docs"): "not-a-file", p.uri(""): "not-a-file", p.uri("huge"): "too-large", p.uri(".env"): "withheld",
	} {
		p.WantRefusal(uri, want)
	}
	if os.Geteuid() > 0 {
		p.must(os.Chmod(p.path("docs/a"), 0))
		p.WantRefusal(p.uri("docs/a"), "permission-denied")
	}
	p.link("loop", "loop")
	p.WantRefusal(p.uri("loop"), "io")
}

func TestNothingOutsideTheRootIsRead(t *testing.T) {
	p := newProject(t, "in.txt", ".env", "../project-next-door/secret")
	p.link("out", "../project-next-door/secret")
	p.link("out-folder", p.path("../project-next-door"))
	p.link("to-env", ".env")
	p.link("relative", "in.txt")
	p.link("absolute", p.path("in.txt"))
	p.link("self", ".")
	p.serve(files.Options{}).wantNames("absolute", "in.txt", "relative")
	for _, name := range []string{"absolute", "relative", "self/in.txt"} {
		if got := p.Part(p.uri(name)).Data; got != "in.txt" {
			t.Errorf("%s gave %q", name, got)
		}
	}
	outside := p.encoded("../project-next-door/secret")
	for _, uri := range []string{
		"file:///" + outside, "file://content/" + outside,
		"file://metadata/" + outside, p.uri("out"), p.uri("out-folder/secret"),
		"file://metadata/" + p.encoded("out"), "file://metadata/" + p.encoded(".."),
		p.uri("") + "/%2e%2e/project-next-door/secret",
		"mcp://file/../project-next-door/secret", "mcp://file/..%2Fproject-next-door%2Fsecret", "mcp://file/" + outside,
	} {
		p.WantRefusal(uri, "not-found")
	}
	_, there := p.Refusal(p.uri("out-folder/secret"))
	if _, absent := p.Refusal(p.uri("out-folder/absent")); there != absent {
		t.Errorf("the errors tell what exists outside: %q and %q", there, absent)
	}
	p.WantRefusal(p.uri("to-env"), "withheld")
	p.WantRefusal(p.uri("self/.env"), "withheld")
}

func TestWhatIsWithheld(t *testing.T) {
	served := []string{
		".github/ci.yml", "sub/.gitignore", "sub/back.log", ".editorconfig",
		".env.example", ".gitignore", "build.txt", "id_rsa.pub", "keep.log",
	}
	withheld := []string{
		".git/config", "a.log", "build/keep.log", "sub/local", "sub/a.log", ".env",
		"sub/.ENV.local", ".ssh/config", "sub/.aws/credentials", "tls.key", "id_ed25519",
	}
	p := newProject(t, slices.Concat(served, withheld)...)
	p.write(".gitignore", "\ufeffbuild/\r\n# logs\r\n*.log\r\n!keep.log\r\n")
	p.write("sub/.gitignore", "/local\n!back.log\n")
	p.serve(files.Options{}).wantNames(served...)
	for _, name := range withheld {
		for _, prefix := range []string{"file:///", "file://metadata/"} {
			p.WantRefusal(prefix+p.encoded(name), "withheld")
		}
	}
	p.serve(files.Options{}, "sub").wantNames("sub/.gitignore", "sub/back.log") // the repository's rules reach down
	p.serve(files.Options{}, "build").wantNames("build/keep.log")               // but not into a named folder
	p.serve(files.Options{}, ".env", "a.log").wantNames(".env", "a.log")
	p.Part(p.uri(".env"))
	p.WantRefusal(p.uri("keep.log"), "not-found")

	if got := p.serve(files.Options{All: true}).names(); len(got) != len(served)+len(withheld) {
		t.Errorf("All listed %q", got)
	}
	p.Part(p.uri(".git/config"))
}

func TestIncludeAndExclude(t *testing.T) {
	p := newProject(t, "docs/old/a.md", "docs/b.MD", "docs/c.txt", "src/docs/d.go", "e.md", ".ssh/f.md")
	p.serve(files.Options{Include: []string{"*.md"}, Exclude: []string{"old/"}}).wantNames("docs/b.MD", "e.md")
	p.WantRefusal(p.uri("docs/c.txt"), "withheld")
	p.WantRefusal(p.uri("docs/old/a.md"), "withheld")
	p.serve(files.Options{Include: []string{"./docs/*.{md,txt}"}}).wantNames("docs/b.MD", "docs/c.txt")
	p.serve(files.Options{Include: []string{"src"}}).wantNames("src/docs/d.go")
	p.serve(files.Options{All: true, Exclude: []string{"/docs", "*.go"}}).wantNames(".ssh/f.md", "e.md")
	if _, err := files.New(files.Options{Include: []string{"[a"}}, p.dir); err == nil {
		t.Error("a broken glob was accepted")
	}
}

func TestSeveralRoots(t *testing.T) {
	p := newProject(t, "a/x", "a/in/y", "b/z", "c/w").serve(files.Options{}, "b", "a/in", "a", "a/x", "b")
	p.wantNames("b/z", "a/in/y", "a/x")
	if got := p.Part("mcp://file/x").Data; got != "a/x" {
		t.Errorf("got %q", got)
	}
	p.WantRefusal(p.uri("c/w"), "not-found")
}

func TestPathCompletion(t *testing.T) {
	p := newProject(t, "docs/a.md", "docs/b.md", "Dockerfile", ".env", ".git/config", "../project-next-door/x")
	p.serve(files.Options{})
	relative := func(typed string) resource.Completion {
		return resource.Completion{Template: "mcp://file/{path}", Argument: "path", Value: typed}
	}
	p.WantCompletions(relative(""), "Dockerfile", "docs/")
	p.WantCompletions(relative("docs/b"), "docs/b.md")
	p.WantCompletions(relative(".git/"))
	p.WantCompletions(relative("../"))
	root := filepath.ToSlash(p.dir)
	absolute := func(kind, typed string) resource.Completion {
		return resource.Completion{Template: "file://" + kind + "/{path}", Argument: "path", Value: typed}
	}
	p.WantCompletions(absolute("content", root[:len(root)-3]), root+"/")
	p.WantCompletions(absolute("metadata", root+"/docs/a"), root+"/docs/a.md")
}

func FuzzReadStaysInside(f *testing.F) {
	p := newProject(f, "in/a", ".env", "../outside")
	provider, err := files.New(files.Options{}, p.dir)
	p.must(err)
	for _, seed := range []string{"in/a", "../outside", "%2e%2e%2foutside", "in/../.env", "in//./a/", `..\outside`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, tail string) {
		for _, prefix := range []string{"mcp://file/", p.uri("") + "/", "file://content/" + p.encoded("")} {
			if content, err := provider.Read(t.Context(), prefix+tail); err == nil && string(content.Data) != "in/a" {
				t.Errorf("%s gave %q", prefix+tail, content.Data)
			}
		}
	})
}

func TestRenamedCredentialsAreWithheld(t *testing.T) {
	served := []string{".env-prod.example", ".environment", "id_rsa.pub", "id_rsa_test.go", "notes.bak"}
	withheld := []string{
		".env~", ".env-prod", ".env_local", ".dev.vars", "id_rsa.bak",
		"id_ed25519_work", "ssh_host_rsa_key", "tls.key.old", "terraform.tfstate.backup",
	}
	p := newProject(t, slices.Concat(served, withheld)...).serve(files.Options{})
	p.wantNames(served...)
	for _, name := range withheld {
		p.WantRefusal(p.uri(name), "withheld")
	}
}
