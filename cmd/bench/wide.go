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

// growthCase is a case that mcpview runs at a size and at ten times that. Growth well over ten is a fault.
func growthCase(name, work string, size int, at func(r *runner, size int) program) benchCase {
	return benchCase{group: wideGroup, name: name, prepare: func(r *runner) (string, []program) {
		size := r.size(size)
		spelt := strings.NewReplacer("COUNT", content.Number(size), "SIZE", content.Size(size)).Replace(work)
		return spelt, []program{at(r, size), at(r, 10*size).named("mcpview, at ten times")}
	}}
}

func wideCases() []benchCase {
	cases := []benchCase{
		growthCase("ls-json", "`ls --json`, COUNT resources", 20_000, listWith(load{}, "ls", "--json")),
		growthCase("ls-glob", "`ls 'load://**/mod*/*.json'`, COUNT resources", 20_000,
			listWith(load{}, "ls", "load://**/mod*/*.json")),
		growthCase("ls-templates", "`ls --templates`, COUNT templates", 5000,
			listWith(load{templates: true}, "ls", "--templates")),
		growthCase("ls-pages", "`ls`, COUNT resources in pages of 10", 2000, listWith(load{pageSize: 10}, "ls")),
		growthCase("ls-latency", "`ls`, COUNT resources in pages of 1,000, at 100 ms a reply", 2000,
			listWith(load{pageSize: 1000, latency: 100 * time.Millisecond}, "ls")),
		growthCase("ls-serve", "`ls` through `serve`, COUNT files", 5000, func(r *runner, n int) program {
			argv := []string{"ls", "--", r.binary, "serve", r.files(n, nestedPath, nil)}
			return r.mcpview(timedCommand{argv: argv, lines: n})
		}),
		growthCase("ls-flat-folder", "`ls`, one folder of COUNT files", 20_000, func(r *runner, n int) program {
			return r.mcpview(timedCommand{argv: []string{"ls", "-s", r.files(n, marker, nil)}, lines: n})
		}),
		growthCase("cat-blob", "`cat`, a blob of SIZE", 4*megabyte, func(r *runner, n int) program {
			s := r.server(load{count: 1, document: randomBytes(n), blob: true})
			return r.mcpview(s.expecting(readMethod, s.args("cat", s.uri(0))))
		}),
		growthCase("cat-unicode", "`cat`, SIZE that is not ASCII", 4*megabyte, documentWith(unicodeFormat, "cat")),
		growthCase("stat", "`stat`, SIZE", megabyte, documentWith(jsonFormat, "stat")),
		growthCase("stat-unicode", "`stat`, SIZE that is not ASCII", megabyte, documentWith(unicodeFormat, "stat")),
		growthCase("grep-folder", "`grep`, COUNT files of 4 kB", 1000, folderWith("grep", lastWord)),
		growthCase("grep-stdio", "`grep`, COUNT resources", 1000, listWith(load{}, "grep", firstWord)),
		growthCase("grep-latency", "`grep`, COUNT resources at 100 ms a reply", 40,
			listWith(load{latency: 100 * time.Millisecond}, "grep", firstWord)),
		growthCase("pack-folder", "`pack`, COUNT files of 4 kB", 300, folderWith("pack", "file://**")),
		growthCase("pack-stdio", "`pack`, COUNT resources", 500, listWith(load{}, "pack", "load://**")),
		growthCase("check", "`check --all` through `serve`, COUNT files", 500, func(r *runner, n int) program {
			argv := []string{"check", "--all", "--", r.binary, "serve", r.files(n, nestedPath, nil)}
			return r.mcpview(timedCommand{argv: argv})
		}),
		growthCase("sqlite-page", "`cat`, a page of COUNT rows", 10_000, func(r *runner, n int) program {
			argv := []string{"cat", fmt.Sprint("mcp://database/load/items?limit=", n), "-s", r.database(n)}
			return r.mcpview(timedCommand{argv: argv, bytes: 30 * n})
		}),
		growthCase("sqlite-row", "`cat`, the last of COUNT rows", 100_000, func(r *runner, n int) program {
			argv := []string{"cat", fmt.Sprint("mcp://database/load/items/", n), "-s", r.database(n)}
			return r.mcpview(timedCommand{argv: argv, bytes: 30})
		}),
		growthCase("config", "`servers`, with a config file of SIZE", 2*megabyte, func(r *runner, n int) program {
			const config = `{"history": %s, "mcpServers": {"one": {"command": "one"}}}`
			file := fmt.Appendf(nil, config, jsonFormat.document(n))
			argv := []string{"servers", "--config", r.write(filepath.Join(r.folder(), "large.json"), file)}
			return r.mcpview(timedCommand{argv: argv, lines: 2})
		}),
		growthCase("search", "Search to the last line of SIZE", megabyte, inPreview(codeFormat, func(s *session) {
			s.Press("enter", "/")
			s.time(func() { s.Type(lastWord[:5] + "\r") }, lastWord)
		})),
		growthCase("jump", "Jump to the end of SIZE of JSON", megabyte, inPreview(jsonFormat, func(s *session) {
			s.time(func() { s.Press("enter", "G") }, lastWord)
		})),
		growthCase("diff", "A save to its diff, in SIZE", megabyte, diffCase),
	}
	for _, endpoint := range []struct{ name, path string }{{"http", "/mcp"}, {"sse", "/sse"}} {
		cases = append(cases,
			growthCase(endpoint.name+"-ls", "`ls`, COUNT resources", 20_000, func(r *runner, n int) program {
				s := r.server(load{count: n})
				return r.mcpview(s.expecting(listMethod, []string{"ls", "-s", s.url(endpoint.path)}))
			}),
			growthCase(endpoint.name+"-cat", "`cat`, SIZE", 4*megabyte, func(r *runner, n int) program {
				s := r.server(load{count: 1, document: jsonFormat.document(n)})
				return r.mcpview(s.expecting(readMethod, []string{"cat", s.uri(0), "-s", s.url(endpoint.path)}))
			}))
	}
	for _, shape := range shapes {
		cases = append(cases,
			growthCase("tree-"+shape.name, "`ls --tree`, COUNT "+shape.description, 20_000,
				listWith(load{uri: shape.uri}, "ls", "--tree")),
			growthCase("browse-"+shape.name, "Launch to the whole tree, COUNT "+shape.description, 20_000,
				func(r *runner, n int) program {
					return r.browser(r.server(load{count: n, uri: shape.uri}).args(), func(s *session) {
						s.awaitListing(n)
						s.record(s.launched, marker(0))
					})
				}))
	}
	for _, f := range []format{jsonFormat, csvFormat, markdownFormat, xmlFormat, codeFormat, unicodeFormat} {
		cases = append(cases, growthCase("view-"+f.extension, "Launch to first screen, a file of SIZE", megabyte,
			func(r *runner, n int) program {
				return r.browser([]string{r.documentFile(f, n)}, firstPreview(firstWord))
			}))
	}
	return append(cases, growthCase("view-hex", "Launch to first screen, a file of SIZE", megabyte,
		func(r *runner, n int) program {
			data := append([]byte("\x00"+firstWord), randomBytes(n)...)
			return r.browser([]string{r.write(filepath.Join(r.folder(), "load.bin"), data)}, firstPreview(firstWord))
		}))
}

