package client

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/internal/live"
	"github.com/mcpview/mcpview/client/internal/session"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/client/wirelog"
)

// A listing that passes one of these limits is taken to be endless.
const (
	maxPages     = 25_000
	maxEntries   = 2_000_000
	maxListBytes = 1 << 30
	// maxEmptyPages is the most pages in a row that may bring nothing new.
	maxEmptyPages = 200
)

// A large page is handed over in chunks. The first is small, to fill a screen soon.
const firstChunk, largestChunk = 256, 8192

// pager makes one pass through the pages of a listing.
type pager[T any] struct {
	kind *listKind[T]
	conn *Conn
	// directory is the URI whose children are listed, if they are.
	directory string
	// emit takes the entries that are new, and returns false when it wants no more. stopped is set then.
	emit    func([]T) bool
	stopped bool

	listing live.Listing
	// seenKeys and seenCursors hold hashes, which are a fraction of the size of the text.
	seenKeys, seenCursors map[uint64]struct{}
	pages, emptyPages     int
	chunkSize             int
	// restarted is set once the pass has begun again from the first page.
	restarted bool
}

// page is the answer to one request of a listing.
type page struct {
	cursor lenient.Value
	// session is the one that was asked. It is nil if there was none, or the server does not offer the listing.
	session *session.Session
	result  decode.Result
	err     error
}

// pageCounts says how many usable entries a page had, and how many of them were new.
type pageCounts struct{ all, fresh int }

func (p *pager[T]) run(ctx context.Context) live.Listing {
	err := p.readPages(ctx)
	if err != nil && p.pages > 0 {
		err = fmt.Errorf("%w (entries so far: %d): %w", resource.ErrIncomplete, len(p.seenKeys), err)
	}
	p.listing.Err = p.conn.nameError(p.directory, err)
	if problem := p.listing.Problem; problem != "" {
		p.listing.Gap = p.conn.nameError("", fmt.Errorf("%w: %s", resource.ErrIncomplete, problem))
	}
	return p.listing
}

// startFetching asks for a page for each cursor sent, in the background. One goroutine does it all, since growing
// a new stack for each page is costly. The caller closes cursors.
func (p *pager[T]) startFetching(ctx context.Context) (chan<- lenient.Value, <-chan page) {
	cursors, pages := make(chan lenient.Value, 1), make(chan page, 1)
	go func() {
		defer crash.Guard()
		for cursor := range cursors {
			pages <- p.fetch(ctx, cursor)
		}
	}()
	return cursors, pages
}

func (p *pager[T]) fetch(ctx context.Context, cursor lenient.Value) page {
	pg := page{cursor: cursor}
	pg.result, pg.err = retry(ctx, p.conn, func(s *session.Session) (decode.Result, error) {
		pg.session = nil
		if !p.kind.isOffered(s.Identity().Offers) {
			return decode.Result{}, nil
		}
		pg.session = s
		result, err := s.Page(ctx, p.kind.Method, p.directory, cursor)
		if cursor != "" && errors.Is(err, transport.ErrSessionExpired) {
			p.conn.deviations.Add(deviation.LostSession, "", "the session expired between two pages of a listing")
		}
		return result, err
	})
	return pg
}

func (p *pager[T]) readPages(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cursors, pages := p.startFetching(ctx)
	defer close(cursors)
	p.seenCursors, p.chunkSize = map[uint64]struct{}{}, firstChunk

	var cursorFrom *session.Session
	for cursors <- ""; ; {
		pg := <-pages
		_, refused := errors.AsType[*resource.RPCError](pg.err)
		switch {
		case refused && pg.cursor != "" && pg.session != cursorFrom && !p.restarted:
			// The cursor died with its session. The pages so far will bring nothing new, which is allowed for.
			p.restarted, p.emptyPages = true, -p.pages
			clear(p.seenCursors)
			cursors <- ""
			continue
		case pg.err != nil:
			return p.pageError(pg, refused)
		case pg.session == nil:
			return nil
		}
		cursorFrom = pg.session
		next := p.kind.NextCursor(pg.session.Decoder(), pg.result)
		_, repeated := p.seenCursors[hash(string(next))]
		p.seenCursors[hash(string(next))] = struct{}{}
		// The server works on the next page while this one is decoded, unless only decoding can tell if there is one.
		askedEarly := next != "" && !repeated && !decode.MayMeanEnd(pg.cursor)
		if askedEarly {
			cursors <- next
		}
		p.noteMetadata(pg.result)
		counts, err := p.emitEntries(pg, repeated || p.restarted || decode.MayMeanEnd(pg.cursor))
		if err != nil || p.stopped {
			return err
		}
		if done, err := p.endsWith(pg.cursor, next, repeated, counts); done {
			return err
		}
		if !askedEarly {
			cursors <- next
		}
	}
}

