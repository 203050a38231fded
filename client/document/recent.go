package document

import (
	"container/list"
	"context"
	"hash/maphash"
	"sync"
)

// maxRecentBytes is how much converted text is kept, so that each search, count and context need not convert again.
const maxRecentBytes = 32 << 20

var recent = recentTexts{seed: maphash.MakeSeed(), byKey: map[recentKey]*list.Element{}}

type recentTexts struct {
	seed maphash.Seed

	mutex sync.Mutex
	byKey map[recentKey]*list.Element
	// order has each recentText, the most recently used first.
	order list.List
	bytes int
}

type recentKey struct {
	format string
	size   int
	hash   uint64
}

type recentText struct {
	key   recentKey
	text  Text
	bytes int
}

// read is Format.Read with no drawer, unless the same bytes have been read lately.
func (r *recentTexts) read(ctx context.Context, format Format, file *File) (Text, error) {
	if file.IsText { // it is quick to convert, and its text depends on more than its bytes
		return format.Read(ctx, file, nil)
	}
	key := recentKey{format.Name, len(file.Part.Data), maphash.String(r.seed, file.Part.Data)}
	if text, found := r.get(key); found {
		return text, nil
	}
	text, err := format.Read(ctx, file, nil)
	if err == nil {
		r.put(key, text)
	}
	return text, err
}

func (r *recentTexts) get(key recentKey) (text Text, found bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	element := r.byKey[key]
	if element == nil {
		return Text{}, false
	}
	r.order.MoveToFront(element)
	return element.Value.(recentText).text, true
}

func (r *recentTexts) put(key recentKey, text Text) {
	const perEntry = 64 // about what a section, a row or a hidden line takes
	bytes := len(text.Content) + perEntry*(8+len(text.Sections)+len(text.rows)+len(text.Hidden))
	for _, picture := range text.Pictures {
		bytes += len(picture.Data)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if bytes > maxRecentBytes || r.byKey[key] != nil {
		return
	}
	r.byKey[key] = r.order.PushFront(recentText{key, text, bytes})
	for r.bytes += bytes; r.bytes > maxRecentBytes; {
		oldest := r.order.Remove(r.order.Back()).(recentText)
		delete(r.byKey, oldest.key)
		r.bytes -= oldest.bytes
	}
}
