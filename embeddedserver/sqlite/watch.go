package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/client/crash"
	"github.com/mcpview/mcpview/embeddedserver"
)

// A commit becomes visible some time after the write that causes an event, and with
// no event of its own. So an event is followed by looks at growing intervals.
const (
	firstLook    = 10 * time.Millisecond
	lastLook     = 20 * time.Second
	pollInterval = 250 * time.Millisecond
)

// Attach implements embeddedserver.Watcher.
func (p *Provider) Attach(notifier embeddedserver.Notifier) { p.notifier = notifier }

// Roots implements embeddedserver.Watcher.
func (p *Provider) Roots() (uris []string) {
	for _, db := range p.databases {
		uris = append(uris, db.uri())
	}
	return uris
}

// Watch ties pages and rows to their table. SQLite does not tell what another
// process changed, so a commit updates every table.
func (p *Provider) Watch(_ context.Context, uri string) embeddedserver.Watch {
	wanted, err := parseURI(uri)
	db := p.find(wanted.db)
	if db == nil {
		return embeddedserver.Watch{}
	}
	p.watch(db)
	if err != nil {
		return embeddedserver.Watch{Tree: true, Polling: db.polling.Load()}
	}
	return embeddedserver.Watch{Topic: db.tableURI(wanted.table), Polling: db.polling.Load()}
}

func (p *Provider) watch(db *database) {
	db.watchOnce.Do(func() {
		events, err := watchFolder(db.path)
		if err != nil && !errors.Is(err, errors.ErrUnsupported) {
			p.notifier.Warn(fmt.Errorf("cannot watch %s, so it is polled: %w", db.path, err))
		}
		db.polling.Store(err != nil)
		m := &monitor{db: db, notifier: p.notifier}
		m.look(p.ctx)
		m.started = true
		p.watching.Go(func() {
			defer crash.Guard()
			m.follow(p.ctx, events)
		})
	})
}

// watchFolder is for Linux alone: elsewhere a folder's watch holds a descriptor for
// each file, or misses writes to a file that stays open.
func watchFolder(path string) (*fsnotify.Watcher, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.ErrUnsupported
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := watcher.Add(filepath.Dir(path)); err != nil {
		watcher.Close()
		return nil, err
	}
	return watcher, nil
}

// monitor keeps a connection open, because data_version counts the commits that one connection has seen.
type monitor struct {
	db       *database
	notifier embeddedserver.Notifier
	started  bool

	conn                       *sqlite3.Conn
	file                       fs.FileInfo
	dataVersion, schemaVersion int64
	tables                     []string
}

func (m *monitor) follow(ctx context.Context, watcher *fsnotify.Watcher) {
	defer m.disconnect()
	var events <-chan fsnotify.Event
	var failures <-chan error
	if watcher != nil {
		defer watcher.Close()
		events, failures = watcher.Events, watcher.Errors
	}
	wait := pollInterval
	due := time.After(wait)
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			if !strings.HasPrefix(event.Name, m.db.path) || event.Op == fsnotify.Chmod || strings.HasSuffix(event.Name, "-shm") {
				continue
			}
		case <-failures:
		case <-due:
			locked := m.look(ctx)
			if wait, due = wait*2, nil; watcher == nil || (locked && wait > pollInterval) {
				wait = pollInterval
			}
			if wait <= lastLook {
				due = time.After(wait)
			}
			continue
		}
		if wait != firstLook {
			wait, due = firstLook, time.After(firstLook)
		}
	}
}

// look announces a commit, a new file or a lost one. It reports whether a lock was in the way.
func (m *monitor) look(ctx context.Context) (locked bool) {
	if file, err := os.Stat(m.db.path); err != nil || !os.SameFile(file, m.file) {
		m.disconnect()
		m.file = file
	}
	fresh := m.conn == nil
	data, schema, tables, err := m.inspect(ctx)
	if errors.Is(err, sqlite3.BUSY) || ctx.Err() != nil {
		if fresh {
			m.disconnect()
		}
		return true
	}
	if err != nil {
		m.disconnect()
		if m.tables == nil {
			return false
		}
	} else if !fresh && data == m.dataVersion {
		return false
	}
	if m.started {
		m.notifier.Updated(slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.tables, tables))))...)
		if fresh || err != nil || schema != m.schemaVersion {
			m.notifier.ListChanged()
		}
	}
	m.dataVersion, m.schemaVersion, m.tables = data, schema, tables
	return false
}

func (m *monitor) inspect(ctx context.Context) (data, schema int64, tables []string, err error) {
	fresh := m.conn == nil
	if fresh {
		if m.conn, err = m.db.connect(ctx, 0); err != nil {
			return 0, 0, nil, err
		}
	}
	err = query(m.conn, "SELECT * FROM pragma_data_version, pragma_schema_version", nil, func(row *sqlite3.Stmt) error {
		data, schema = row.ColumnInt64(0), row.ColumnInt64(1)
		return nil
	})
	if err != nil {
		return 0, 0, nil, err
	}
	if !fresh && schema == m.schemaVersion {
		return data, schema, m.tables, nil
	}
	listed, err := listTables(m.conn)
	for _, t := range listed {
		tables = append(tables, m.db.tableURI(t.name))
	}
	return data, schema, tables, err
}

func (m *monitor) disconnect() {
	if m.conn != nil {
		m.conn.Close()
		m.conn = nil
	}
}
