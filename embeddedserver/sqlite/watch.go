package sqlite

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/internal/dbfile"
)

const (
	// eventDelay gathers the writes of one commit into one check.
	eventDelay = 10 * time.Millisecond
	// pollInterval is the time between checks where there are no events.
	pollInterval = 250 * time.Millisecond
	// idleInterval is the time between checks where there are. It finds what sends no event to the watched
	// folder: a link that is retargeted, a folder that is made again, or a write through another hard link.
	idleInterval = time.Second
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
	if err != nil || !wanted.hasTable {
		return embeddedserver.Watch{Tree: true, Polling: db.polling.Load()}
	}
	return embeddedserver.Watch{Topic: db.tableURI(wanted.table), Polling: db.polling.Load()}
}

func (p *Provider) watch(db *database) {
	db.watchOnce.Do(func() {
		m := &monitor{db: db, notifier: p.notifier}
		m.startEvents()
		m.check(p.ctx)
		m.started = true
		p.watching.Go(func() {
			defer crash.Guard()
			m.run(p.ctx)
		})
	})
}

// monitor announces the changes of one database. It keeps none of the database's files open.
type monitor struct {
	db       *database
	notifier embeddedserver.Notifier
	started  bool // the first check announces nothing

	watcher  *fsnotify.Watcher // nil if the database is polled
	realPath string            // the database's path without links; its folder is watched

	// These describe the database at the last check. The version is zero if it could not be opened.
	version   dbfile.Version
	readable  bool
	schema    [sha256.Size]byte
	tableURIs []string
}

// startEvents works on Linux alone. Elsewhere a folder's watch holds a descriptor for each file,
// or misses writes to a file that stays open.
func (m *monitor) startEvents() {
	m.db.polling.Store(true)
	if runtime.GOOS != "linux" {
		return
	}
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		m.watcher = watcher
		err = m.watchFolder()
	}
	if err != nil {
		m.notifier.Warn(fmt.Errorf("cannot watch %s, so it is polled: %w", m.db.path, err))
	}
}

// watchFolder moves the watch to the folder that holds the database now.
func (m *monitor) watchFolder() error {
	realPath, err := filepath.EvalSymlinks(m.db.path)
	if err != nil {
		return nil // the database is gone, and a later check finds it if it comes back
	}
	if filepath.Dir(realPath) != filepath.Dir(m.realPath) {
		_ = m.watcher.Remove(filepath.Dir(m.realPath)) // there may be no such watch
	}
	m.realPath = realPath
	err = m.watcher.Add(filepath.Dir(realPath))
	m.db.polling.Store(err != nil)
	return err
}

func (m *monitor) run(ctx context.Context) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	if m.watcher != nil {
		defer m.watcher.Close()
		events, failures = m.watcher.Events, m.watcher.Errors
	}
	timer := time.NewTimer(pollInterval)
	defer timer.Stop()
	delay, eventPending := eventDelay, false
	for {
		select {
		case <-ctx.Done():
			return
		case <-failures: // events were lost, and the next check makes up for them
		case event := <-events:
			if !eventPending && strings.HasPrefix(event.Name, m.realPath) && event.Op != fsnotify.Chmod {
				eventPending = true
				timer.Reset(delay)
			}
		case <-timer.C:
			if m.watcher != nil {
				_ = m.watchFolder() // if it fails, the database is polled
			}
			started := time.Now()
			done := m.check(ctx)
			// A large schema is slow to read, and a busy writer must not make that take a whole processor.
			delay, eventPending = min(max(eventDelay, 4*time.Since(started)), idleInterval), false
			if done && !m.db.polling.Load() {
				timer.Reset(idleInterval)
			} else {
				timer.Reset(pollInterval)
			}
		}
	}
}

// check announces a commit, a new file or a lost one. It returns false if a writer was in the way.
func (m *monitor) check(ctx context.Context) (done bool) {
	const maxWait = 50 * time.Millisecond
	version, err := m.db.file.Version()
	if err == nil && version == m.version && m.readable {
		return true
	}
	var schema [sha256.Size]byte
	var tableURIs []string
	if err == nil || writerInTheWay(err) {
		err = m.db.read(ctx, maxWait, func(conn *connection) (err error) {
			version = conn.version
			schema, tableURIs, err = m.hashSchema(conn)
			return err
		})
	}
	if writerInTheWay(err) || ctx.Err() != nil {
		return false
	}
	readable := err == nil
	if !readable {
		schema, tableURIs = [sha256.Size]byte{}, nil
	}
	if m.started && (readable || m.readable) {
		updated := slices.Concat([]string{m.db.uri()}, m.tableURIs, tableURIs)
		m.notifier.Updated(slices.Compact(slices.Sorted(slices.Values(updated)))...)
		if schema != m.schema {
			m.notifier.ListChanged()
		}
	}
	m.version, m.readable, m.schema, m.tableURIs = version, readable, schema, tableURIs
	return true
}

// hashSchema hashes the text, because a file that takes the database's place may have the same schema_version.
func (m *monitor) hashSchema(conn *connection) (sum [sha256.Size]byte, tableURIs []string, err error) {
	hash := sha256.New()
	err = conn.query("SELECT sql FROM sqlite_schema", nil, func(row *sqlite3.Stmt) error {
		hash.Write(row.ColumnRawText(0))
		return nil
	})
	if err != nil {
		return sum, nil, err
	}
	tables, err := listTables(conn)
	for _, t := range tables {
		tableURIs = append(tableURIs, m.db.tableURI(t.name))
	}
	return [sha256.Size]byte(hash.Sum(nil)), tableURIs, err
}
