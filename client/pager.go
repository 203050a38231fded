package client

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// A listing that passes one of these limits is taken to be endless.
const (
	MaxPages   = 25_000
	MaxEntries = 2_000_000
	// MaxBarrenPages is the most pages in a row that may bring nothing new.
	MaxBarrenPages = 200
	maxListBytes   = 1 << 30
)

// A large page is handed over in chunks; the first is small, to fill a screen soon.
const firstChunk, largestChunk = 256, 8192

var (
	errEnough = errors.New("the consumer wants no more")
	seed      = maphash.MakeSeed()
)

func hash(text string) uint64 { return maphash.String(seed, text) }

// pager follows the pages of one listing.
type pager[T any] struct {
	kind *listKind[T]
	conn *Conn
	uri  *string

	// seen holds hashes, which are a fraction of the size of the keys.
	seen                 map[uint64]struct{}
	cursors              map[uint64]struct{}
	pages, bytes, barren int
	chunk                int
	restarted            bool
	// ttl is the shortest that any page gave.
	ttl time.Duration
	// gap is the first thing that the server said it left out.
	gap error
}

// page is the answer to one request of a listing.
type page struct {
	cursor  lenient.Value
	session *session
	reply   reply
	err     error
}

// fetcher asks for pages in the background, one at a time, until stop. One
// goroutine does it all, since growing a new stack for each page is costly.
func (p *pager[T]) fetcher(ctx context.Context) (fetch func(cursor lenient.Value) <-chan page, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	cursors, pages := make(chan lenient.Value, 1), make(chan page, 1)
	go func() {
		defer crash.Guard()
		for cursor := range cursors {
			pages <- p.fetch(ctx, cursor)
		}
	}()
	fetch = func(cursor lenient.Value) <-chan page {
		cursors <- cursor
		return pages
	}
	return fetch, func() {
		cancel()
		close(cursors)
	}
}

func (p *pager[T]) fetch(ctx context.Context, cursor lenient.Value) page {
	pg := page{cursor: cursor}
	pg.err = p.conn.retry(ctx, func(s *session) (err error) {
		if pg.session = s; p.kind.offered(s.identity.Load().offers) {
			pg.reply, err = s.askPage(ctx, p.kind.method, p.uri, cursor)
		}
		if cursor != "" && errors.Is(err, errSessionExpired) {
			p.conn.deviate(lostSession, "", "the session expired between two pages of a listing")
		}
		return err
	})
	return pg
}

func (p *pager[T]) run(ctx context.Context, emit func([]T) bool) error {
	err := p.follow(ctx, emit)
	if err == nil || errors.Is(err, errEnough) {
		return err
	}
	if p.pages > 0 {
		err = fmt.Errorf("%w (entries so far: %d): %w", ErrIncomplete, len(p.seen), err)
	}
	if p.uri != nil {
		return p.conn.failure(*p.uri, err)
	}
	return p.conn.failure("", err)
}

func (p *pager[T]) follow(ctx context.Context, emit func([]T) bool) error {
	fetch, stop := p.fetcher(ctx)
	defer stop()
	p.cursors, p.chunk = map[uint64]struct{}{}, firstChunk
	var issuer *session
	for coming := fetch(""); ; {
		pg := <-coming
		if pg.err != nil {
			_, refused := errors.AsType[*RPCError](pg.err)
			if refused && pg.cursor != "" && pg.session != issuer && !p.restarted {
				// The cursor died with its session. What was already handed over is skipped.
				p.restarted, p.barren = true, -p.pages
				clear(p.cursors)
				coming = fetch("")
				continue
			}
			return p.failed(pg, refused)
		}
		if pg.reply.raw == "" && !p.kind.offered(pg.session.identity.Load().offers) {
			return nil
		}
		issuer, coming = pg.session, nil
		next := p.nextCursor(pg.reply)
		_, repeated := p.cursors[hash(string(next))]
		p.cursors[hash(string(next))] = struct{}{}
		// The server works on the next page while this one is decoded.
		if next != "" && !repeated && !mayMeanEnd(pg.cursor) {
			coming = fetch(next)
		}
		entries, fresh, err := p.take(pg, repeated, emit)
		if err != nil {
			return err
		}
		if done, err := p.judge(pg, next, repeated, entries, fresh); done {
			return err
		}
		if coming == nil {
			coming = fetch(next)
		}
	}
}

// failed decides whether a page's error is the listing's.
func (p *pager[T]) failed(pg page, refused bool) error {
	switch {
	case mayMeanEnd(pg.cursor) && refusesCursor(pg.err):
		p.conn.deviate(cursorAtEnd, "", p.kind.method, "ends with the cursor", string(pg.cursor))
		return nil
	case pg.cursor == "" && isUnknownMethod(pg.err):
		p.conn.deviate(p.kind.refused, "", p.kind.method, "is refused, although its capability is declared")
		return nil
	case pg.cursor == "" && refused && p.uri != nil:
		return pg.session.readError(*p.uri, pg.err)
	case pg.cursor == "" && refused:
		return fmt.Errorf("%s: %w", p.kind.method, pg.err)
	}
	return pg.err
}

// refusesCursor tells a server that does not know a cursor from one that failed to make the page.
func refusesCursor(err error) bool {
	refusal, ok := errors.AsType[*RPCError](err)
	return ok && (refusal.Code == mcp.INVALID_PARAMS ||
		refusal.Code != mcp.INTERNAL_ERROR && strings.Contains(strings.ToLower(refusal.Message), "cursor"))
}

