package config

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcpview/mcpview/client/support/atomicfile"
)

// maxFileSize is the size in bytes of the largest config file that is read.
const maxFileSize = 128 << 20

// readText returns a file as UTF-8 without a byte order mark.
func readText(path string) ([]byte, error) {
	data, err := readRegularFile(path)
	if err != nil {
		return nil, err
	}
	return decodeText(path, data)
}

func readRegularFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // A checkout can link to a pipe or a device.
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is larger than the %d MiB that a config file may be", path, maxFileSize>>20)
	}
	return os.ReadFile(path)
}

func decodeText(path string, data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// rewrite replaces one of mcpview's own files, while no other copy of mcpview can.
func rewrite(name string, change func(path string) ([]byte, error)) error {
	path, err := ownFile(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), ".config.lock"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock %s: %w", path, err)
	}
	defer lock.Close()
	data, err := change(path)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(path, data, 0o600); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}
