// Package lastmarks keeps what was marked on each server when the browser last ended.
//
// There is one file for each server, readable only by the user. It has the URIs of resources and never their content.
// The file is named by a hash of the server's address, which is not stored.
package lastmarks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/atomicfile"
)

const version = 1

// ErrNewer means that a file was written by a later release. It is neither read nor replaced.
var ErrNewer = errors.New("it was written by a newer mcpview")

// file is the stored format.
type file struct {
	Version int    `json:"version"`
	Marks   []Mark `json:"marks"`
}

// Mark is one stored item.
type Mark struct {
	URI    string `json:"uri"`
	From   int    `json:"from,omitzero"`
	To     int    `json:"to,omitzero"`
	InBulk bool   `json:"inBulk,omitzero"`
	Pinned bool   `json:"pinned,omitzero"`
}

// Store is the folder that has the files. It is made when there is something to keep.
type Store struct{ Dir string }

// path is "" for a server that cannot be told from others, or will not come again.
func (s Store) path(conn *client.Conn) string {
	id := serverID(conn)
	if id == "" {
		return ""
	}
	return filepath.Join(s.Dir, id+".json")
}

// Load returns the marks of a server.
func (s Store) Load(ctx context.Context, conn *client.Conn) ([]Mark, error) {
	if conn.Target().Embedded != nil && conn.Ready(ctx) != nil {
		return nil, nil // It is known by what it says of itself.
	}
	return load(s.path(conn))
}

func load(path string) ([]Mark, error) {
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// A later format may differ in all but its version.
	var header struct {
		Version int `json:"version"`
	}
	if json.Unmarshal(data, &header) == nil && header.Version > version {
		return nil, fmt.Errorf("%s: %w", path, ErrNewer)
	}
	var stored file
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, fmt.Errorf("%s is damaged; the next marks replace it: %w", path, err)
	}
	return stored.Marks, nil
}

// Save replaces a server's marks with those of items that are its own. It leaves out what is no resource, and any URI
// with a secret in it.
func (s Store) Save(conn *client.Conn, items []bundle.Item) error {
	path := s.path(conn)
	if _, err := load(path); path == "" || errors.Is(err, ErrNewer) {
		return err
	}
	stored := file{Version: version}
	for _, item := range items {
		uri := item.Resource.URI
		if item.Conn == conn && item.Fixed == nil && secrets.Masked(uri) == uri {
			stored.Marks = append(stored.Marks, Mark{uri, item.From, item.To, item.InBulk, item.Pinned})
		}
	}
	if len(stored.Marks) == 0 {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, err := json.Marshal(stored, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'), 0o600)
}
