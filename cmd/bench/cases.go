package main

import (
	"fmt"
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
		{mainGroup, "ls-130k", "6x the stock client", listCase(130_000)},
		{mainGroup, "cat-10mb", "4x the stock client", catCase(10 * megabyte)},
		{mainGroup, "cat-17mb", "6x the stock client", catCase(17 * megabyte)},
		{mainGroup, "ls-100", "10x Inspector; 15 ms", listCase(100)},
		{mainGroup, "launch-100", "10x Inspector", launchCase(100)},
		{mainGroup, "launch-100k", "2x the stock client; under 90 MB", launchCase(100_000)},
		{mainGroup, "launch-10mb", "2x the stock client; under 90 MB", launchDocumentCase},
		{mainGroup, "key-1m", "at most 1.5x the time at 100; p99 under 16 ms; under 500 MB", keyCase},
		{mainGroup, "key-listing", "p99 under 16 ms", keyWhileListingCase},
		{mainGroup, "filter-first", "50 ms", filterCase(false)},
		{mainGroup, "filter-all", "no slower than fzf", filterCase(true)},
		{mainGroup, "notify", "median under 16 ms", notifyCase},
		{mainGroup, "notify-storm", "the last state is shown", burstCase},
		{mainGroup, "file-added", "200 ms", fileAddedCase},
		{mainGroup, "file-added-keys", "no key delayed", keysWhileAddingCase},
		{mainGroup, "idle", "no measurable CPU", idleCase},
		{mainGroup, "idle-memory", "flat memory", longWatchCase},
		{mainGroup, "folder-ls", "at most twice the time of find; under 150 MB", folderListCase},
		{mainGroup, "folder-launch", "100 ms", folderLaunchCase},
		{mainGroup, "folder-save", "50 ms", saveCase},
		{mainGroup, "tokens-keys", "p99 under 16 ms", keysWhileCountingCase},
		{mainGroup, "tokens-ls", "2x repomix", tokenListCase},
		{mainGroup, "pack-go", "2x repomix; under 150 MB", packCase},
		{mainGroup, "pack-slow", "2 s", slowPackCase},
		{mainGroup, "gateway-read", "under 1 ms more", gatewayReadCase},
		{mainGroup, "gateway-change", "50 ms", gatewayChangeCase},
		{mainGroup, "gateway-clients", "flat memory", gatewayClientsCase},
	}
}

type preparation = func(*runner) (work string, programs []program)

func resources(count int) string { return content.Count(count, "resource") }

// sizeAbove100 leaves the small cases as they are.
func (r *runner) sizeAbove100(count int) int { return max(100, r.size(count)) }

func listCase(count int) preparation {
	return func(r *runner) (string, []program) {
		s := r.server(load{count: r.sizeAbove100(count)})
		return "`ls`, " + resources(s.count), []program{
			r.mcpview(s.expecting(listMethod, s.args("ls"))),
			s.floor(listMethod), s.stock(listMethod), s.inspector(listMethod),
		}
	}
}

func catCase(size int) preparation {
	return func(r *runner) (string, []program) {
		s := r.server(load{count: 1, document: jsonFormat.document(r.size(size))})
		return "`cat`, " + content.Size(len(s.document)), []program{
			r.mcpview(s.expecting(readMethod, s.args("cat", s.uri(0)))),
			s.floor(readMethod), s.stock(readMethod), s.inspector(readMethod),
		}
	}
}

func launchCase(count int) preparation {
	return func(r *runner) (string, []program) {
		s := r.server(load{count: r.sizeAbove100(count)})
		launch := r.browser(s.args(), func(session *session) {
			session.record(session.launched, marker(0))
			session.awaitListing(s.count) // So that the memory is that of the whole tree.
		})
		work := "Launch to first preview, " + resources(s.count) + "; the others only list"
		return work, []program{launch, s.stock(listMethod), s.inspector(listMethod)}
	}
}

