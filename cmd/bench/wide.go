package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/content"
)

const wideGroup = "wide"

// growing is a case that mcpview runs at a size and at ten times that. Growth well over ten is a fault.
func growing(name, work string, size int, at func(l *lab, size int) contender) benchCase {
	return benchCase{group: wideGroup, name: name, prepare: func(l *lab) (string, []contender) {
		size := l.size(size)
		spelt := strings.NewReplacer("COUNT", content.Number(size), "SIZE", content.Size(size)).Replace(work)
		return spelt, []contender{at(l, size), at(l, 10*size).named("mcpview, at ten times")}
	}}
}

func wideCases() []benchCase {
	cases := []benchCase{
		growing("ls-json", "`ls --json`, COUNT resources", 20_000, listWith(load{}, "ls", "--json")),
		growing("ls-glob", "`ls 'load://**/mod*/*.json'`, COUNT resources", 20_000, listWith(load{}, "ls", "load://**/mod*/*.json")),
		growing("ls-templates", "`ls --templates`, COUNT templates", 5000, listWith(load{templates: true}, "ls", "--templates")),
		growing("ls-pages", "`ls`, COUNT resources in pages of 10", 2000, listWith(load{pageSize: 10}, "ls")),
		growing("ls-latency", "`ls`, COUNT resources in pages of 1,000, at 100 ms a reply", 2000, listWith(load{pageSize: 1000, latency: 100 * time.Millisecond}, "ls")),
		growing("ls-serve", "`ls` through `serve`, COUNT files", 5000, func(l *lab, n int) contender {
			return l.mcpview(job{argv: []string{"ls", "--", l.binary, "serve", l.files(n, nested, nil)}, lines: n})
		}),
		growing("ls-flat-folder", "`ls`, one folder of COUNT files", 20_000, func(l *lab, n int) contender {
			return l.mcpview(job{argv: []string{"ls", "-s", l.files(n, marker, nil)}, lines: n})
		}),
		growing("cat-blob", "`cat`, a blob of SIZE", 4*megabyte, func(l *lab, n int) contender {
			s := l.server(load{count: 1, document: noise(n), blob: true})
			return l.mcpview(s.expecting(readMethod, s.args("cat", s.uri(0))))
		}),
		growing("cat-unicode", "`cat`, SIZE that is not ASCII", 4*megabyte, documentWith(unicodeForm, "cat")),
		growing("stat", "`stat`, SIZE", megabyte, documentWith(jsonForm, "stat")),
		growing("stat-unicode", "`stat`, SIZE that is not ASCII", megabyte, documentWith(unicodeForm, "stat")),
		growing("grep-folder", "`grep`, COUNT files of 4 kB", 1000, folderWith("grep", lastWord)),
		growing("grep-stdio", "`grep`, COUNT resources", 1000, listWith(load{}, "grep", firstWord)),
		growing("grep-latency", "`grep`, COUNT resources at 100 ms a reply", 40, listWith(load{latency: 100 * time.Millisecond}, "grep", firstWord)),
		growing("pack-folder", "`pack`, COUNT files of 4 kB", 300, folderWith("pack", "file://**")),
		growing("pack-stdio", "`pack`, COUNT resources", 500, listWith(load{}, "pack", "load://**")),
		growing("check", "`check --all` through `serve`, COUNT files", 500, func(l *lab, n int) contender {
			return l.mcpview(job{argv: []string{"check", "--all", "--", l.binary, "serve", l.files(n, nested, nil)}})
		}),
		growing("sqlite-page", "`cat`, a page of COUNT rows", 10_000, func(l *lab, n int) contender {
			return l.mcpview(job{argv: []string{"cat", fmt.Sprint("mcp://database/load/items?limit=", n), "-s", l.database(n)}, bytes: 30 * n})
		}),
		growing("sqlite-row", "`cat`, the last of COUNT rows", 100_000, func(l *lab, n int) contender {
			return l.mcpview(job{argv: []string{"cat", fmt.Sprint("mcp://database/load/items/", n), "-s", l.database(n)}, bytes: 30})
		}),
		growing("config", "`servers`, with a config file of SIZE", 2*megabyte, func(l *lab, n int) contender {
			file := fmt.Appendf(nil, `{"history": %s, "mcpServers": {"one": {"command": "one"}}}`, jsonForm.document(n))
			return l.mcpview(job{argv: []string{"servers", "--config", l.write(filepath.Join(l.folder(), "large.json"), file)}, lines: 2})
		}),
		growing("search", "Search to the last line of SIZE", megabyte, inPreview(codeForm, func(s *session) {
			s.Press("enter", "/")
			s.time(func() { s.Type(lastWord[:5] + "\r") }, lastWord)
		})),
		growing("jump", "Jump to the end of SIZE of JSON", megabyte, inPreview(jsonForm, func(s *session) {
			s.time(func() { s.Press("enter", "G") }, lastWord)
		})),
		growing("diff", "A save to its diff, in SIZE", megabyte, diffCase),
	}
	for _, endpoint := range []struct{ name, path string }{{"http", "/mcp"}, {"sse", "/sse"}} {
		cases = append(cases,
			growing(endpoint.name+"-ls", "`ls`, COUNT resources", 20_000, func(l *lab, n int) contender {
				s := l.server(load{count: n})
				return l.mcpview(s.expecting(listMethod, []string{"ls", "-s", s.url(endpoint.path)}))
			}),
			growing(endpoint.name+"-cat", "`cat`, SIZE", 4*megabyte, func(l *lab, n int) contender {
				s := l.server(load{count: 1, document: jsonForm.document(n)})
				return l.mcpview(s.expecting(readMethod, []string{"cat", s.uri(0), "-s", s.url(endpoint.path)}))
			}))
	}
	for _, shape := range shapes {
		cases = append(cases,
			growing("tree-"+shape.name, "`ls --tree`, COUNT "+shape.description, 20_000, listWith(load{uri: shape.uri}, "ls", "--tree")),
			growing("browse-"+shape.name, "Launch to the whole tree, COUNT "+shape.description, 20_000, func(l *lab, n int) contender {
				return l.browser(l.server(load{count: n, uri: shape.uri}).args(), func(s *session) {
					s.awaitListing(n)
					s.record(s.launched, marker(0))
				})
			}))
	}
	for _, f := range []form{jsonForm, csvForm, markdownForm, xmlForm, codeForm, unicodeForm} {
		cases = append(cases, growing("view-"+f.extension, "Launch to first screen, a file of SIZE", megabyte, func(l *lab, n int) contender {
			return l.browser([]string{l.documentFile(f, n)}, firstPreview(firstWord))
		}))
	}
	return append(cases, growing("view-hex", "Launch to first screen, a file of SIZE", megabyte, func(l *lab, n int) contender {
		return l.browser([]string{l.write(filepath.Join(l.folder(), "load.bin"), append([]byte("\x00"+firstWord), noise(n)...))}, firstPreview(firstWord))
	}))
}

