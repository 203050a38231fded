package document

import (
	"fmt"
	"io"
	"time"

	"github.com/mcpview/mcpview/client/content"
)

const (
	// MaxFileSize is the size of the largest file that is converted.
	MaxFileSize = 256_000_000
	// MaxText is how many bytes of text are taken out of a file.
	MaxText = 32_000_000
	// MaxUnpacked is how many bytes are unpacked from a zip file, most of which are markup.
	MaxUnpacked = 512_000_000
	// MaxTime is how long one file may take. It is less than the time that the preview gives a view.
	MaxTime = 20 * time.Second
	// MaxColumns is how many columns of a table are read.
	MaxColumns = 500
	// MaxTableCells is how many cells of a table are held at once. Each takes hundreds of bytes.
	MaxTableCells = 150_000
	// maxRatio is how many times its own size a zip file may unpack to, if that is more than MaxText.
	maxRatio = 100
	// maxNotes is how many notes a text has.
	maxNotes = 10
)

var (
	errFileTooLarge = fmt.Errorf("it is larger than %s", content.Size(MaxFileSize))
	errTooMuchText  = fmt.Errorf("it has more than %s of text", content.Size(MaxText))
	errTooSlow      = fmt.Errorf("it took more than %v", MaxTime)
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
