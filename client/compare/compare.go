// Package compare finds what differs between two servers: their resources and contents, tools, prompts, templates,
// skills and instructions. It says which changes would break a caller, and it never calls a tool.
//
// A Comparison gives the differences once for a command, or keeps them current for the browser. What cannot be listed
// or read is an error, and is never taken to be the same, added or removed. Contents are compared a few resources at
// a time, so memory grows only with the listings.
package compare

import (
	"context"
	"errors"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/support/crash"
)

// Options adjust a comparison.
type Options struct {
	// ShowSecrets leaves secrets unmasked in the differences.
	ShowSecrets bool
	// Raw compares documents as they are stored, and not as their text.
	Raw bool
	// Progress, if not nil, is told how many resources have been compared.
	Progress func(done, total int)
}

// Comparison compares two servers. It is safe for concurrent use.
type Comparison struct {
	oldConn, newConn *client.Conn
	options          Options
	// latest is set when listed is closed.
	latest atomic.Pointer[result]
	listed chan struct{}
}

// New prepares a comparison. It asks the servers nothing yet.
func New(old, new *client.Conn, options Options) *Comparison {
	return &Comparison{oldConn: old, newConn: new, options: options, listed: make(chan struct{})}
}

// Differences yields the changes to definitions, then the resources that changed, and then those that were added,
// renamed and removed. The order does not depend on the servers' own. It goes on after an error.
func (c *Comparison) Differences(ctx context.Context) iter.Seq2[Difference, error] {
	return func(yield func(Difference, error) bool) { (&run{Comparison: c}).differences(ctx, yield) }
}

// run is one comparison of everything.
type run struct {
	*Comparison
	// known, if not nil, has what earlier runs found. Then only the kind of each change is wanted, and not its text.
	known *findings

	result
	// examiningLarge lets only one large resource be in memory at a time.
	examiningLarge sync.Mutex
}

// publish lets the rows of the browser be asked about.
func (r *run) publish() {
	copied := r.result
	if r.latest.Swap(&copied) == nil {
		close(r.listed)
	}
}

func (r *run) differences(ctx context.Context, yield func(Difference, error) bool) {
	var err error
	r.sides, err = r.connect(ctx)
	if err != nil {
		yield(Difference{}, err)
		return
	}
	var listed sync.WaitGroup
	listed.Go(func() {
		defer crash.Guard()
		r.oldListing = r.listOld(ctx)
	})
	r.newListing = r.list(ctx, r.new)
	listed.Wait()
	if before := r.latest.Load(); before != nil {
		r.origins = before.origins
	}
	var oldErr, newErr error
	r.oldCovers, oldErr = coverage(ctx, r.old, r.new)
	r.newCovers, newErr = coverage(ctx, r.new, r.old)
	if err := errors.Join(oldErr, newErr); err != nil {
		yield(Difference{}, err)
		return
	}
	r.publish()
	if err := errors.Join(r.oldListing.err, r.newListing.err); err != nil && !yield(Difference{}, err) {
		return
	}
	for _, d := range r.definitionChanges() {
		if !yield(d, nil) {
			return
		}
	}
	if r.compareResources(ctx, yield) && ctx.Err() != nil {
		yield(Difference{}, ctx.Err())
	}
}

func (r *result) definitionChanges() []Difference {
	return definitionChanges(r.oldListing.definitions, r.newListing.definitions, r.mask)
}
