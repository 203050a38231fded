package files

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
	"unsafe"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/windows"

	"github.com/mcpview/mcpview/client/support/crash"
)

// watchesWholeTree is set because Windows refuses to rename a folder while anything beneath it is open. fsnotify
// would hold every folder open, so the root alone is watched, together with all that is beneath it.
const watchesWholeTree = true

// systemWatcher has the methods of fsnotify.Watcher that a root uses. They must not be called at the same time.
type systemWatcher struct {
	Events chan fsnotify.Event
	Errors chan error

	withSubfolders bool
	watches        map[string]*folderWatch
}

func newSystemWatcher(withSubfolders bool) (*systemWatcher, error) {
	return &systemWatcher{
		Events: make(chan fsnotify.Event), Errors: make(chan error),
		withSubfolders: withSubfolders, watches: map[string]*folderWatch{},
	}, nil
}

// Add returns once no change in a folder can be missed.
func (w *systemWatcher) Add(path string) error {
	if w.watches[path] != nil {
		return nil
	}
	watch := &folderWatch{watcher: w, path: path, stop: make(chan struct{}), done: make(chan struct{})}
	if err := watch.open(); err != nil {
		watch.closeHandles()
		return &os.PathError{Op: "watch", Path: path, Err: err}
	}
	w.watches[path] = watch
	go watch.run()
	return nil
}

// Remove returns once the folder is closed.
func (w *systemWatcher) Remove(path string) error {
	watch := w.watches[path]
	if watch == nil {
		return fsnotify.ErrNonExistentWatch
	}
	delete(w.watches, path)
	close(watch.stop)
	err := windows.SetEvent(watch.stopEvent)
	<-watch.done
	watch.closeHandles()
	return err
}

// WatchList returns the folders that were added and not removed.
func (w *systemWatcher) WatchList() []string { return slices.Collect(maps.Keys(w.watches)) }

// Close removes all watches.
func (w *systemWatcher) Close() {
	for path := range w.watches {
		_ = w.Remove(path) // it exists
	}
}

// folderWatch reads the changes of one open folder.
type folderWatch struct {
	// buffer comes first, so that it is aligned. A network drive takes none that is larger.
	buffer     [64 << 10]byte
	overlapped windows.Overlapped

	watcher *systemWatcher
	path    string
	folder  windows.Handle
	// stopEvent ends a wait for Windows, and stop a wait for the reader of the events.
	stopEvent  windows.Handle
	stop, done chan struct{}
}

func (w *folderWatch) open() error {
	name, err := windows.UTF16PtrFromString(w.path)
	if err != nil {
		return err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	folder, err := windows.CreateFile(name, windows.FILE_LIST_DIRECTORY, shareAll, nil, windows.OPEN_EXISTING,
		windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OVERLAPPED, 0)
	if err != nil {
		return err
	}
	w.folder = folder
	w.overlapped.HEvent, err = windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return err
	}
	w.stopEvent, err = windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return err
	}
	return w.request()
}

func (w *folderWatch) closeHandles() {
	closeHandle(&w.folder)
	closeHandle(&w.overlapped.HEvent)
	closeHandle(&w.stopEvent)
}

func closeHandle(handle *windows.Handle) {
	if *handle != 0 {
		_ = windows.CloseHandle(*handle) // nothing was written
		*handle = 0
	}
}

// request asks for the next changes. From the first request on, Windows keeps those that come between two.
func (w *folderWatch) request() error {
	const wanted = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
		windows.FILE_NOTIFY_CHANGE_LAST_WRITE | windows.FILE_NOTIFY_CHANGE_SIZE
	return windows.ReadDirectoryChanges(
		w.folder, &w.buffer[0], uint32(len(w.buffer)), w.watcher.withSubfolders, wanted, nil, &w.overlapped, 0)
}

// await returns how much of the buffer the request has filled. Windows has finished with the buffer by then.
func (w *folderWatch) await() (size uint32, err error) {
	events := []windows.Handle{w.stopEvent, w.overlapped.HEvent}
	first, err := windows.WaitForMultipleObjects(events, false, windows.INFINITE)
	if err != nil || first == windows.WAIT_OBJECT_0 {
		_ = windows.CancelIoEx(w.folder, &w.overlapped) // the request may have ended already
	}
	err = windows.GetOverlappedResult(w.folder, &w.overlapped, &size, true)
	return size, err
}

// run sends events until the watch is removed or fails. After any error, the root is read and watched anew.
func (w *folderWatch) run() {
	defer crash.Guard()
	defer close(w.done)
	err := w.sendEvents()
	closeHandle(&w.folder) // a deleted folder's name may stay taken until then
	if !errors.Is(err, fsnotify.ErrEventOverflow) {
		select {
		case <-time.After(pollInterval): // the next watch may fail at once too
		case <-w.stop:
			return
		}
	}
	select {
	case w.watcher.Errors <- err:
	case <-w.stop:
	}
}

func (w *folderWatch) sendEvents() error {
	for {
		size, err := w.await()
		switch {
		case err != nil:
			return err
		case size == 0:
			return fsnotify.ErrEventOverflow
		}
		for _, event := range w.eventsInBuffer() {
			select {
			case w.watcher.Events <- event:
			case <-w.stop:
				return fsnotify.ErrClosed
			}
		}
		if err := w.request(); err != nil {
			return err
		}
	}
}

func (w *folderWatch) eventsInBuffer() (events []fsnotify.Event) {
	for offset := uint32(0); ; {
		record := (*windows.FileNotifyInformation)(unsafe.Pointer(&w.buffer[offset]))
		name := windows.UTF16ToString(unsafe.Slice(&record.FileName, record.FileNameLength/2))
		// A root treats a name that came, went or was renamed alike: it looks at what is there now.
		event := fsnotify.Event{Name: filepath.Join(w.path, name), Op: fsnotify.Create}
		if record.Action == windows.FILE_ACTION_MODIFIED {
			event.Op = fsnotify.Write
		}
		events = append(events, event)
		if record.NextEntryOffset == 0 {
			return events
		}
		offset += record.NextEntryOffset
	}
}