func launchDocumentCase(r *runner) (string, []program) {
	s := r.server(load{count: 1, document: jsonFormat.document(r.size(10 * megabyte))})
	launch := r.browser(s.args(), func(session *session) {
		session.awaitHighlighted(firstWord)
		session.record(session.launched, firstWord)
	})
	work := "Launch to first screen of " + content.Size(len(s.document)) + ", highlighted; the other only fetches"
	return work, []program{launch, s.stock(readMethod)}
}

// paged is a long listing in fifty pages.
func (r *runner) paged(count int) server {
	return r.server(load{count: count, pageSize: max(100, count/50)})
}

func upTo(count int) func(int) bool { return func(done int) bool { return done < count } }

func keyCase(r *runner) (string, []program) {
	keys := func(count int) program {
		return r.browser(r.paged(count).args(), func(s *session) {
			s.awaitListing(count)
			s.pressKeys(upTo(r.size(90)), description)
		})
	}
	count := r.sizeAbove100(million)
	return "Key to paint, " + resources(count), []program{keys(count), keys(100).named("with 100")}
}

func keyWhileListingCase(r *runner) (string, []program) {
	count := r.sizeAbove100(million)
	work := "Key to paint while " + resources(count) + " arrive"
	return work, []program{r.browser(r.paged(count).args(), func(s *session) {
		s.await(marker(0))
		stillListing := func(pressed int) bool {
			return pressed == 0 || !s.listed(count) && time.Since(s.launched) < runTimeout
		}
		s.pressKeys(stillListing, description)
	})}
}

func filterCase(all bool) preparation {
	return func(r *runner) (string, []program) {
		// The query fits exactly the URIs in a folder mod07.
		const query, match = "mod07item", "mod07/item"
		count, matches := max(1000, r.size(million)), 0
		var uris strings.Builder
		for i := range count {
			uri := packageURI(i)
			uris.WriteString(uri + "\n")
			if strings.Contains(uri, match) {
				matches++
			}
		}
		work, sign := "first matches", match
		if all {
			work, sign = "all "+content.Number(matches)+" matches", " 1/"+content.Number(matches)+" "
		}
		filter := r.browser(r.paged(count).args(), func(s *session) {
			s.awaitListing(count)
			s.Press("/")
			pause(200 * time.Millisecond)
			s.time(func() { s.Paste(query) }, sign)
		})
		input := r.write(filepath.Join(r.folder(), "uris"), []byte(uris.String()))
		fzf := timedCommand{argv: []string{"fzf", "--filter", query}, stdin: input, lines: matches}
		return "Filter " + resources(count) + ", " + work, []program{filter, r.other("`fzf --filter`", fzf)}
	}
}

func notifyCase(r *runner) (string, []program) {
	return "Notification to paint, five a second", []program{r.watching(func(s *session, c *control) {
		for range max(3, 20/r.shrink) {
			pause(200 * time.Millisecond)
			s.record(s.change(c, 1))
		}
	})}
}

func burstCase(r *runner) (string, []program) {
	count := r.size(2 * burstRate)
	return fmt.Sprintf("The last of %s notifications at %s a second to paint",
			content.Number(count), content.Number(burstRate)),
		[]program{r.watching(func(s *session, c *control) { s.record(s.change(c, count)) })}
}

func idleCase(r *runner) (string, []program) {
	span := 5 * time.Second / time.Duration(r.shrink)
	return fmt.Sprintf("Idle for %v, watching", span), []program{r.watching(func(s *session, _ *control) {
		time.Sleep(span / 5)
		before := s.Usage().CPU
		time.Sleep(span)
		s.note = fmt.Sprintf("%.2f%% of a core", 100*(s.Usage().CPU-before).Seconds()/span.Seconds())
	})}
}

func longWatchCase(r *runner) (string, []program) {
	const hour, quarters = 3600, 4
	each := r.size(hour) / quarters
	work := "Memory after each quarter of " + content.Count(each*quarters, "update") + ", 100 a second"
	return work, []program{r.watching(func(s *session, c *control) {
		var sizes []string
		for range quarters {
			var last string
			for range each {
				_, last = s.change(c, 1)
				time.Sleep(10 * time.Millisecond)
			}
			s.await(last)
			sizes = append(sizes, content.Size(s.Usage().Memory))
		}
		s.note = strings.Join(sizes, " → ")
	})}
}
