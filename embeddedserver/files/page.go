package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/crash"
	"github.com/mcpview/mcpview/embeddedserver"
)

// A page ends early rather than late: on a slow disk the first screen must not wait for a full one.
const (
	firstPageSize, firstPageTime = 1000, 20 * time.Millisecond
	pageSize, pageTime           = 5000, 30 * time.Millisecond
	batchSize                    = 1000
)

// bookmark is a place in a root's listing. The zero value is its start.
type bookmark struct {
	// after is the last file listed. It is never a withheld one, whose name must not leave the server.
	after string
	// early are the files that a glimpse listed ahead of their turn.
	early []string
}

func parseBookmark(text string) bookmark {
	rels := strings.Split(text, "\x00")
	return bookmark{after: rels[0], early: rels[1:]}
}

func (b bookmark) String() string { return strings.Join(append([]string{b.after}, b.early...), "\x00") }

func (b bookmark) isZero() bool { return b.after == "" && len(b.early) == 0 }

// page lists the files that follow a bookmark. next is zero at the end.
func (r *root) page(ctx context.Context, from bookmark) (entries []embeddedserver.Entry, next bookmark, err error) {
	size, limit := pageSize, pageTime
	if from.isZero() {
		size, limit = firstPageSize, firstPageTime
		r.mu.Lock()
		r.expired = time.Now()
		r.followSurroundings()
		entries, next = r.glimpse()
		r.mu.Unlock()
		if entries != nil {
			return entries, next, nil
		}
	}
	if from.after == "" && len(from.early) > 0 {
		defer r.notifier.EntriesChanged() // what was glimpsed was not yet watched
	}
	next, deadline := from, time.Now().Add(limit)
	for after := from.after; ; {
		var step progress
		if entries, step, err = r.extend(entries, size, after, from.early, deadline); err != nil || step.finished {
			return entries, bookmark{}, err
		}
		after, next.after = step.visited, cmp.Or(step.listed, next.after)
		if late := time.Now().After(deadline); len(entries) >= size || (late && len(entries) > 0) {
			return entries, next, nil
		} else if late && ctx.Err() != nil {
			return nil, bookmark{}, ctx.Err()
		} else if late {
			deadline = time.Now().Add(limit)
		}
	}
}

// progress holds the rels of the last file that a batch came to, and of the last that it listed.
type progress struct {
	visited, listed string
	finished        bool
}

// extend adds one batch to a page of the given size. Between batches, events and subscriptions get their turn.
func (r *root) extend(entries []embeddedserver.Entry, size int, after string, early []string, deadline time.Time) (_ []embeddedserver.Entry, step progress, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	top := r.openTop()
	if top.err != nil {
		return entries, step, fmt.Errorf("cannot list the folder: %w", top.err)
	}
	batch := make([]candidate, 0, batchSize)
	step.finished = r.walk(top, "", after, func(c candidate) bool {
		if len(early) == 0 || !slices.Contains(early, c.rel()) {
			batch = append(batch, c)
		}
		return len(batch) == 0 || (len(batch) < batchSize && (c.state != unseen || time.Now().Before(deadline)))
	})
	r.admitAll(batch)
	if !step.finished {
		step.visited = batch[len(batch)-1].rel()
		entries = slices.Grow(entries, max(0, size-len(entries)))
	}
	entries, step.listed = r.appendEntries(entries, batch)
	if step.finished {
		return entries, step, describeGaps(top.gaps("", nil))
	}
	return entries, step, nil
}

// gaps adds the rels beneath a folder that should have been listed, and could not be.
func (f *folder) gaps(rel string, found []string) []string {
	if f.err != nil && !errors.Is(f.err, fs.ErrNotExist) {
		return append(found, rel+"/")
	}
	for _, child := range f.children {
		if child.folder != nil {
			found = child.folder.gaps(join(rel, child.name), found)
		} else if child.state == unreadable {
			found = append(found, join(rel, child.name))
		}
	}
	return found
}

// credentials adds the rels beneath a folder that are withheld as credentials. Those of folders end in a slash.
func (f *folder) credentials(rel string, found []string) []string {
	for _, child := range f.children {
		switch {
		case child.folder != nil:
			found = child.folder.credentials(join(rel, child.name), found)
		case child.state == credential && child.kind == folderKind:
			found = append(found, join(rel, child.name)+"/")
		case child.state == credential:
			found = append(found, join(rel, child.name))
		}
	}
	return found
}

func describeGaps(rels []string) error {
	const named = 5
	if rels == nil {
		return nil
	}
	list := strings.Join(rels[:min(len(rels), named)], ", ")
	if len(rels) > named {
		list += fmt.Sprintf(" and %d more", len(rels)-named)
	}
	return fmt.Errorf("%w: %.500s; check the permissions, or use --exclude", embeddedserver.ErrPartial, printable(list))
}

// admitAll shares the system calls for a batch among the processors.
func (r *root) admitAll(batch []candidate) {
	if !slices.ContainsFunc(batch, func(c candidate) bool { return c.state == unseen }) {
		return
	}
	var workers sync.WaitGroup
	for share := range slices.Chunk(batch, max(64, len(batch)/runtime.NumCPU()+1)) {
		workers.Go(func() {
			defer crash.Guard()
			for _, c := range share {
				if c.kind == fileKind {
					r.inspect(c.in.rules, c.rel(), c.node)
				}
			}
		})
	}
	workers.Wait()
	for _, c := range batch {
		if c.kind == linkKind {
			r.admit(c.in.rules, c.rel(), c.node)
		}
	}
}

func (r *root) appendEntries(entries []embeddedserver.Entry, batch []candidate) (_ []embeddedserver.Entry, last string) {
	var newest candidate
	folderURI := ""
	for _, c := range batch {
		if c.state != served {
			continue
		}
		if c.in != newest.in {
			folderURI = r.uriOf(c.folderRel) + "/"
		}
		newest = c
		entries = append(entries, embeddedserver.Entry{
			URI: folderURI + url.PathEscape(c.name), Name: printable(c.name), MIMEType: typeOfName(c.name).mime,
			Size: c.size, Modified: time.Unix(0, c.modified),
		})
	}
	if newest.node != nil {
		last = newest.rel()
	}
	return entries, last
}
