package sqlite

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	"github.com/ncruces/go-sqlite3/ext/rtree"
	"github.com/ncruces/go-sqlite3/vfs/readervfs"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/internal/snapshot"
)

const (
	// writerWait is how long a request tries to get a consistent read while writers are in the way.
	writerWait = 3 * time.Second
	// maxQueryTime ends a view that never does, even if the client neither cancels nor leaves.
	maxQueryTime = 5 * time.Minute
)

var (
	errQueryTooLong = fmt.Errorf("the query was stopped after %.0f minutes", maxQueryTime.Minutes())
	errOutOfMemory  = fmt.Errorf("%w: a row or a query needs more than 256 MiB of memory", resource.ErrFileTooLarge)
)

type database struct {
	name, path string
	file       *snapshot.Database
	bookmarks  bookmarks
	watchOnce  sync.Once
	polling    atomic.Bool
}

// connection is a SQLite connection to one committed state of a database.
type connection struct {
	*sqlite3.Conn
	version snapshot.Version
}

// use runs work on a connection that ctx interrupts, and explains what goes wrong.
// If a writer interferes, work runs again, so it must keep nothing from an earlier run.
func (db *database) use(ctx context.Context, work func(connection) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, maxQueryTime, errQueryTooLong)
	defer cancel()
	err := db.read(ctx, writerWait, work)
	switch {
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case writerInTheWay(err):
		return fmt.Errorf("%s %w", db.path, err)
	case errors.Is(err, sqlite3.TOOBIG):
		return errValueTooLarge
	case errors.Is(err, sqlite3.CORRUPT), errors.Is(err, sqlite3.NOTADB):
		return fmt.Errorf("%s is corrupt (%w); the sqlite3 shell's .recover may rescue its rows", db.path, err)
	case errors.Is(err, fs.ErrNotExist):
		return embeddedserver.NotFound("%s is gone", db.path)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w: %s, or its WAL or journal, cannot be opened", resource.ErrDenied, db.path)
	}
	return err
}

func writerInTheWay(err error) bool {
	return errors.Is(err, snapshot.ErrLocked) || errors.Is(err, snapshot.ErrChanging)
}

// read gives SQLite a snapshot in place of the file, so SQLite itself never opens or locks the database.
func (db *database) read(ctx context.Context, maxWait time.Duration, work func(connection) error) error {
	return db.file.Read(ctx, maxWait, func(state *snapshot.Snapshot) (err error) {
		defer recoverOutOfMemory(&err)
		name := rand.Text()
		readervfs.Create(name, state)
		defer readervfs.Delete(name)
		conn, err := sqlite3.OpenFlags("file:"+name+"?vfs=reader", sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
		if err != nil {
			return err
		}
		defer conn.Close()
		conn.SetInterrupt(ctx)
		conn.Limit(sqlite3.LIMIT_LENGTH, maxPageBytes) // a larger value is refused before it is loaded
		// The file's views are someone else's SQL.
		const restrictions = "PRAGMA trusted_schema = off; PRAGMA query_only = on"
		if err := cmp.Or(fts5.Register(conn), rtree.Register(conn), conn.Exec(restrictions)); err != nil {
			return err
		}
		return work(connection{conn, state.Version()})
	})
}

// recoverOutOfMemory is deferred. The library limits each connection's memory and panics at the limit,
// with an error that it does not export.
func recoverOutOfMemory(err *error) {
	switch failure := recover(); {
	case failure == nil:
	case fmt.Sprint(failure) == "sqlite3: out of memory":
		*err = errOutOfMemory
	default:
		panic(failure)
	}
}

// query calls row for each result. Arguments are strings, int64s, float64s, byte slices or nil.
func (c connection) query(sql string, arguments []any, row func(*sqlite3.Stmt) error) (err error) {
	defer recoverOutOfMemory(&err)
	statement, _, err := c.Prepare(sql)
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
