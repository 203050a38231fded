package bundle

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/content"
)

const (
	// defaultPriority places a resource that has no priority between the optional and the required.
	defaultPriority = 0.5
	// smallestLogEnd is the fewest tokens that are worth cutting a log to.
	smallestLogEnd = 200
	// longestOmittedNote is how many bytes the names of what was dropped may take, in a large budget.
	longestOmittedNote = 1500
)

// fit drops documents and cuts logs until b is within the budget. If it cannot be, fit changes nothing.
func (a *assembler) fit(b *Bundle) bool {
	// Naming what was dropped gives way, if the room is needed for what cannot be.
	return a.fitWithNote(b, min(a.options.Budget/8, longestOmittedNote)) || a.fitWithNote(b, 0)
}

// fitWithNote spends up to noteBytes on the names of what it drops. The frame, the map and that note cost more or less
// with the choice, so it chooses again until it has left enough room for them.
func (a *assembler) fitWithNote(b *Bundle, noteBytes int) bool {
	for overhead := a.frameTokens; a.err == nil; {
		chosen := a.choose(b.Documents, a.options.Budget-overhead)
		var fitted Bundle
		for _, document := range b.Documents {
			kept := chosen[document]
			switch {
			case kept == nil && document.Pinned:
				return false
			case kept == nil:
				fitted.Dropped = append(fitted.Dropped, document)
				continue
			case kept != document:
				fitted.Cut = append(fitted.Cut, kept)
			}
			fitted.Documents = append(fitted.Documents, kept)
		}
		if len(fitted.Documents) == 0 {
			return false
		}
		a.compose(&fitted, describeDropped(fitted.Dropped, noteBytes))
		if fitted.Tokens <= a.options.Budget {
			*b = fitted
			return true
		}
		overhead = fitted.Tokens - a.cost(fitted.Documents...)
	}
	return false
}

func describeDropped(dropped []*Document, noteBytes int) string {
	if len(dropped) == 0 {
		return ""
	}
	text := content.Count(len(dropped), "item") + " left out to fit the budget"
	if noteBytes > 0 {
		text += ": " + Summarize(dropped, noteBytes)
	}
	return text + "\n"
}

// choose finds what to keep in so many tokens. It maps each document that stays to itself, or to its end.
func (a *assembler) choose(documents []*Document, room int) map[*Document]*Document {
	var pinned, logs, others []*Document
	for _, document := range documents {
		switch {
		case document.Pinned:
			pinned = append(pinned, document)
		case document.isLog() && kindOf(document) >= supportFile:
			logs = append(logs, document)
		default:
			others = append(others, document)
		}
	}
	forLogs := max(room/10, smallestLogEnd)
	if a.cost(pinned...) > room {
		for _, document := range pinned {
			if document.isLog() {
				logs, forLogs = append(logs, document), room
			}
		}
		pinned = slices.DeleteFunc(pinned, (*Document).isLog)
	}
	room -= a.cost(pinned...)
	if room < 0 {
		return nil
	}
	others = a.keepBest(others, room-min(forLogs, room/2, a.cost(logs...)))
	chosen := a.shareAmongLogs(logs, room-a.cost(others...))
	for _, document := range slices.Concat(pinned, others) {
		chosen[document] = document
	}
	return chosen
}

// keepBest gives up the documents of the lowest rank, and among equals as few as it can.
// What still fits afterwards comes back.
func (a *assembler) keepBest(documents []*Document, room int) (kept []*Document) {
	byRank := map[rank][]*Document{}
	var ranks []rank
	excess := -room
	for _, document := range slices.Backward(documents) {
		if a.cost(document) > room {
			continue
		}
		r := rankOf(document)
		if byRank[r] == nil {
			ranks = append(ranks, r)
		}
		byRank[r], excess = append(byRank[r], document), excess+a.cost(document)
	}
	slices.SortFunc(ranks, func(x, y rank) int {
		return cmp.Or(cmp.Compare(x.priority, y.priority), cmp.Compare(x.listed, y.listed), cmp.Compare(x.kind, y.kind))
	})
	var dropped []*Document
	for _, r := range ranks {
		equals := byRank[r]
		slices.SortStableFunc(equals, func(x, y *Document) int { return cmp.Compare(y.Tokens, x.Tokens) })
		for excess > 0 && len(equals) > 0 {
			// The largest goes, unless a smaller one is enough.
			at := 0
			for i := 1; i < len(equals) && a.cost(equals[i]) >= excess; i++ {
				if equals[i].Tokens < equals[at].Tokens {
					at = i
				}
			}
			equals[0], equals[at] = equals[at], equals[0]
			dropped, excess, equals = append(dropped, equals[0]), excess-a.cost(equals[0]), equals[1:]
		}
		kept = append(kept, equals...)
	}
	for _, document := range slices.Backward(dropped) {
		if excess+a.cost(document) <= 0 {
			kept, excess = append(kept, document), excess+a.cost(document)
		}
	}
	return kept
}

