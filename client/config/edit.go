package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// settingsText is config.toml while it is being changed.
type settingsText struct {
	path string
	// text is UTF-8 with no byte order mark, and document is what it says.
	text     []byte
	document ownDocument
	// newline is how the file's lines end.
	newline string
}

// editSettings replaces config.toml by the text that change returns, in the encoding that the file had. A file that
// is read-only or cannot be parsed is left alone.
func editSettings(change func(settingsText) ([]byte, error)) error {
	return rewrite(settingsFile, func(path string) ([]byte, error) {
		stored, err := readRegularFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		// The file is replaced by renaming, which its own mode would not prevent.
		if info, err := os.Stat(path); err == nil && info.Mode()&0o200 == 0 {
			return nil, fmt.Errorf("%s is read-only", path)
		}
		file := settingsText{path: path, newline: "\n"}
		file.text, err = decodeText(path, stored)
		if err != nil {
			return nil, err
		}
		if err := toml.Unmarshal(file.text, &file.document); err != nil {
			return nil, tomlError(path, err)
		}
		if bytes.Contains(file.text, []byte("\r\n")) {
			file.newline = "\r\n"
		}
		changed, err := change(file)
		if err != nil {
			return nil, err
		}
		return markedEncoding(stored).NewEncoder().Bytes(changed)
	})
}

// markedEncoding is the encoding that a file's byte order mark names. It writes that mark again.
func markedEncoding(stored []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(stored, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(stored, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(stored, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}
