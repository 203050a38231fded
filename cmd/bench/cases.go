package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/content"
)

const (
	mainGroup = "main"
	megabyte  = 1_000_000
	million   = 1_000_000
)

func mainCases() []benchCase {
	return []benchCase{
		{mainGroup, "ls-100k", "3x the stock client, then toward the floor", listCase(100_000)},
		{mainGroup, "cat-10mb", "4x the stock client", catCase},
		{mainGroup, "ls-100", "10x Inspector", listCase(100)},
		{mainGroup, "launch-100", "10x Inspector", launchCase(100)},
		{mainGroup, "launch-100k", "2x the stock client; under 90 MB", launchCase(100_000)},
		{mainGroup, "launch-10mb", "2x the stock client; under 90 MB", launchDocumentCase},
		{mainGroup, "key-1m", "at most 1.5x the time at 100; p99 under 16 ms; under 500 MB", keyCase},
		{mainGroup, "key-listing", "p99 under 16 ms", keyWhileListingCase},
		{mainGroup, "filter-first", "50 ms", filterCase(false)},
		{mainGroup, "filter-all", "no slower than fzf", filterCase(true)},
		{mainGroup, "notify", "median under 16 ms", notifyCase},
		{mainGroup, "notify-storm", "the last state is shown", stormCase},
		{mainGroup, "file-added", "200 ms", fileAddedCase},
		{mainGroup, "file-added-keys", "no key delayed", keysWhileAddingCase},
		{mainGroup, "idle", "no measurable CPU", idleCase},
		{mainGroup, "idle-memory", "flat memory", enduranceCase},
		{mainGroup, "folder-ls", "at most twice the time of find; under 150 MB", folderListCase},
		{mainGroup, "folder-launch", "100 ms", folderLaunchCase},
		{mainGroup, "folder-save", "50 ms", saveCase},
		{mainGroup, "pack-go", "2x repomix; under 150 MB", packCase},
		{mainGroup, "pack-slow", "2 s", slowPackCase},
	}
}

type preparation = func(*lab) (work string, contenders []contender)

func resources(count int) string { return content.Count(count, "resource") }

// sizeAbove100 leaves the small cases as they are.
func (l *lab) sizeAbove100(count int) int { return max(100, l.size(count)) }

func listCase(count int) preparation {
	return func(l *lab) (string, []contender) {
		s := l.server(load{count: l.sizeAbove100(count)})
		return "`ls`, " + resources(s.count), []contender{
			l.mcpview(s.expecting(listMethod, s.args("ls"))), s.floor(listMethod), s.stock(listMethod), s.inspector(listMethod),
		}
	}
}

func catCase(l *lab) (string, []contender) {
	s := l.server(load{count: 1, document: jsonForm.document(l.size(10 * megabyte))})
	return "`cat`, " + content.Size(len(s.document)), []contender{
		l.mcpview(s.expecting(readMethod, s.args("cat", s.uri(0)))), s.floor(readMethod), s.stock(readMethod), s.inspector(readMethod),
	}
}

func launchCase(count int) preparation {
	return func(l *lab) (string, []contender) {
		s := l.server(load{count: l.sizeAbove100(count)})
		launch := l.browser(s.args(), func(session *session) {
			session.record(session.launched, marker(0))
			session.awaitListing(s.count) // So that the memory is that of the whole tree.
		})
		return "Launch to first preview, " + resources(s.count) + "; the others only list", []contender{launch, s.stock(listMethod), s.inspector(listMethod)}
	}
}

func launchDocumentCase(l *lab) (string, []contender) {
	s := l.server(load{count: 1, document: jsonForm.document(l.size(10 * megabyte))})
	launch := l.browser(s.args(), func(session *session) {
		session.awaitHighlighted(firstWord)
		session.record(session.launched, firstWord)
	})
	return "Launch to first screen of " + content.Size(len(s.document)) + ", highlighted; the other only fetches", []contender{launch, s.stock(readMethod)}
}

