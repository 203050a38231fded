package document

import (
	"io"

	"github.com/mcpview/mcpview/client/content"
)

// tooLargeError says that compressed data unpacks to more than limit bytes.
type tooLargeError struct{ limit int }

func (e *tooLargeError) Error() string { return "it unpacks to more than " + content.Size(e.limit) }

// limitedReader fails with a *tooLargeError once it has given limit bytes and there are more.
type limitedReader struct {
	from        io.Reader
	done, limit int
}

func (r *limitedReader) Read(buffer []byte) (int, error) {
	n, err := r.from.Read(buffer)
	r.done += n
	if excess := r.done - r.limit; excess > 0 {
		return max(n-excess, 0), &tooLargeError{r.limit}
	}
	return n, err
}
