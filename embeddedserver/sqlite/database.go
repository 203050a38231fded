package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/internal/dbfile"
	"github.com/mcpview/mcpview/embeddedserver/internal/turns"
)

const (
	// writerWait is how long a request tries to get a consistent read while writers are in the way.
	writerWait = 3 * time.Second
	// shortRead is how long a read may keep another waiting, if the schema is small.
	shortRead = 10 * time.Millisecond
	// maxQueryTime ends a view that never does, even if the client neither cancels nor leaves.
	maxQueryTime = 5 * time.Minute
)

var (
	errQueryTooLong = fmt.Errorf("the query was stopped after %.0f minutes", maxQueryTime.Minutes())
	errOutOfMemory  = fmt.Errorf("%w: a row or a query needs more than 256 MiB of memory", resource.ErrFileTooLarge)
)

type database struct {
	name, path string
	file       *dbfile.Database
	// keepsSecrets is set if what is read will be masked.
	keepsSecrets bool
	ahead        pagesAhead
	bookmarks    bookmarks
	idle         idleConnections
	turns        turns.Turns
	// setUpTime is how long the last new connection took.
	setUpTime atomic.Int64
	watchOnce sync.Once
	polling   atomic.Bool
}

// use runs work on a connection that ctx interrupts, and explains what goes wrong.
// If a writer interferes, work runs again, so it must keep nothing from an earlier run.
func (db *database) use(ctx context.Context, work func(*connection) error) error {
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
		const advice = "the sqlite3 shell's .recover may rescue its rows"
		return badTableError{fmt.Errorf("%s is corrupt (%w); %s", db.path, err, advice)}
	case errors.Is(err, sqlite3.ERROR):
		return badTableError{errors.New("it cannot be read: " + whyUnreadable(err))}
	case errors.Is(err, fs.ErrNotExist):
		return embeddedserver.NotFound("%s is gone", db.path)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w: %s, or its WAL or journal, cannot be opened", resource.ErrDenied, db.path)
	}
	return err
}

func writerInTheWay(err error) bool {
	return errors.Is(err, dbfile.ErrLocked) || errors.Is(err, dbfile.ErrChanging)
}

func (db *database) read(ctx context.Context, maxWait time.Duration, work func(*connection) error) error {
	done, err := db.awaitTurn(ctx)
	if err != nil {
		return err
	}
	defer done()
	var conn *connection
	err = db.file.Read(ctx, maxWait, func(state *dbfile.Snapshot) (err error) {
		conn, err = db.connectionFor(ctx, state, conn)
		if err != nil {
			return err
		}
		defer func() { conn.outOfMemory = conn.outOfMemory || errors.Is(err, errOutOfMemory) }()
		defer recoverOutOfMemory(&err)
		return work(conn)
	})
	err = cmp.Or(err, ctx.Err()) // work may have taken an interruption for the fault of one table
	isOneTablesFault := errors.Is(err, sqlite3.ERROR) && ctx.Err() == nil
	switch {
	case conn == nil:
	case err == nil, isOneTablesFault:
		db.idle.keep(conn)
	default:
		conn.Close()
	}
	return err
}

// connectionFor returns a connection that reads a snapshot, or nil and an error.
// earlier is that of an attempt which a writer spoilt, or nil. It is used again or closed.
func (db *database) connectionFor(
	ctx context.Context, state *dbfile.Snapshot, earlier *connection,
) (conn *connection, err error) {
	if earlier != nil && earlier.tryAgain(state) {
		return earlier, nil
	}
	if earlier != nil {
		earlier.Close()
	}
	conn = db.idle.take(state)
	if conn != nil {
		conn.SetInterrupt(ctx)
		return conn, nil
	}
	defer func() {
		if err != nil && conn != nil {
			conn.Close()
			conn = nil
		}
	}()
	defer recoverOutOfMemory(&err)
	started := time.Now()
	conn, err = connect(state)
	if err != nil {
		return nil, err
	}
	conn.SetInterrupt(ctx)
	err = conn.setUp()
	db.setUpTime.Store(int64(time.Since(started)))
	return conn, err
}

// awaitTurn keeps many short reads from each parsing the schema for a connection of its own. A read that takes much
// longer than that parsing stops counting, so that a slow view holds up little.
func (db *database) awaitTurn(ctx context.Context) (done func(), err error) {
	return db.turns.Take(ctx, shortRead+4*time.Duration(db.setUpTime.Load()))
}

// badTableError is a resource.ErrBadTable with words of its own.
type badTableError struct{ error }

func (e badTableError) Unwrap() []error { return []error{resource.ErrBadTable, e.error} }