// shapes are listings unlike the one that the main cases use.
var shapes = []struct {
	name, description string
	uri               func(int) string
}{
	{"flat", "URIs in one folder", func(i int) string { return fmt.Sprintf("load://flat/item%07d.json", i) }},
	{"deep", "URIs 50 deep", func(i int) string {
		folders := strings.Join(strings.Split(fmt.Sprintf("%050b", i/4), ""), "/")
		return fmt.Sprintf("load://deep/%s/item%07d.json", folders, i)
	}},
	{"long", "URIs of 500 bytes", func(i int) string {
		return fmt.Sprintf("load://long/%s%d/item%07d.json", strings.Repeat("segment-", 58), i/100, i)
	}},
	{"unicode", "URIs that are not ASCII", func(i int) string {
		return fmt.Sprintf("load://资源/Ελληνικά%d/%%E8%%AF%%B4%%E6%%98%%8E%d/item%07d.json", i/1000, i/50, i)
	}},
}

// listWith runs a command that prints at least a line for each of a load's resources.
func listWith(spec load, words ...string) func(*runner, int) program {
	return func(r *runner, count int) program {
		spec.count = count
		return r.mcpview(timedCommand{argv: r.server(spec).args(words...), lines: count})
	}
}

func folderWith(words ...string) func(*runner, int) program {
	return func(r *runner, count int) program {
		argv := append([]string{"-s", r.files(count, nestedPath, codeFormat.document(4000))}, words...)
		return r.mcpview(timedCommand{argv: argv, lines: count})
	}
}

func documentWith(f format, command string) func(*runner, int) program {
	return func(r *runner, size int) program {
		s := r.server(load{count: 1, document: f.document(size)})
		return r.mcpview(timedCommand{argv: s.args(command, s.uri(0)), lines: 1})
	}
}

func (r *runner) documentFile(f format, size int) string {
	return r.write(filepath.Join(r.folder(), "load."+f.extension), f.document(size))
}

func inPreview(f format, script func(*session)) func(*runner, int) program {
	return func(r *runner, size int) program {
		return r.browser([]string{r.documentFile(f, size)}, func(s *session) {
			s.await(firstWord)
			script(s)
		})
	}
}

func diffCase(r *runner, size int) program {
	path, staged := r.documentFile(codeFormat, size), filepath.Join(r.folder(), "staged")
	document, runs := string(codeFormat.document(size)), 0
	return r.browser([]string{path}, func(s *session) {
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