// paged is a long listing in fifty pages.
func (l *lab) paged(count int) server {
	return l.server(load{count: count, pageSize: max(100, count/50)})
}

func upTo(count int) func(int) bool { return func(done int) bool { return done < count } }

func keyCase(l *lab) (string, []contender) {
	keys := func(count int) contender {
		return l.browser(l.paged(count).args(), func(s *session) {
			s.awaitListing(count)
			s.pressKeys(upTo(l.size(90)), description)
		})
	}
	count := l.sizeAbove100(million)
	return "Key to paint, " + resources(count), []contender{keys(count), keys(100).named("with 100")}
}

func keyWhileListingCase(l *lab) (string, []contender) {
	count := l.sizeAbove100(million)
	return "Key to paint while " + resources(count) + " arrive", []contender{l.browser(l.paged(count).args(), func(s *session) {
		s.await(marker(0))
		s.pressKeys(func(pressed int) bool { return pressed == 0 || !s.listed(count) && time.Since(s.launched) < patience }, description)
	})}
}

func filterCase(all bool) preparation {
	return func(l *lab) (string, []contender) {
		// The query fits exactly the URIs in a folder mod07.
		const query, match = "mod07item", "mod07/item"
		count, matches := max(1000, l.size(million)), 0
		var uris strings.Builder
		for i := range count {
			uri := packaged(i)
			if uris.WriteString(uri + "\n"); strings.Contains(uri, match) {
				matches++
			}
		}
		work, sign := "first matches", match
		if all {
			work, sign = "all "+content.Number(matches)+" matches", " 1/"+content.Number(matches)+" "
		}
		filter := l.browser(l.paged(count).args(), func(s *session) {
			s.awaitListing(count)
			s.Press("/")
			rest(200 * time.Millisecond)
			s.time(func() { s.Paste(query) }, sign)
		})
		input := l.write(filepath.Join(l.folder(), "uris"), []byte(uris.String()))
		return "Filter " + resources(count) + ", " + work, []contender{filter, l.rival("`fzf --filter`", job{argv: []string{"fzf", "--filter", query}, stdin: input, lines: matches})}
	}
}

func notifyCase(l *lab) (string, []contender) {
	return "Notification to paint, five a second", []contender{l.watching(func(s *session, c *control) {
		for range max(3, 20/l.shrink) {
			rest(200 * time.Millisecond)
			s.record(c.change(s, 1))
		}
	})}
}

func stormCase(l *lab) (string, []contender) {
	count := l.size(2 * stormRate)
	return fmt.Sprintf("The last of %s notifications at %s a second to paint", content.Number(count), content.Number(stormRate)),
		[]contender{l.watching(func(s *session, c *control) { s.record(c.change(s, count)) })}
}

func idleCase(l *lab) (string, []contender) {
	span := 5 * time.Second / time.Duration(l.shrink)
	return fmt.Sprintf("Idle for %v, watching", span), []contender{l.watching(func(s *session, _ *control) {
		time.Sleep(span / 5)
		before := s.Usage().CPU
		time.Sleep(span)
		s.note = fmt.Sprintf("%.2f%% of a core", 100*(s.Usage().CPU-before).Seconds()/span.Seconds())
	})}
}

func enduranceCase(l *lab) (string, []contender) {
	const hour, quarters = 3600, 4
	each := l.size(hour) / quarters
	return "Memory after each quarter of " + content.Count(each*quarters, "update") + ", 100 a second", []contender{l.watching(func(s *session, c *control) {
		var sizes []string
		for range quarters {
			var last string
			for range each {
				_, last = c.change(s, 1)
				time.Sleep(10 * time.Millisecond)
			}
			s.await(last)
			sizes = append(sizes, content.Size(s.Usage().Memory))
		}
		s.note = strings.Join(sizes, " → ")
	})}
}

func (l *lab) largeFolder() (dir string, count int) {
	count = l.sizeAbove100(100_000)
	return l.files(count, nested, nil), count
}