// shapes are listings unlike the one that the main cases use.
var shapes = []struct {
	name, description string
	uri               func(int) string
}{
	{"flat", "URIs in one folder", func(i int) string { return fmt.Sprintf("load://flat/item%07d.json", i) }},
	{"deep", "URIs 50 deep", func(i int) string {
		return fmt.Sprintf("load://deep/%s/item%07d.json", strings.Join(strings.Split(fmt.Sprintf("%050b", i/4), ""), "/"), i)
	}},
	{"long", "URIs of 500 bytes", func(i int) string {
		return fmt.Sprintf("load://long/%s%d/item%07d.json", strings.Repeat("segment-", 58), i/100, i)
	}},
	{"unicode", "URIs that are not ASCII", func(i int) string {
		return fmt.Sprintf("load://资源/Ελληνικά%d/%%E8%%AF%%B4%%E6%%98%%8E%d/item%07d.json", i/1000, i/50, i)
	}},
}

// listWith runs a command that prints at least a line for each of a load's resources.
func listWith(spec load, words ...string) func(*lab, int) contender {
	return func(l *lab, count int) contender {
		spec.count = count
		return l.mcpview(job{argv: l.server(spec).args(words...), lines: count})
	}
}

func folderWith(words ...string) func(*lab, int) contender {
	return func(l *lab, count int) contender {
		return l.mcpview(job{argv: append([]string{"-s", l.files(count, nested, codeForm.document(4000))}, words...), lines: count})
	}
}

func documentWith(f form, command string) func(*lab, int) contender {
	return func(l *lab, size int) contender {
		s := l.server(load{count: 1, document: f.document(size)})
		return l.mcpview(job{argv: s.args(command, s.uri(0)), lines: 1})
	}
}

func (l *lab) documentFile(f form, size int) string {
	return l.write(filepath.Join(l.folder(), "load."+f.extension), f.document(size))
}

func inPreview(f form, script func(*session)) func(*lab, int) contender {
	return func(l *lab, size int) contender {
		return l.browser([]string{l.documentFile(f, size)}, func(s *session) {
			s.await(firstWord)
			script(s)
		})
	}
}

func diffCase(l *lab, size int) contender {
	path, staged := l.documentFile(codeForm, size), filepath.Join(l.folder(), "staged")
	document, runs := string(codeForm.document(size)), 0
	return l.browser([]string{path}, func(s *session) {
		s.await(firstWord)
		runs++
		before, after := fmt.Sprint("// EDIT", runs-1, "."), fmt.Sprint("// EDIT", runs, ".")
		s.check(os.WriteFile(staged, []byte(after+"\n"+document), 0o644))
		began := time.Now()
		s.check(os.Rename(staged, path))
		s.await(after)
		s.Press("d")
		if runs == 1 {
			before = after // The first run, which is not timed, has no line to remove.
		}
		s.record(began, before)
	})
}
