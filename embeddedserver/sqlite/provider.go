// Package sqlite serves the tables and rows of SQLite files, read-only, under mcp://database/.
//
// Every read shows one committed state, and none takes a lock or writes a file. No text of a URI becomes SQL.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/internal/snapshot"
)

const (
	root     = "mcp://database"
	mimeType = "application/json"
)

// Provider serves databases. Each request has its own connection, so a slow view
// holds up nothing else and a file that was replaced is seen at once.
type Provider struct {
	databases []*database
	live      bool
	notifier  embeddedserver.Notifier

	ctx      context.Context
	stop     context.CancelFunc
	watching sync.WaitGroup
}

// IsDatabase reports whether path is a regular file that starts as a SQLite database does.
func IsDatabase(path string) bool {
	const magic = "SQLite format 3\x00"
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return string(start) == magic
}

// New serves the files without opening them. If live is set, a listing starts watching for commits.
func New(live bool, paths ...string) (*Provider, error) {
	p := &Provider{live: live}
	for _, path := range paths {
		base := filepath.Base(path)
		db := &database{name: strings.TrimSuffix(base, filepath.Ext(base))}
		if db.name == "" {
			db.name = base
		}
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(absolute)
		if err != nil {
			return nil, err
		}
		db.path, db.file = absolute, snapshot.New(absolute)
		other := p.find(db.name)
		if other == nil {
			p.databases = append(p.databases, db)
		} else if otherInfo, err := os.Stat(other.path); err != nil || !os.SameFile(info, otherInfo) {
			return nil, fmt.Errorf("%s and %s would both be %s: rename one, or serve them separately",
				other.path, db.path, db.uri())
		}
	}
	p.ctx, p.stop = context.WithCancel(context.Background())
	return p, nil
}

func (p *Provider) find(name string) *database {
	if i := slices.IndexFunc(p.databases, func(db *database) bool { return db.name == name }); i >= 0 {
		return p.databases[i]
	}
	return nil
}

// Prefixes implements embeddedserver.Provider.
func (p *Provider) Prefixes() []string { return []string{root + "/"} }

// List gives every table and view.
func (p *Provider) List(ctx context.Context, _ string) (entries []embeddedserver.Entry, next string, _ error) {
	var errs []error
	for _, db := range p.databases {
		if p.live {
			p.watch(db)
		}
		listed, err := db.list(ctx)
		entries, errs = append(entries, listed...), append(errs, err)
	}
	return entries, "", errors.Join(errs...)
}

func (db *database) list(ctx context.Context) (entries []embeddedserver.Entry, err error) {
	err = db.use(ctx, func(conn connection) error {
		tables, err := listTables(conn)
		entries = make([]embeddedserver.Entry, len(tables))
		for i, t := range tables {
			entry := embeddedserver.Entry{
				URI: db.tableURI(t.name), Name: t.name, MIMEType: mimeType, Size: embeddedserver.UnknownSize,
			}
			if err := t.loadColumns(conn); err != nil {
				entry.Description = "Cannot be read: " + err.Error()
			} else {
				entry.Description, entry.Schema = t.describe(), t.pageSchema()
			}
			entries[i] = entry
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return entries, nil
}

// Read returns a page of a table as an array of objects, or one row as an object.
func (p *Provider) Read(ctx context.Context, uri string) (found embeddedserver.Content, err error) {
	wanted, err := parseURI(uri)
	if err != nil {
		return found, err
	}
	db := p.find(wanted.db)
	if db == nil {
		return found, fmt.Errorf("%w: no database of that name is served", embeddedserver.ErrNotFound)
	}
	var mark bookmark
	var more bool
	err = db.use(ctx, func(conn connection) error {
		t, err := findTable(conn, wanted.table)
		if err != nil {
			return err
		}
		if wanted.hasID {
			found.Data, err = t.readRow(conn, wanted.id)
			found.Schema = t.rowSchema()
			return err
		}
		mark, err = t.advance(conn, db.bookmarks.before(t.name, conn.version, wanted.offset), wanted.offset)
		if err != nil {
			return err
		}
		found.Data, more, err = t.readPage(conn, mark, wanted.limit, wanted.offset)
		found.Schema = t.pageSchema()
		return err
	})
	if err != nil {
		return embeddedserver.Content{}, err
	}
	db.bookmarks.save(wanted.table, mark)
	if more {
		next := fmt.Sprintf("?limit=%d&offset=%d", wanted.limit, wanted.offset+wanted.limit)
		found.Extra = map[string]any{"mcpview/next": db.tableURI(wanted.table) + next}
	}
	found.MIMEType, found.Polling = mimeType, db.polling.Load()
	return found, nil
}

// Templates implements embeddedserver.Templater.
func (p *Provider) Templates() []embeddedserver.Template {
	return []embeddedserver.Template{
		{
			URITemplate: root + "/{db}/{table}{?limit,offset}", Name: "Table page",
			Description: "Rows of a table or view, from an offset.", MIMEType: mimeType, Complete: p.complete,
		},
		{
			URITemplate: root + "/{db}/{table}/{id}", Name: "Table row",
			Description: "One row, by its primary key. Commas join the parts of a composite key.", MIMEType: mimeType,
			Complete: p.complete,
		},
	}
}

func (p *Provider) complete(ctx context.Context, request embeddedserver.Completion) (values []string, err error) {
	if request.Variable == "db" {
		for _, db := range p.databases {
			values = append(values, db.name)
		}
		return request.Among(values), nil
	}
	db := p.find(request.Known["db"])
	if request.Known["db"] == "" && len(p.databases) == 1 {
		db = p.databases[0]
	}
	if db == nil {
		return nil, nil
	}
	err = db.use(ctx, func(conn connection) error {
		values = nil
		switch request.Variable {
		case "table":
			tables, err := listTables(conn)
			for _, t := range tables {
				values = append(values, t.name)
			}
			return err
		case "id":
			t, err := findTable(conn, request.Known["table"])
			if err == nil {
				values, err = t.ids(conn, request.Typed)
			}
			return err
		}
		return nil
	})
	if errors.Is(err, embeddedserver.ErrNotFound) {
		return nil, nil
	}
	return request.Among(values), err
}

// Close stops watching.
func (p *Provider) Close() error {
	p.stop()
	p.watching.Wait()
	return nil
}

func (db *database) uri() string { return root + "/" + url.PathEscape(db.name) }

func (db *database) tableURI(name string) string { return db.uri() + "/" + url.PathEscape(name) }
