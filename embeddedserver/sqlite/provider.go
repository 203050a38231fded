// Package sqlite serves the schemas, tables and rows of SQLite files, read-only, under mcp://database/.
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
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/internal/dbfile"
	"github.com/mcpview/mcpview/embeddedserver/internal/turns"
)

const (
	root     = "mcp://database"
	mimeType = "application/json"
)

// Provider serves databases. Each request has a connection to itself, so a slow view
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
		db := &database{name: strings.TrimSuffix(base, filepath.Ext(base)), turns: turns.New(runtime.NumCPU())}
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
		db.path, db.file = absolute, dbfile.New(absolute)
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

// List gives the schema of each database, and then its tables and views.
func (p *Provider) List(ctx context.Context, _ string) (entries []resource.Resource, next string, _ error) {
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

func (db *database) list(ctx context.Context) (entries []resource.Resource, err error) {
	err = db.use(ctx, func(conn *connection) error {
		tables, err := userTables(conn)
		entries = []resource.Resource{{
			URI: db.uri(), Name: db.name, MIMEType: schemaMIMEType, Size: resource.UnknownSize,
			Description: "The schema: statements, keys and row counts",
		}}
		for _, listed := range tables {
			entry := resource.Resource{
				URI: db.tableURI(listed.name), Name: listed.name, MIMEType: mimeType, Size: resource.UnknownSize,
			}
			if t, err := listed.loadReadable(conn); err != nil {
				entry.Description = "Cannot be read: " + whyUnreadable(err)
				entry.Audience = resource.ForUser // so that a context of the whole database leaves it out
			} else {
				entry.Description = t.describe()
				entry = entry.WithMeta(resource.Meta{Schema: t.pageSchema()})
			}
			entries = append(entries, entry)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return entries, nil
}

// Read returns the schema as SQL, a page of a table as an array of objects, or one row as an object.
func (p *Provider) Read(ctx context.Context, uri string) (found embeddedserver.Content, err error) {
	wanted, err := parseURI(uri)
	if err != nil {
		return found, err
	}
	db := p.find(wanted.db)
	if db == nil {
		return found, embeddedserver.NotFound("no database of that name is served")
	}
	if wanted.hasTable {
		found, err = db.readRows(ctx, wanted)
	} else {
		found, err = db.readSchema(ctx)
	}
	if err != nil {
		return embeddedserver.Content{}, err
	}
	found.Meta.Polling = db.polling.Load()
	return found, nil
}

func (db *database) readRows(ctx context.Context, wanted address) (found embeddedserver.Content, err error) {
	var mark bookmark
	var pages []page
	var version dbfile.Version
	err = db.use(ctx, func(conn *connection) error {
		t, err := findTable(conn, wanted.table)
		if err != nil {
			return err
		}
		if err := db.refuseGuess(t, wanted); err != nil {
			return err
		}
		found.Meta.Links, err = db.links(conn, t)
		if err != nil {
			return err
		}
		if wanted.hasID {
			found.Data, err = t.readRow(conn, wanted.id)
			found.Meta.Schema = t.rowSchema()
			return err
		}
		where, err := t.filter(wanted.filters)
		if err != nil {
			return err
		}
		mark, err = t.advance(conn, db.bookmarks.before(wanted, conn.version), where, wanted.offset)
		if err != nil {
			return err
		}
		pages, err = db.pagesFrom(conn, t, mark, where, wanted)
		found.Meta.Columns, found.Meta.Offset, version = t.columnNames(), wanted.offset, conn.version
		return err
	})
	if err != nil {
		return found, err
	}
	found.MIMEType = mimeType
	if wanted.hasID {
		return found, nil
	}
	db.bookmarks.save(wanted.table, mark)
	found.Data, found.Meta.Schema = pages[0].data, pages[0].schema
	if pages[0].more {
		found.Meta.Next = db.tableURI(wanted.table) + wanted.nextQuery()
	}
	db.ahead.keep(wanted, version, pages[1:])
	return found, nil
}

// Templates implements embeddedserver.Templater.
func (p *Provider) Templates() []resource.Template {
	return []resource.Template{
		{
			URITemplate: root + "/{db}/{table}{?limit,offset}", Name: "Table page",
			Description: "Rows of a table or view, from an offset. Add COLUMN=VALUE to the query to filter them.",
			MIMEType:    mimeType,
		},
		{
			URITemplate: root + "/{db}/{table}/{id}", Name: "Table row",
			Description: "One row, by its primary key. Commas join the parts of a composite key.", MIMEType: mimeType,
		},
	}
}

// Complete implements embeddedserver.Completer.
func (p *Provider) Complete(ctx context.Context, request resource.Completion) (values []string, err error) {
	if request.Argument == "db" {
		for _, db := range p.databases {
			values = append(values, db.name)
		}
		return embeddedserver.StartingWith(request.Value, values), nil
	}
	db := p.find(request.Context["db"])
	if request.Context["db"] == "" && len(p.databases) == 1 {
		db = p.databases[0]
	}
	if db == nil {
		return nil, nil
	}
	err = db.use(ctx, func(conn *connection) error {
		values = nil
		switch request.Argument {
		case "table":
			tables, err := userTables(conn)
			for _, t := range tables {
				values = append(values, t.name)
			}
			return err
		case "id":
			t, err := findTable(conn, request.Context["table"])
			if err == nil && !db.masksAny(t, t.key) {
				values, err = t.ids(conn, request.Value)
			}
			return err
		}
		return nil
	})
	if errors.Is(err, resource.ErrNotFound) {
		return nil, nil
	}
	return embeddedserver.StartingWith(request.Value, values), err
}

// Close stops watching.
func (p *Provider) Close() error {
	p.stop()
	p.watching.Wait()
	for _, db := range p.databases {
		db.idle.close()
	}
	return nil
}

func (db *database) uri() string { return root + "/" + url.PathEscape(db.name) }

func (db *database) tableURI(name string) string { return db.uri() + "/" + url.PathEscape(name) }
