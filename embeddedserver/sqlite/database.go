package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	"github.com/ncruces/go-sqlite3/ext/rtree"

	"github.com/mcpview/mcpview/embeddedserver"
)

// lockWait is how long a request waits for a writer's lock.
const lockWait = 2 * time.Second

type database struct {
	name, path string
	watchOnce  sync.Once
	polling    atomic.Bool
}

// use runs work on a connection that ctx interrupts, and explains what goes wrong.
func (db *database) use(ctx context.Context, work func(*sqlite3.Conn) error) error {
	conn, err := db.connect(ctx, lockWait)
	if err == nil {
		defer conn.Close()
		err = work(conn)
	}
	switch {
	case errors.Is(err, sqlite3.BUSY), errors.Is(err, sqlite3.LOCKED):
		return fmt.Errorf("%s is locked by another process; try again when it has committed", db.path)
	case errors.Is(err, sqlite3.CORRUPT), errors.Is(err, sqlite3.NOTADB):
		return fmt.Errorf("%s is corrupt (%w); the sqlite3 shell's .recover may rescue its rows", db.path, err)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w: %s is gone", embeddedserver.ErrNotFound, db.path)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w: %s cannot be opened", embeddedserver.ErrDenied, db.path)
	}
	return err
}

func (db *database) connect(ctx context.Context, wait time.Duration) (*sqlite3.Conn, error) {
	if _, err := os.Stat(db.path); err != nil {
		return nil, err
	}
	conn, err := db.connectWith(ctx, wait, "mode=ro")
	// A WAL database needs files beside it, which a read-only folder forbids. Without a log there is nothing to miss.
	if errors.Is(err, sqlite3.CANTOPEN) || errors.Is(err, sqlite3.READONLY) {
		if _, noLog := os.Stat(db.path + "-wal"); noLog != nil && !errors.Is(err, sqlite3.READONLY_ROLLBACK) {
			return db.connectWith(ctx, wait, "immutable=1")
		}
	}
	return conn, err
}

func (db *database) connectWith(ctx context.Context, wait time.Duration, parameter string) (*sqlite3.Conn, error) {
	conn, err := sqlite3.OpenFlags("file:"+embeddedserver.EscapePath(filepath.ToSlash(db.path))+"?"+parameter, sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
	if err != nil {
		return nil, err
	}
	conn.SetInterrupt(ctx)
	// The file's views are someone else's SQL. Reading the version finds a lock or damage now.
	if err := cmp.Or(conn.BusyTimeout(wait), fts5.Register(conn), rtree.Register(conn),
		conn.Exec("PRAGMA trusted_schema = off; PRAGMA query_only = on; PRAGMA schema_version")); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// query calls row for each result. Arguments are strings, int64s, float64s, byte slices or nil.
func query(conn *sqlite3.Conn, sql string, arguments []any, row func(*sqlite3.Stmt) error) error {
	statement, _, err := conn.Prepare(sql)
	if err != nil {
		return err
	}
	defer statement.Close()
	for i, argument := range arguments {
		switch value := argument.(type) {
		case string:
			err = statement.BindText(i+1, value)
		case int64:
			err = statement.BindInt64(i+1, value)
		case float64:
			err = statement.BindFloat(i+1, value)
		case []byte:
			err = statement.BindBlob(i+1, value)
		}
		if err != nil {
			return err
		}
	}
	for statement.Step() {
		if err := row(statement); err != nil {
			return err
		}
	}
	return statement.Err()
}
