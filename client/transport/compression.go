package transport

import (
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// decompress undoes a Content-Encoding that net/http has left, as it does when a header of the user's asked for it.
func decompress(response *http.Response) error {
	body := &compressedBody{ReadCloser: response.Body}
	switch encoding := strings.ToLower(response.Header.Get("Content-Encoding")); encoding {
	case "", "identity", "none", "utf-8": // The last two are mistakes that mean no compression.
		return nil
	case "gzip", "x-gzip":
		body.open = func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
	case "deflate":
		body.open = zlib.NewReader
	default:
		return fmt.Errorf("%w: %.40s", ErrUnknownEncoding, encoding)
	}
	response.Body = body
	return nil
}

// compressedBody opens its decompressor at the first Read, since that waits for bytes which a stream may not send.
type compressedBody struct {
	io.ReadCloser
	open  func(io.Reader) (io.ReadCloser, error)
	plain io.Reader
}

func (b *compressedBody) Read(into []byte) (int, error) {
	if b.plain == nil {
		plain, err := b.open(b.ReadCloser)
		if err != nil {
			return 0, err
		}
		b.plain = plain
	}
	return b.plain.Read(into)
}
