package files

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/mcpview/mcpview/embeddedserver"
)

// A page ends early rather than late: on a slow disk the first screen must not wait for a full one.
const (
	firstPageSize, firstPageTime = 1000, 20 * time.Millisecond
	pageSize, pageTime           = 5000, 30 * time.Millisecond
	batchSize                    = 1000
)

// page lists the files that follow after. last is "" at the end.
func (r *root) page(ctx context.Context, after string) (entries []embeddedserver.Entry, last string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	size, deadline := pageSize, time.Now().Add(pageTime)
	if after == "" {
		size, deadline = firstPageSize, time.Now().Add(firstPageTime)
		r.expired = time.Now()
		r.followTop()
	}
	top := r.openTop()
	if top.err != nil {
		return nil, "", fmt.Errorf("cannot list the folder: %w", top.err)
	}
	batch := make([]candidate, 0, batchSize)
	for {
		batch = batch[:0]
		finished := r.walk(top, "", after, func(c candidate) bool {
			batch = append(batch, c)
			return len(batch) < batchSize && (c.state != unseen || time.Now().Before(deadline))
		})
		r.admitAll(batch)
		if entries == nil && !finished {
			entries = make([]embeddedserver.Entry, 0, size+batchSize)
		}
		var newest candidate
		if entries, newest = r.appendEntries(entries, batch); finished {
			return entries, "", nil
		}
		// The cursor names a listed file: a withheld one's name must not leave the server.
		if newest.node != nil {
			last = newest.rel()
		}
		if late := time.Now().After(deadline); len(entries) >= size || (late && last != "") {
			return entries, last, nil
		} else if late && ctx.Err() != nil {
			return nil, "", ctx.Err()
		} else if late {
			deadline = time.Now().Add(firstPageTime)
		}
		after = batch[len(batch)-1].rel()
	}
}

// admitAll shares the system calls for a batch among the processors.
func (r *root) admitAll(batch []candidate) {
	if !slices.ContainsFunc(batch, func(c candidate) bool { return c.state == unseen }) {
		return
	}
	var workers sync.WaitGroup
	for share := range slices.Chunk(batch, max(64, len(batch)/runtime.GOMAXPROCS(0)+1)) {
		workers.Go(func() {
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

func (r *root) appendEntries(entries []embeddedserver.Entry, batch []candidate) (_ []embeddedserver.Entry, newest candidate) {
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
	return entries, newest
}

// followTop notices a root that was removed or replaced, for which no event need come.
func (r *root) followTop() {
	if r.top.folder == nil || !r.live {
		return
	}
	info, err := os.Stat(r.real)
	if (err == nil) != (r.topInfo != nil) || (err == nil && !os.SameFile(info, r.topInfo)) {
		r.apply(map[string]change{"": replaced})
	}
}
