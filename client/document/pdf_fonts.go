package document

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"testing/fstest"

	"golang.org/x/image/font/gofont/goregular"
)

// standInFonts is all the files that PDFium sees: one font that claims to have Chinese, Japanese and Korean, and
// draws every character as the same letter.
//
// PDFium leaves out text that takes up no room. Where a file in those languages does not include its fonts, each
// character that is placed by itself would be lost, unless some font draws something for it.
func standInFonts() fs.FS {
	font := bytes.Clone(goregular.TTF)
	table := func(name string) []byte {
		const offsetInEntry = 8
		return font[binary.BigEndian.Uint32(font[bytes.Index(font, []byte(name))+offsetInEntry:]):]
	}
	const codePagesOffset, eastAsianPages = 78, 0b1111 << 17
	binary.BigEndian.PutUint32(table("OS/2")[codePagesOffset:], eastAsianPages)

	const letter = 48
	_, _ = binary.Encode(table("cmap"), binary.BigEndian, []uint32{ // the old table is longer, so this fits
		1, 3<<16 | 10, 12, // one map, for Unicode, at offset 12
		13 << 16, 28, 0, 1, // in format 13, of 28 bytes, for any language, with one range
		'!', 0x10ffff, letter,
	})
	return fstest.MapFS{"usr/share/fonts/stand-in.ttf": {Data: font}}
}
