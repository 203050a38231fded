package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/saves"
	"github.com/mcpview/mcpview/embeddedserver/files"
	"github.com/mcpview/mcpview/tui/restarts"
)

func isEmbedded(target client.Target) bool { return target.Embedded != nil }

// watchSaves starts to watch the paths of --restart-on, until ctx ends. It returns nil if there are none. It must
// come before the servers start, so that what they write as they do is seen to be theirs.
func (b *browser) watchSaves(ctx context.Context, targets []client.Target) (*saves.Watcher, error) {
	if len(b.restartOn) == 0 {
		return nil, nil
	}
	if len(slices.DeleteFunc(slices.Clone(targets), isEmbedded)) == 0 {
		return nil, usageError("--restart-on needs a server to restart: mcpview --restart-on src -- node src/main.js")
	}
	var named []string
	for _, path := range b.restartOn {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("--restart-on %s: there is no such file or folder", path)
		}
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		named = append(named, absolute)
	}
	options := files.Options{
		Exclude: slices.Concat(saves.Ignored, b.embedded.exclude), Unlisted: b.embedded.fileOptions(true).Unlisted,
	}
	paths := slices.Concat(named, saves.BuildOutputs(named, targets))
	changes, err := files.NewChanges(options, b.warnFromBackground, paths...)
	if err != nil {
		return nil, fmt.Errorf("--restart-on: %w", err)
	}
	changes.Start(ctx)
	return saves.New(changes, named), nil
}

// restartedOnSave are the commands and URLs that the browser starts with. Folders need no restart.
func (b *browser) restartedOnSave(watcher *saves.Watcher) restarts.OnSave {
	if watcher == nil {
		return restarts.OnSave{}
	}
	conns := slices.DeleteFunc(b.workspace.Conns(), func(conn *client.Conn) bool { return isEmbedded(conn.Target()) })
	return restarts.OnSave{Watcher: watcher, Conns: conns}
}
