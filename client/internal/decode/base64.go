package decode

import (
	"encoding/base64"
	"strings"
	"unsafe"

	"github.com/mcpview/mcpview/client/support/bulk"
)

// decodeBase64 takes the spellings that common libraries produce by default. spelling says how the text departs
// from the standard, if it does.
func decodeBase64(text string) (data, spelling string, err error) {
	// The decoder only reads its input, and its output is never written again.
	decode := func(encoding *base64.Encoding, out []byte, text string) ([]byte, error) {
		return encoding.AppendDecode(out, unsafe.Slice(unsafe.StringData(text), len(text)))
	}
	out, err := decode(base64.StdEncoding, nil, text)
	if err == nil {
		if strings.IndexByte(text, '\n') >= 0 {
			spelling = "is broken into lines"
		}
		return bulk.String(out), spelling, nil
	}

	spelling = "has missing or misplaced padding"
	if header, rest, found := strings.Cut(text, ";base64,"); found && strings.HasPrefix(header, "data:") {
		text, spelling = rest, "is a data: URL"
	} else if len(text) >= 3 && strings.HasPrefix(text, "b'") && strings.HasSuffix(text, "'") {
		text, spelling = text[2:len(text)-1], "is written as Python bytes"
	}
	text = strings.Map(func(r rune) rune {
		switch r {
		case '-', '_':
			spelling = "uses the URL-safe alphabet"
			if r == '-' {
				return '+'
			}
			return '/'
		case ' ', '\t', '\r', '\n':
			spelling = "contains white space"
			return -1
		}
		return r
	}, text)
	out = out[:0]
	// Pieces that were encoded one by one have padding between them.
	for piece := range strings.SplitSeq(text, "=") {
		out, err = decode(base64.RawStdEncoding, out, piece)
		if err != nil {
			return "", "", err
		}
	}
	return bulk.String(out), spelling, nil
}
