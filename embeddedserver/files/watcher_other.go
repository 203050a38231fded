//go:build !windows

package files

import "github.com/fsnotify/fsnotify"

// watchesWholeTree is not set where each folder needs a watch of its own.
const watchesWholeTree = false

type systemWatcher = fsnotify.Watcher

func newSystemWatcher(bool) (*systemWatcher, error) { return fsnotify.NewWatcher() }
