package hosttools

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"slices"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/search"
)

// maxTime is how long a call goes on before it answers with what it has. Hosts commonly give up after a minute.
const maxTime = 20 * time.Second

var errBadCursor = errors.New("the cursor is not valid; copy it exactly from the last result, or leave it out")

// position is where a listing or a search goes on.
type position struct {
	// listCursor names a page of the server's listing, and index an entry of it.
	listCursor string
	index      int
	// uriSum finds the entry again after others came or went.
	uriSum uint32
	// line is where a search goes on, and laterPage the URI that has it, if that is not the entry's own.
	line      int
	laterPage string
}

const positionFormat = "%d %x %d %q %q"

func (p position) encode() string {
	plain := fmt.Appendf(nil, positionFormat, p.index, p.uriSum, p.line, p.laterPage, p.listCursor)
	return base64.RawURLEncoding.EncodeToString(plain)
}

func decodePosition(cursor string) (p position, err error) {
	if cursor == "" {
		return p, nil
	}
	plain, err := base64.RawURLEncoding.DecodeString(cursor)
	if err == nil {
		_, err = fmt.Sscanf(string(plain), positionFormat, &p.index, &p.uriSum, &p.line, &p.laterPage, &p.listCursor)
	}
	if err != nil || p.index < 0 {
		return p, errBadCursor
	}
	return p, nil
}

func sumOf(uri string) uint32 { return crc32.ChecksumIEEE([]byte(uri)) }

// entry is a listed resource and the position that leads to it.
type entry struct {
	*resource.Resource
	at position
}

// walk is one call's way through the listing.
type walk struct {
	tools
	start    position
	filter   *search.Matcher
	deadline time.Time

	// next is set if the call ends before the listing does.
	next *position
	// gap is the first problem of a listing that went on, and failure one that ended it.
	gap, failure error
}

func (t tools) newWalk(given arguments) (*walk, error) {
	start, err := decodePosition(given.cursor)
	if err != nil {
		return nil, err
	}
	filter, err := search.Literal(given.filter, search.IgnoreCase)
	return &walk{tools: t, start: start, filter: filter, deadline: time.Now().Add(maxTime)}, err
}

func (w *walk) isLate() bool { return time.Now().After(w.deadline) }

// pages yields the entries that pass the filter, a page of the server's listing at a time.
func (w *walk) pages(ctx context.Context) iter.Seq[[]entry] {
	return func(yield func([]entry) bool) {
		for at := w.start; ; {
			listed, next, err := w.server.List(ctx, at.listCursor)
			if err != nil && len(listed) == 0 && next == "" && at == w.start {
				w.failure = err
				return
			}
			if w.gap == nil {
				w.gap = err
			}
			if !yield(w.entriesFrom(at, listed)) || next == "" {
				return
			}
			at = position{listCursor: next}
			if w.isLate() || ctx.Err() != nil {
				w.next = &at
				return
			}
		}
	}
}

func (w *walk) entriesFrom(at position, listed []resource.Resource) (entries []entry) {
	first := at.index
	if at.uriSum != 0 && (first >= len(listed) || sumOf(listed[first].URI) != at.uriSum) {
		moved := slices.IndexFunc(listed, func(r resource.Resource) bool { return sumOf(r.URI) == at.uriSum })
		if moved >= 0 {
			first = moved
		}
	}
	for i := first; i < len(listed); i++ {
		r := &listed[i]
		if w.filter.Find(r.URI, 1) == nil && w.filter.Find(r.Name, 1) == nil && w.filter.Find(r.Title, 1) == nil {
			continue
		}
		e := entry{r, position{listCursor: at.listCursor, index: i, uriSum: sumOf(r.URI)}}
		if i == first && e.at.uriSum == at.uriSum {
			e.at.line, e.at.laterPage = at.line, at.laterPage
		}
		entries = append(entries, e)
	}
	return entries
}

// err is the reason why the call has no answer, or nil.
func (w *walk) err() error {
	switch {
	case w.failure == nil:
		return nil
	case w.start.listCursor != "":
		return fmt.Errorf("the listing cannot go on; call again without the cursor. The cause: %w", w.failure)
	}
	return fmt.Errorf("the resources cannot be listed; try again later, or tell the user. The cause: %w", w.failure)
}

// notes says what the listing lacked, and how to go on.
func (w *walk) notes(tool string) (notes []string) {
	if w.gap != nil {
		notes = append(notes, "Some resources could not be listed: "+shorten(w.gap.Error(), maxDetail)+".")
	}
	if w.next != nil {
		notes = append(notes, fmt.Sprintf("Not the end. Narrow it with filter, or call %s again with the same "+
			"arguments and cursor=%s", tool, w.next.encode()))
	}
	return notes
}
