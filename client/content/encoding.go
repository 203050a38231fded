package content

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/mcpview/mcpview/client/resource"
)

// ErrUnknownEncoding says why some characters of a text cannot be read.
var ErrUnknownEncoding = errors.New("the text is not UTF-8 and declares no encoding")

// CheckEncoding returns ErrUnknownEncoding if Decode had to leave bytes of this text as they were.
func CheckEncoding(decoded string) error {
	if utf8.ValidString(decoded) {
		return nil
	}
	return ErrUnknownEncoding
}

type namedEncoding struct {
	encoding.Encoding
	name string
}

// lookUpEncoding returns nil for a name that it does not know.
func lookUpEncoding(label string) *namedEncoding {
	found, name := charset.Lookup(label)
	// The standard maps a few unsafe encodings to one that replaces the whole text.
	if found == nil || name == "replacement" {
		return nil
	}
	return &namedEncoding{found, name}
}

var assumedEncoding atomic.Pointer[namedEncoding]

// AssumeEncoding names the encoding of text that is not UTF-8 and declares none. Like a locale, it holds for the whole
// process. The names are those of the WHATWG Encoding Standard, and "" assumes nothing.
func AssumeEncoding(name string) error {
	found := lookUpEncoding(name)
	if found == nil && name != "" {
		return fmt.Errorf("%q is not a known encoding, such as shift_jis, gbk, euc-kr, windows-1251 or latin1", name)
	}
	assumedEncoding.Store(found)
	return nil
}

// encodingOf returns the encoding that a blob is to be read in, or nil to leave its bytes as they are.
func encodingOf(part resource.Part) *namedEncoding {
	found, name, certain := charset.DetermineEncoding(head(part.Data), part.MIMEType)
	if certain { // by a byte order mark or the MIME type
		return lookUpEncoding(name)
	}
	assumed := assumedEncoding.Load()
	if assumed != nil && strings.HasPrefix(assumed.name, "utf-16") {
		if isWideText(part.Data, assumed) {
			return assumed
		}
		assumed = nil
	}
	// A file that was saved again as UTF-8 often keeps its old declaration.
	if utf8.ValidString(part.Data) {
		return nil
	}
	// These two are the library's guesses. Any other comes from a meta element.
	if found != charmap.Windows1252 && found != encoding.Nop && strings.HasPrefix(skipSpace(part.Data), "<") {
		return lookUpEncoding(name)
	}
	if declared := encodingOfXML(part.Data); declared != nil {
		return declared
	}
	if assumed != nil && readsAsText(part.Data, part.MIMEType) {
		return assumed
	}
	return nil
}

// encodingOfXML reads the declaration at the start of an XML document.
func encodingOfXML(data string) (declared *namedEncoding) {
	start := skipSpace(data[:min(len(data), sample)])
	if !strings.HasPrefix(start, "<?") {
		return nil
	}
	decoder := xml.NewDecoder(strings.NewReader(start))
	decoder.CharsetReader = func(label string, rest io.Reader) (io.Reader, error) {
		// A declaration that could be read byte by byte is wrong to say UTF-16.
		if !strings.HasPrefix(strings.ToLower(label), "utf-16") {
			declared = lookUpEncoding(label)
		}
		return rest, nil
	}
	_, _ = decoder.RawToken() // any other start declares nothing
	return declared
}

// isWideText tells UTF-16 without a byte order mark from other text, which has no NULs, and from binary data.
func isWideText(data string, wide *namedEncoding) bool {
	start := data[:min(len(data), sample)]
	decoded, err := wide.NewDecoder().String(start)
	invalid, controls := countOddBytes(strings.TrimSuffix(decoded, "\ufffd")) // the cut may split a character
	return err == nil && strings.Contains(start, "\x00") && len(data)%2 == 0 && invalid+controls == 0
}

func skipSpace(text string) string { return strings.TrimLeft(text, " \t\r\n") }