// pageError decides whether a page's error is the listing's.
func (p *pager[T]) pageError(pg page, refused bool) error {
	method, isFirst := p.kind.Method, pg.cursor == ""
	switch {
	case decode.MayMeanEnd(pg.cursor) && decode.RefusesCursor(pg.err):
		p.conn.deviations.Add(deviation.CursorAtEnd, "", method, "ends with the cursor", string(pg.cursor))
		return nil
	case isFirst && resource.HasCode(pg.err, resource.CodeMethodNotFound): // Many servers lack one when it is empty.
		p.conn.deviations.Add(p.kind.refused, "", method, "is refused, although its capability is declared")
		return nil
	case isFirst && refused && p.directory == "":
		return fmt.Errorf("%s: %w", method, pg.err)
	}
	return pg.err
}

// endsWith decides whether the page at cursor is the last. repeated says that next has been given before.
func (p *pager[T]) endsWith(cursor, next lenient.Value, repeated bool, counts pageCounts) (done bool, err error) {
	method, deviations := p.kind.Method, p.conn.deviations
	p.emptyPages++
	if counts.fresh > 0 {
		p.emptyPages = 0
	}
	if cursor == `""` && counts.fresh > 0 {
		deviations.Add(deviation.EmptyCursor, "", method, "uses the empty string as a cursor")
	}
	// A cursor that meant the end starts the list again, or gives an empty page that leads nowhere.
	meantEnd := decode.MayMeanEnd(cursor) && counts.fresh == 0 && (counts.all > 0 || next == "")
	staysEmpty := counts.all == 0 && next != "" && next == cursor
	switch {
	case meantEnd || staysEmpty:
		deviations.Add(deviation.CursorAtEnd, "", method, "ends with the cursor", string(cursor))
		return true, nil
	case next == "":
		return true, nil
	case repeated && counts.fresh == 0: // Some servers use one cursor for every page, and keep the place themselves.
		deviations.Add(deviation.CursorLoop, "", method, "comes back to the cursor", string(next))
		return true, errors.New("the server's pages go round in a loop")
	case p.emptyPages > maxEmptyPages, p.pages >= maxPages, len(p.seenKeys) >= maxEntries,
		p.listing.Size > maxListBytes:
		return true, p.endless()
	}
	return false, nil
}

func (p *pager[T]) endless() error {
	p.listing.Endless = true
	p.conn.deviations.Add(
		deviation.EndlessList, "", p.kind.Method, "has not ended after", strconv.Itoa(p.pages), "pages",
	)
	return fmt.Errorf("the server's list has not ended after %d pages", p.pages)
}

// noteMetadata keeps what a page says apart from its entries.
func (p *pager[T]) noteMetadata(result decode.Result) {
	if ttl, _ := result.TTL(); p.pages == 0 || ttl < p.listing.TTL {
		p.listing.TTL = ttl
	}
	p.pages++
	p.listing.Size += result.Size
	meta := result.Get("_meta")
	if problems := meta.Get(resource.MetaProblems).Words(); len(problems) > 0 && p.listing.Problem == "" {
		p.listing.Problem = p.conn.log.Excerpt(problems[0], wirelog.MaxText)
	}
	if withheld := meta.Get(resource.MetaWithheld); withheld.IsArray() { // Only the last page has it.
		p.conn.withheld.Store(new(withheld.Words()))
	}
}

// emitEntries decodes a page, and hands over the entries that are new.
func (p *pager[T]) emitEntries(pg page, expectRepeats bool) (counts pageCounts, err error) {
	var chunk []T
	tooMany := false
	err = p.kind.Entries(pg.session.Decoder(), pg.result, func(entry T, left int) bool {
		counts.all++
		if p.seenKeys == nil {
			p.seenKeys = make(map[uint64]struct{}, min(left, 1<<17))
		}
		known := len(p.seenKeys)
		if known == maxEntries {
			tooMany = true
			return false
		}
		if chunk == nil {
			chunk = make([]T, 0, min(p.chunkSize, left))
		}
		// The entry goes into the chunk first, since taking its own address would cost an allocation.
		chunk = append(chunk, entry)
		key := p.kind.key(&chunk[len(chunk)-1])
		p.seenKeys[hash(key)] = struct{}{}
		if len(p.seenKeys) == known {
			chunk = chunk[:len(chunk)-1]
			if !expectRepeats {
				p.conn.deviations.Add(p.kind.duplicate, key, p.kind.Method, "has an entry twice")
			}
			return true
		}
		counts.fresh++
		if len(chunk) == p.chunkSize {
			p.stopped = !p.emit(chunk)
			chunk, p.chunkSize = nil, min(p.chunkSize*4, largestChunk)
		}
		return !p.stopped
	})
	if len(chunk) > 0 {
		p.stopped = !p.emit(chunk)
	}
	if tooMany {
		return counts, p.endless()
	}
	return counts, err
}

// emitUnseen hands over the entries that the pages did not have, each once.
func (p *pager[T]) emitUnseen(entries []T) {
	var unseen []T
	if p.seenKeys == nil {
		p.seenKeys = map[uint64]struct{}{}
	}
	for i := range entries {
		key := hash(p.kind.key(&entries[i]))
		if _, seen := p.seenKeys[key]; !seen {
			p.seenKeys[key] = struct{}{}
			unseen = append(unseen, entries[i])
		}
	}
	if len(unseen) > 0 && !p.stopped {
		p.stopped = !p.emit(unseen)
	}
}