// judge decides whether the listing ends with this page.
func (p *pager[T]) judge(pg page, next lenient.Value, repeated bool, entries, fresh int) (done bool, err error) {
	method := p.kind.method
	if p.barren++; fresh > 0 {
		p.barren = 0
	}
	if pg.cursor == `""` && fresh > 0 {
		p.conn.deviate(emptyCursor, "", method, "uses the empty string as a cursor")
	}
	switch {
	case fresh == 0 && mayMeanEnd(pg.cursor) && (entries > 0 || next == ""), entries == 0 && next != "" && next == pg.cursor:
		p.conn.deviate(cursorAtEnd, "", method, "ends with the cursor", string(pg.cursor))
		return true, nil
	case next == "":
		return true, nil
	case repeated && fresh == 0:
		p.conn.deviate(cursorLoop, "", method, "comes back to the cursor", string(next))
		return true, errors.New("the server's pages go round in a loop")
	case p.barren > MaxBarrenPages || p.pages >= MaxPages || len(p.seen) >= MaxEntries || p.bytes > maxListBytes:
		return true, p.endless()
	}
	return false, nil
}

func (p *pager[T]) endless() error {
	p.conn.deviate(endlessList, "", p.kind.method, "has not ended after", strconv.Itoa(p.pages), "pages")
	return fmt.Errorf("the server's list has not ended after %d pages", p.pages)
}

// mayMeanEnd reports a cursor that some servers mean, and others send in place of none.
func mayMeanEnd(cursor lenient.Value) bool {
	return len(cursor) < 12 && slices.Contains([]string{`""`, `0`, `-1`, `"0"`, `"-1"`, `"null"`, `"none"`, `"nil"`, `"undefined"`, `"false"`, `{}`, `[]`}, strings.ToLower(string(cursor)))
}

// nextCursor is the cursor exactly as it must be sent back, or empty at the end.
func (p *pager[T]) nextCursor(r reply) lenient.Value {
	cursor := r.get("nextCursor")
	if snake := r.get("next_cursor"); cursor.Absent() && !snake.Absent() {
		p.conn.deviate(invalidCursor, "", p.kind.method, "spells nextCursor as next_cursor")
		cursor = snake
	}
	if cursor != "" && !cursor.IsString() {
		p.conn.deviate(invalidCursor, "", p.kind.method, "has the nextCursor", string(cursor))
	}
	if cursor.Absent() || cursor == "false" {
		return ""
	}
	return cursor
}

// take decodes a page, and hands over the entries that are new.
func (p *pager[T]) take(pg page, repeated bool, emit func([]T) bool) (entries, fresh int, err error) {
	if ttl, _ := pg.reply.ttl(); p.pages == 0 || ttl < p.ttl {
		p.ttl = ttl
	}
	for problem := range pg.reply.get("_meta").Get("mcpview/problems").Elements() {
		if p.gap == nil {
			p.gap = p.conn.failure("", fmt.Errorf("%w: %s", ErrIncomplete, p.conn.excerpt(problem.Word(), MaxLogText)))
		}
	}
	p.conn.withheld.record(pg.reply)
	p.pages++
	p.bytes += pg.reply.size
	expectRepeats := repeated || p.restarted || mayMeanEnd(pg.cursor)

	var chunk []T
	add := func(item T, left int) bool {
		entries++
		if p.seen == nil {
			p.seen = make(map[uint64]struct{}, min(left, 1<<17))
		}
		before := len(p.seen)
		if before == MaxEntries {
			err = p.endless()
			return false
		}
		if chunk == nil {
			chunk = make([]T, 0, min(p.chunk, left))
		}
		chunk = append(chunk, item)
		key := p.kind.key(&chunk[len(chunk)-1]) // the address of item would cost an allocation
		if p.seen[hash(key)] = struct{}{}; len(p.seen) == before {
			if chunk = chunk[:len(chunk)-1]; !expectRepeats {
				p.conn.deviate(p.kind.duplicate, key, p.kind.method, "has an entry twice")
			}
			return true
		}
		if fresh++; len(chunk) < p.chunk {
			return true
		}
		if !emit(chunk) {
			err = errEnough
		}
		chunk, p.chunk = nil, min(p.chunk*4, largestChunk)
		return err == nil
	}
	if unreadable := p.decode(pg, add); unreadable != nil {
		return entries, fresh, unreadable
	}
	if len(chunk) > 0 && !emit(chunk) {
		err = errEnough
	}
	return entries, fresh, err
}

// decode gives add each entry, with an estimate of how many are left.
func (p *pager[T]) decode(pg page, add func(item T, left int) bool) error {
	if typed, ok := pg.reply.typed.([]mcp.Resource); ok {
		add := any(add).(func(Resource, int) bool)
		for i := range typed {
			if !add(embeddedResource(&typed[i]), len(typed)-i) {
				break
			}
		}
		return nil
	}
	array := pg.reply.get(p.kind.field)
	if !array.IsArray() {
		p.conn.deviate(invalidList, "", p.kind.method, "has", p.kind.field, describe(array))
		switch {
		case pg.reply.raw.IsArray():
			array = pg.reply.raw
		case array.Get("uri") != "" || array.Get("name") != "":
			array = "[" + array + "]"
		case array == "" && p.kind.topic == resourcesTopic:
			array = pg.reply.get("resource_templates")
		}
		// A word such as "none" is no entries, unlike a list that was encoded twice.
		if isWord := array.IsString() && !strings.ContainsAny(string(array), "[{"); !array.IsArray() && !isWord {
			return checkNoPayload(pg.reply.raw, p.kind.field, resultMetadata)
		}
	}
	s := lenient.Scan(string(array))
	count := 0
	for range s.Elements() {
		item, ok := p.kind.decode(pg.session, &s)
		count++
		if read := s.Mark(); ok && !add(item, 1+(len(array)-read)/max(1, read/count)) {
			break
		}
	}
	return nil
}