// shareAmongLogs gives each log an equal share of room, and what a short one leaves to the rest.
func (a *assembler) shareAmongLogs(logs []*Document, room int) map[*Document]*Document {
	slices.SortStableFunc(logs, func(x, y *Document) int { return cmp.Compare(x.Tokens, y.Tokens) })
	pinned := slices.DeleteFunc(slices.Clone(logs), func(d *Document) bool { return !d.Pinned })
	others := slices.DeleteFunc(logs, func(d *Document) bool { return d.Pinned })
	chosen := map[*Document]*Document{}
	for _, group := range [][]*Document{pinned, others} {
		for i, log := range group {
			share, kept := room/(len(group)-i), log
			if !log.Pinned {
				share = max(share, min(room, smallestLogEnd))
			}
			if a.cost(log) > share {
				kept = a.endOf(log, share)
			}
			if kept != nil {
				chosen[log], room = kept, room-a.cost(kept)
			}
		}
	}
	return chosen
}

// endOf cuts a log to as much of its end as costs no more than room. It is nil if none does.
func (a *assembler) endOf(log *Document, room int) *Document {
	whole := log.sections[0]
	return a.longest(len(whole.Text), room, func(size int) *Document {
		end := whole.from(startOfEnd(whole.Text, size))
		note := fmt.Sprintf("only its end, from line %d; the start was left out to fit the budget", end.firstLine)
		end.partial = joinNotes(whole.partial, note)
		return a.block(log, end)
	})
}

var logName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\.log|\.out|^syslog|_log)(?:[.-][\d-]+)?(?:\.gz)?$`)
})

// isLog reports whether the document is a log or a stream, of which the end matters most.
func (d *Document) isLog() bool {
	if len(d.sections) != 1 || d.sections[0].firstLine == 0 {
		return false
	}
	startsWith := func(start string) bool { return strings.HasPrefix(d.Resource.URI, start) }
	return startsWith("mcp://stream/") || startsWith("log:") || startsWith("logs:") ||
		content.MediaType(d.sections[0].mimeType) == "text/x-log" || logName().MatchString(lowerFileName(d.Item))
}

// fileKind orders files by how readily they are given up.
type fileKind int

const (
	generatedFile fileKind = iota
	testFile
	// supportFile is prose other than a README, a licence, or a tool's settings in a dot file.
	supportFile
	sourceFile
)

// rank is a document's claim to stay. Its fields count in their order.
type rank struct {
	priority float32
	// listed is 1 for what the user marked or listed by itself, and 0 for what came with a folder or is generated.
	listed int
	kind   fileKind
}

func rankOf(d *Document) rank {
	r := rank{priority: defaultPriority, kind: kindOf(d)}
	if d.Resource.HasPriority && d.Resource.Priority >= 0 {
		r.priority = d.Resource.Priority
	}
	if !d.InBulk && !d.Generated {
		r.listed = 1
	}
	return r
}

var (
	otherPeoplesFolders = []string{"vendor/", "node_modules/", "third_party/", "dist/", "generated/"}
	testFolders         = []string{
		"test/", "tests/", "__tests__/", "testdata/", "fixtures/", "__snapshots__/", "__mocks__/", "e2e/",
	}
	testMarks    = []string{"_test.", ".test.", "_spec.", ".spec.", "Test.", "Tests.", "conftest."}
	proseEndings = []string{".md", ".mdx", ".rst", ".adoc"}
)

// kindOf goes by the short name, so that it does not matter where the project itself lies.
func kindOf(d *Document) fileKind {
	kind := sourceFile
	for _, segment := range segments(d.source) {
		has := func(mark string) bool { return strings.Contains(segment, mark) }
		switch {
		case d.Generated || slices.Contains(otherPeoplesFolders, segment):
			return generatedFile
		case slices.Contains(testFolders, segment), strings.HasPrefix(segment, "test_"):
			kind = testFile
		case slices.ContainsFunc(testMarks, has):
			kind = testFile
		case isSupport(segment):
			kind = min(kind, supportFile)
		}
	}
	return kind
}

func isSupport(segment string) bool {
	isDotted := strings.HasPrefix(segment, ".") && segment != "../"
	isProse := slices.Contains(proseEndings, content.Extension(segment)) && !strings.HasPrefix(segment, "README")
	return isDotted || isProse || strings.HasPrefix(segment, "LICENSE")
}
