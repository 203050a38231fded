package document

import (
	"context"
	"hash/maphash"
	"sync"

	"github.com/mcpview/mcpview/client/support/recent"
)

// maxRecentBytes is how much converted text is kept, so that each search, count and context need not convert again.
const maxRecentBytes = 32 << 20

var lastConverted = newRecentTexts()

type recentTexts struct {
	seed maphash.Seed

	mu    sync.Mutex
	texts recent.Cache[recentKey, Text]
}

type recentKey struct {
	format string
	size   int
	hash   uint64
}

func newRecentTexts() *recentTexts {
	return &recentTexts{seed: maphash.MakeSeed(), texts: recent.Cache[recentKey, Text]{Limit: maxRecentBytes}}
}

// read is Format.Read with no drawer, unless the same bytes have been read lately.
func (r *recentTexts) read(ctx context.Context, format Format, file *File) (Text, error) {
	if file.IsText { // it is quick to convert, and its text depends on more than its bytes
		return format.Read(ctx, file, nil)
	}
	key := recentKey{format.Name, len(file.Part.Data), maphash.String(r.seed, file.Part.Data)}
	r.mu.Lock()
	text, found := r.texts.Get(key)
	r.mu.Unlock()
	if found {
		return text, nil
	}
	text, err := format.Read(ctx, file, nil)
	if err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.texts.Put(key, text, text.sizeInMemory())
	}
	return text, err
}

func (t Text) sizeInMemory() int {
	const perEntry = 64 // about what a section, a row or a hidden line takes
	bytes := len(t.Content) + perEntry*(len(t.Sections)+len(t.rows)+len(t.Hidden))
	for _, picture := range t.Pictures {
		bytes += len(picture.Data)
	}
	return bytes
}
