package ordered

import "iter"

// The most inputs in a batch, and their most bytes together.
const (
	batchCount = 32
	BatchBytes = 256 << 10
)

// Batches groups small inputs in order, for work that would take less time than handing each to a goroutine. An input
// whose size is negative, or BatchBytes or more, has a batch to itself.
func Batches[In any](inputs iter.Seq[In], sizeOf func(In) int64) iter.Seq[[]In] {
	return func(yield func([]In) bool) {
		var batch []In
		var bytes int64
		flush := func() bool {
			full := batch
			batch, bytes = nil, 0
			return full == nil || yield(full)
		}
		for input := range inputs {
			size := sizeOf(input)
			if size < 0 {
				size = BatchBytes
			}
			if size >= BatchBytes-bytes && !flush() {
				return
			}
			batch, bytes = append(batch, input), bytes+size
			if (len(batch) == batchCount || bytes >= BatchBytes) && !flush() {
				return
			}
		}
		flush()
	}
}
