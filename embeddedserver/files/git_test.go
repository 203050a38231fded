package files_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver/files"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

// TestMain keeps the developer's own git settings out of the tests.
func TestMain(m *testing.M) {
	for _, name := range []string{"XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"} {
		_ = os.Setenv(name, os.DevNull)
	}
	os.Exit(m.Run())
}

// newRepository is a project in a git repository. Its parent folder is the user's home.
func newRepository(t *testing.T, initFlags ...string) *project {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	p := newProject(t)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
			t.Setenv(name, "")
			p.must(os.Unsetenv(name))
		}
	}
	t.Setenv("HOME", p.path(".."))
	t.Setenv("GIT_CONFIG_SYSTEM", p.path("../system-config"))
	p.git("", append([]string{"init", "-b", "main"}, initFlags...)...)
	return p
}

func (p *project) git(folder string, args ...string) string {
	p.t.Helper()
	settings := []string{"-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "protocol.file.allow=always"}
	command := exec.Command("git", append(settings, args...)...)
	var problems strings.Builder
	command.Dir, command.Stderr = p.path(folder), &problems
	out, err := command.Output()
	if err != nil {
		p.t.Fatalf("git %q: %v: %s", args, err, &problems)
	}
	return string(out)
}

// shownByGit lists the files that exist, and goes into nested repositories.
func (p *project) shownByGit(folder string) (names []string) {
	for name := range strings.SplitSeq(p.git(folder, "ls-files", "-coz", "--exclude-standard"), "\x00") {
		path := filepath.ToSlash(filepath.Join(folder, name))
		if _, err := os.Stat(p.path(path + "/.git")); err == nil && name != "" {
			names = append(names, p.shownByGit(path)...)
		} else if info, err := os.Stat(p.path(path)); err == nil && !info.IsDir() {
			names = append(names, path)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// wantSameAsGit serves a folder, and compares its listing with git's. Of written, only the listed may be read.
func (p *project) wantSameAsGit(folder string, written ...string) {
	p.t.Helper()
	want := p.shownByGit(folder)
	if got := slices.Sorted(slices.Values(p.serve(files.Options{}, folder).names())); !slices.Equal(got, want) {
		p.t.Fatalf("in %q, listed\n%q, but git shows\n%q", folder, got, want)
	}
	for _, name := range written {
		if _, err := p.Read(p.t.Context(), p.uri(name)); (err == nil) != slices.Contains(want, name) {
			p.t.Errorf("reading %s: %v, but git shows %q", name, err, want)
		}
	}
}

func TestTheFilesAreThoseThatGitShows(t *testing.T) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
			folder := func() string { return pick("", "a/", "b/", "a/b/", "a/Out/", "b/a/", "in/", "in/a/") }
			patterns := func() string {
				text, lineEnd := pick("", "\ufeff"), pick("\n", "\r\n")
				for range random.IntN(4) {
					text += pick("", "", "!") + pick("", "", "/", "**/", "a/") +
						pick("*.log", "*.LOG", "x*", "b", "b/", "out/", "Out", "b/**", "y.?xt", "[xy].txt") + lineEnd
				}
				return text
			}
			p := newRepository(t, "--object-format="+pick("sha1", "sha256"))
			p.git("", "config", "index.version", pick("2", "3", "4"))
			p.git("", "config", "splitIndex.maxPercentChange", "100")
			if _, err := os.Stat(p.path(".GIT")); err != nil {
				p.git("", "config", "core.ignoreCase", pick("true", "false"))
			}
			var own, nested []string
			for range 40 {
				name := folder() + pick("x.txt", "y.txt", "x.log", "Z.log", "é b.txt")
				p.write(name, name)
				if strings.HasPrefix(name, "in/") {
					nested = append(nested, name)
				} else {
					own = append(own, name)
				}
			}
			p.write("in/x.kept", "")
			p.git("in", "init")
			p.git("in", "add", "*x.*")
			p.git("", append([]string{"add"}, own[:len(own)/2]...)...)
			p.git("", "update-index", pick("--split-index", "--no-split-index"))
			p.git("", append([]string{"rm", "--cached"}, own[:3]...)...)
			p.git("", "add", pick("--intent-to-add", "--force"), own[len(own)-1])
			for _, file := range []string{"../.config/git/ignore", ".git/info/exclude", "in/.git/info/exclude"} {
				p.write(file, patterns())
			}
			for range 4 {
				p.write(folder()+".gitignore", patterns())
			}
			p.wantSameAsGit("", slices.Concat(own, nested)...)
			p.wantSameAsGit("a")
		})
	}
}

