package sqlite

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
)

func TestTheSchemaIsParsedAgainOnlyWhenItChanges(t *testing.T) {
	for _, mode := range []string{"delete", "wal"} {
		t.Run(mode, func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			path := filepath.Join(t.TempDir(), "test.db")
			writer, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
			must(err)
			defer writer.Close()
			must(fts5.Register(writer))
			must(writer.Exec("PRAGMA synchronous = off; PRAGMA journal_mode = " + mode +
				"; CREATE TABLE blobs(data); CREATE VIRTUAL TABLE notes USING fts5(text)"))
			provider, err := New(false, path)
			must(err)
			defer provider.Close()
			db := provider.databases[0]
			// want returns the connection that it used.
			want := func(sql string, number int) (used *connection) {
				t.Helper()
				got := 0
				must(db.use(t.Context(), func(conn *connection) error {
					used = conn
					return conn.query(sql, nil, func(row *sqlite3.Stmt) error {
						got = row.ColumnInt(0)
						return nil
					})
				}))
				db.idle.timer.Stop() // so that a slow machine loses no connection
				if got != number {
					t.Errorf("%s gives %d, want %d", sql, got, number)
				}
				return used
			}
			first := want("SELECT count(*) FROM blobs", 0)
			for rows := 1; rows <= 5; rows++ {
				must(writer.Exec(fmt.Sprintf(`INSERT INTO blobs VALUES (zeroblob(50000));
					INSERT INTO notes VALUES ('note %d')`, rows)))
				want("SELECT count(*) FROM notes WHERE notes MATCH 'note'", rows)
				if want("SELECT sum(length(hex(data))) FROM blobs", 100000*rows) != first {
					t.Errorf("commit %d took a new connection", rows)
				}
			}
			attempts, rows := 0, 0
			must(db.use(t.Context(), func(conn *connection) error {
				attempts++
				err := conn.query("SELECT count(*) FROM blobs", nil, func(row *sqlite3.Stmt) error {
					rows = row.ColumnInt(0)
					return nil
				})
				if attempts == 1 { // The checkpoint overwrites what was read, in WAL mode too.
					must(writer.Exec("INSERT INTO blobs VALUES (1); PRAGMA wal_checkpoint(truncate)"))
				}
				if conn != first {
					t.Errorf("attempt %d took a new connection", attempts)
				}
				return err
			}))
			if attempts != 2 || rows != 6 {
				t.Errorf("%d rows after %d attempts", rows, attempts)
			}
			must(writer.Exec("DELETE FROM blobs; ALTER TABLE blobs ADD COLUMN added; INSERT INTO blobs VALUES (1, 2)"))
			if want("SELECT added FROM blobs", 2) == first {
				t.Error("the connection outlived its schema")
			}
		})
	}
}