// addFile puts a file at the top of the tree, and returns its name and a way to remove it.
func addFile(s *session, dir string, i int) (name string, remove func()) {
	name = fmt.Sprintf("added%03d.txt", i)
	path := filepath.Join(dir, filepath.Dir(nested(0)), name)
	s.check(os.WriteFile(path, nil, 0o644))
	return name, func() { _ = os.Remove(path) }
}

func fileAddedCase(l *lab) (string, []contender) {
	dir, count := l.largeFolder()
	return "One file added among " + content.Number(count) + ", to the tree", []contender{l.browser([]string{dir}, func(s *session) {
		s.awaitListing(count)
		for i := range 3 {
			rest(2 * time.Second / time.Duration(l.shrink))
			began := time.Now()
			name, remove := addFile(s, dir, i)
			defer remove()
			s.record(began, name)
		}
	})}
}

func keysWhileAddingCase(l *lab) (string, []contender) {
	dir, count := l.largeFolder()
	keys := func(adding bool) contender {
		return l.browser([]string{dir}, func(s *session) {
			s.awaitListing(count)
			var removals []func()
			s.pressKeys(func(pressed int) bool {
				if adding && pressed%10 == 0 {
					_, remove := addFile(s, dir, pressed)
					removals = append(removals, remove)
				}
				return pressed < l.size(90)
			}, func(row int) string { return "/" + filepath.Base(nested(row)) })
			for _, remove := range removals {
				remove()
			}
		})
	}
	return "Key to paint while files are added among " + content.Number(count), []contender{keys(true), keys(false).named("with none added")}
}

func folderListCase(l *lab) (string, []contender) {
	dir, count := l.largeFolder()
	return "`ls`, a folder of " + content.Count(count, "file"), []contender{
		l.mcpview(job{argv: []string{"ls", "-s", dir}, lines: count}),
		l.rival("`find -printf`", job{argv: []string{"find", dir, "-type", "f", "-printf", `%s %T@\n`}, lines: count}),
	}
}

func folderLaunchCase(l *lab) (string, []contender) {
	dir, count := l.largeFolder()
	return "Launch to first preview, a folder of " + content.Count(count, "file"), []contender{l.browser([]string{dir}, func(s *session) {
		s.record(s.launched, firstWord)
		s.awaitListing(count)
	})}
}

func saveCase(l *lab) (string, []contender) {
	dir, count := l.largeFolder()
	staged := filepath.Join(l.folder(), "staged")
	return "An editor's save to the screen, among " + content.Count(count, "file"), []contender{l.browser([]string{dir}, func(s *session) {
		s.awaitListing(count)
		for i := range max(3, 10/l.shrink) {
			rest(300 * time.Millisecond)
			text := fmt.Sprint("saved at ", time.Now().UnixNano()+int64(i))
			s.check(os.WriteFile(staged, []byte(marker(0)+"\n"+text+"\n"), 0o644))
			s.time(func() { s.check(os.Rename(staged, filepath.Join(dir, nested(0)))) }, text)
		}
	})}
}

func packCase(l *lab) (string, []contender) {
	packages, least := []string{"net", "go", "encoding"}, 8*megabyte
	if l.shrink > 1 {
		packages, least = []string{"encoding/csv"}, 30_000
	}
	dir := l.goSource(packages...)
	return "`pack`, Go's " + strings.Join(packages, ", "), []contender{
		l.mcpview(job{argv: []string{"pack", "-s", dir, "file://**"}, bytes: least}),
		// With --stdout it would skip the counting that pack does.
		l.rival("repomix, cold", job{argv: []string{"repomix", dir, "--output", filepath.Join(l.folder(), "packed.xml")}, lines: 1}),
	}
}

func slowPackCase(l *lab) (string, []contender) {
	s := l.server(load{count: l.size(200), latency: 50 * time.Millisecond})
	return "`pack`, " + resources(s.count) + " at 50 ms a read", []contender{l.mcpview(job{argv: s.args("pack", "load://**"), lines: s.count})}
}