func TestALargeSplitIndex(t *testing.T) {
	p := newRepository(t)
	for i := range 300 {
		p.write(fmt.Sprintf("%c/%s%d", 'a'+i/140, strings.Repeat("n", 150), i), "")
	}
	p.git("", "config", "splitIndex.maxPercentChange", "100")
	p.git("", "add", ".")
	p.git("", "update-index", "--index-version=4", "--split-index")
	p.git("", "rm", "-r", "--cached", "b")
	p.write(".gitignore", "*")
	p.wantSameAsGit("")
}

func TestTheGlobalIgnoreFileIsFoundAsGitFindsIt(t *testing.T) {
	const setting = "[core]\n\texcludesFile = ~/my ignore\n"
	includeIf := func(condition string) map[string]string {
		return map[string]string{"../.gitconfig": fmt.Sprintf("[includeIf %q]\npath = ~/more\n", condition)}
	}
	for name, configs := range map[string]map[string]string{
		"default":    {},
		"system":     {"../system-config": setting},
		"user":       {"../system-config": "[core]\nexcludesfile=none", "../.gitconfig": setting},
		"XDG":        {"../xdg/git/config": setting},
		"repository": {".git/config": "[CORE] ExcludesFile = \"../my\"\\\n\" ignore\" ; why\n"},
		"BOM":        {"../.gitconfig": "\ufeff# note\r\n[core]\r\nbare\r\nexcludesFile = ~/my ignore \r\n"},
		"emptied":    {"../.gitconfig": "[core]\nexcludesFile =\n[core \"x\"]\nexcludesFile = ~/my ignore"},
		"include":    {"../.gitconfig": "[include]\npath = more\n"},
		"gitdir":     includeIf("gitdir:~/project/"),
		"gitdir end": includeIf("gitdir:project/.git"),
		"gitdir/i":   includeIf("gitdir/i:./PROJECT/"),
		"elsewhere":  includeIf("gitdir:~/other/"),
		"onbranch":   includeIf("onbranch:ma*"),
		"remote":     includeIf("hasconfig:remote.*.url:https://example.com/**"),
	} {
		t.Run(name, func(t *testing.T) {
			p := newRepository(t)
			t.Setenv("XDG_CONFIG_HOME", p.path("../xdg"))
			p.git("", "remote", "add", "origin", "https://example.com/a/b")
			configs["../more"], configs["../my ignore"], configs["../xdg/git/ignore"] = setting, "a", "b"
			configs["a"], configs["b"] = "", ""
			for file, text := range configs {
				p.write(file, text)
			}
			p.wantSameAsGit("", "a", "b")
		})
	}
}

func TestSubmodulesWorktreesAndSparseIndexes(t *testing.T) {
	p := newRepository(t)
	for _, name := range []string{"a/kept.log", "b/kept.log", "../library/kept.log"} {
		p.write(name, "")
	}
	p.git("../library", "init")
	p.git("../library", "add", ".")
	p.git("../library", "commit", "-m", "x")
	p.git("", "submodule", "add", "../library", "vendor/library")
	p.git("", "add", ".")
	p.git("", "commit", "-m", "x")
	p.git("", "worktree", "add", "linked")
	p.git("", "sparse-checkout", "set", "--sparse-index", "a", "vendor", "linked")
	p.write(".git/info/exclude", "*.log\nvendor/\n")
	p.write(".git/modules/vendor/library/info/exclude", "*.tmp\n")
	written := []string{"a/new.log", "linked/new.log", "vendor/library/new.log", "vendor/library/new.tmp", "vendor/x"}
	for _, name := range written {
		p.write(name, "")
	}
	p.wantSameAsGit("", written...)
	p.wantSameAsGit("linked")
	p.wantSameAsGit("vendor/library")
}

