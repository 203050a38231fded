package compare

import (
	"context"

	"github.com/mcpview/mcpview/client/resource"
)

// firstPages has what was read ahead of a pair. A side without a Reading is still to be read.
type firstPages struct{ old, new resource.Borrowed }

// readTogether reads the local files of a batch in one request to each side.
func (r *run) readTogether(ctx context.Context, batch []pair) []firstPages {
	ahead := make([]firstPages, len(batch))
	if len(batch) == 1 {
		return ahead
	}
	var old, new wantedFiles
	for i, p := range batch {
		if _, isKnown := r.earlierFinding(p); !isKnown {
			old.add(r.old, p.old, &ahead[i].old)
			new.add(r.new, p.new, &ahead[i].new)
		}
	}
	old.read(ctx, r.old)
	new.read(ctx, r.new)
	return ahead
}

// wantedFiles has the URIs to ask one side for, and where each content goes.
type wantedFiles struct {
	uris []string
	into []*resource.Borrowed
}

func (w *wantedFiles) add(of *side, listed entry, into *resource.Borrowed) {
	if of.conn.IsLocalFile(listed.source) {
		w.uris, w.into = append(w.uris, listed.source), append(w.into, into)
	}
}

func (w *wantedFiles) read(ctx context.Context, of *side) {
	for i, read := range of.conn.ReadTogether(ctx, w.uris) {
		*w.into[i] = read
	}
}
