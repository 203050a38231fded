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

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/embeddedserver"
)

// A page ends at its size or its time, so that on a slow disk the first screen does not wait for a full page.
const (
	firstPageSize, firstPageTime = 1000, 20 * time.Millisecond
	pageSize, pageTime           = 5000, 30 * time.Millisecond
	batchSize                    = 1000
)

// listPosition is a place in a root's listing. The zero value is its start.
type listPosition struct {
	// after is the last file listed. It is never a withheld one, whose name must not leave the server.
	after string
	// listedEarly are the files that quickFirstPage listed out of order, which later pages skip.
	listedEarly []string
}

func parseListPosition(text string) listPosition {
	rels := strings.Split(text, "\x00")
	return listPosition{after: rels[0], listedEarly: rels[1:]}
}

func (b listPosition) String() string {
	return strings.Join(append([]string{b.after}, b.listedEarly...), "\x00")
}

func (b listPosition) isZero() bool { return b.after == "" && len(b.listedEarly) == 0 }

// page lists the files that follow a position. next is zero at the end.
func (r *root) page(
	ctx context.Context, from listPosition,
) (entries []resource.Resource, next listPosition, err error) {
	size, limit := pageSize, pageTime
	if from.isZero() {
		size, limit = firstPageSize, firstPageTime
		r.mu.Lock()
		r.rereadBefore = time.Now()
		r.followSurroundings()
		entries, next = r.quickFirstPage()
		r.mu.Unlock()
		if entries != nil {
			return entries, next, nil
		}
	}
	if from.after == "" && len(from.listedEarly) > 0 {
		defer r.notifier.EntriesChanged() // the files listed early were not yet watched
	}
	next, deadline := from, time.Now().Add(limit)
	for after := from.after; ; {
		var step batchResult
		entries, step, err = r.addBatch(entries, size, after, from.listedEarly, deadline)
		if err != nil || step.finished {
			return entries, listPosition{}, err
		}
		after, next.after = step.visited, cmp.Or(step.listed, next.after)
		if late := time.Now().After(deadline); len(entries) >= size || (late && len(entries) > 0) {
			return entries, next, nil
		} else if late && ctx.Err() != nil {
			return nil, listPosition{}, ctx.Err()
		} else if late {
			deadline = time.Now().Add(limit)
		}
	}
}

// batchResult holds the rels of the last file that a batch came to, and of the last that it listed.
type batchResult struct {
	visited, listed string
	finished        bool
}

// addBatch adds one batch to a page of the given size. The lock is free between batches, for events.
func (r *root) addBatch(
	entries []resource.Resource, size int, after string, listedEarly []string, deadline time.Time,
) (_ []resource.Resource, step batchResult, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	top := r.openTop()
	if top.err != nil {
		return entries, step, fmt.Errorf("cannot list the folder: %w", top.err)
	}
	batch := make([]candidate, 0, batchSize)
	step.finished = r.walk(top, "", after, func(c candidate) bool {
		if len(listedEarly) == 0 || !slices.Contains(listedEarly, c.rel()) {
			batch = append(batch, c)
		}
		return len(batch) == 0 || (len(batch) < batchSize && (c.state != uninspected || time.Now().Before(deadline)))
	})
	r.inspectBatch(batch)
	if !step.finished {
		step.visited = batch[len(batch)-1].rel()
		entries = slices.Grow(entries, max(0, size-len(entries)))
	}
	entries, step.listed = r.appendEntries(entries, batch)
	if step.finished {
		return entries, step, errors.Join(unreadableError(top.unreadableRels("", nil)), r.unreadableIndexError())
	}
	return entries, step, nil
}

// unreadableRels adds the rels beneath a folder that should have been listed, and could not be.
func (f *folder) unreadableRels(rel string, found []string) []string {
	if f.err != nil && !errors.Is(f.err, fs.ErrNotExist) {
		return append(found, rel+"/")
	}
	for _, child := range f.children {
		if child.folder != nil {
			found = child.folder.unreadableRels(join(rel, child.name), found)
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

func unreadableError(rels []string) error {
	const named = 5
	if rels == nil {
		return nil
	}
	list := strings.Join(rels[:min(len(rels), named)], ", ")
	if len(rels) > named {
		list += fmt.Sprintf(" and %d more", len(rels)-named)
	}
	return fmt.Errorf("%w: %.500s", embeddedserver.ErrPartial, printable(list))
}

// inspectBatch shares the system calls for a batch among the processors.
func (r *root) inspectBatch(batch []candidate) {
	if !slices.ContainsFunc(batch, func(c candidate) bool { return c.state == uninspected }) {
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
			r.inspectIndexed(c.in.rules, c.rel(), c.node)
		}
	}
}

// appendEntries adds the served files of a batch. It also returns the rel of the last, or "".
func (r *root) appendEntries(entries []resource.Resource, batch []candidate) ([]resource.Resource, string) {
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
		entries = append(entries, fileEntry(folderURI+url.PathEscape(c.name), c.name, c.stamp))
	}
	if newest.node == nil {
		return entries, ""
	}
	return entries, newest.rel()
}

func fileEntry(uri, name string, file stamp) resource.Resource {
	return resource.Resource{
		URI: uri, Name: printable(name), MIMEType: typeOfName(name).mime, Size: file.size,
		// Zero would mean that the time is unknown. The nanosecond is lost when it is sent.
		Annotations: resource.Annotations{ModifiedNanos: cmp.Or(file.modified, 1)},
	}
}