func TestGitsOwnFilesAreLive(t *testing.T) {
	p := newRepository(t)
	for _, name := range []string{"src/a", "src/b", "src/c", "src/in/d", "src/out/deep/e"} {
		p.write(name, "")
	}
	p.write(".gitignore", "out\n")
	s := p.serve(live, "src").Subscribe(p.uri("src"))
	p.git("", "add", "-f", "src/out/deep/e")
	s.Await(p.uri("src/out/deep/e"), servertest.ListChanged)
	p.write(".git/info/exclude", "a\n")
	s.Await(p.uri("src/a"))
	p.write("../.config/git/ignore", "b\n")
	s.Await(p.uri("src/b"))
	p.write(".gitignore", "out\nd\n")
	s.Await(p.uri("src/in/d"))
	p.wantNames("src/out/deep/e", "src/c")
	p.git("src/in", "init")
	p.git("", "rm", "--cached", "src/out/deep/e")
	s.Await(p.uri("src/in/d"), p.uri("src/out/deep/e"))
	p.wantNames("src/in/d", "src/c")
}

func TestBrokenGitFilesDoNoHarm(t *testing.T) {
	p := newProject(t, "a", "b", "fake/.git/x", "fake/b")
	p.write(".git/HEAD", "ref: refs/heads/main\n")
	p.write(".git/config", "[include]\npath=config\npath=config\n[core]\nexcludesFile="+os.DevNull+"\n[\"")
	p.write(".git/index", "DIRC\x00\x00\x00\x04\x00\x00\x00\x02"+strings.Repeat("\xff", 90))
	p.write(".git/info/exclude", "\xff\xfeb\x00\r\x00\n\x00")
	p.serve(files.Options{}).wantGap("index", "a")
}

// wantGap expects a listing of these names that says it could not read a file in .git.
func (p *project) wantGap(gitFile string, names ...string) {
	p.t.Helper()
	var got []string
	var gap error
	for page, err := range p.Resources(p.t.Context()) {
		for _, listed := range page {
			got = append(got, listed.Name)
		}
		gap = err
	}
	if !slices.Equal(got, names) || !errors.Is(gap, resource.ErrIncomplete) ||
		!strings.Contains(gap.Error(), filepath.Join(".git", gitFile)) {
		p.t.Errorf("listed %q with the gap %v, want %q and a gap for %s", got, gap, names, gitFile)
	}
}

func TestAnUnreadableIndexIsANamedGap(t *testing.T) {
	p := newRepository(t)
	p.write("a", "")
	p.write("tracked.log", "")
	p.write(".git/info/exclude", "*.log\n")
	p.serve(files.Options{}).wantNames("a") // a new repository has no index, and that is no gap
	p.git("", "add", "-f", ".")
	good, err := os.ReadFile(p.path(".git/index"))
	p.must(err)
	for _, damaged := range []string{"", string(good[:len(good)/2]), "DIRC\x00\x00\x00\x09" + string(good[8:])} {
		p.write(".git/index", damaged)
		p.serve(files.Options{}).wantGap("index", "a")
	}
	p.write(".git/index", string(good))
	p.wantNames("a", "tracked.log")

	p.git("", "update-index", "--split-index")
	shared, _ := filepath.Glob(p.path(".git/sharedindex.*"))
	p.must(os.Remove(shared[0]))
	p.serve(files.Options{}).wantGap(filepath.Base(shared[0]), "a")
}
