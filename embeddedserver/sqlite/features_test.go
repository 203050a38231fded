package sqlite_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

const shopSchema = "mcp://database/my%20shop%231"

// define puts a statement into the schema that this build of SQLite would not run.
func (s served) define(kind, name, statement string) {
	s.exec(`PRAGMA writable_schema = on; INSERT INTO sqlite_schema VALUES ('` + kind + `', '` + name + `', '` + name +
		`', 0, '` + strings.ReplaceAll(statement, "'", "''") + `')`)
}

func (s served) wantSchema(lines ...string) {
	s.t.Helper()
	got := s.Part(shopSchema).Data
	for _, line := range lines {
		if !strings.Contains(got, line) {
			s.t.Errorf("the schema lacks %q:\n%s", line, got)
		}
	}
}

func TestTheSchemaIsCompactSQLWithRowCounts(t *testing.T) {
	s := serve(t, users+`CREATE TABLE orders (
			id    INTEGER PRIMARY KEY AUTOINCREMENT, -- don't reuse
			note  DEFAULT 'a  b -- c' ,
			user  REFERENCES users
		);
		CREATE UNIQUE INDEX one ON orders(user);
		CREATE VIEW names AS SELECT name FROM users;
		CREATE VIRTUAL TABLE search USING fts5(body); INSERT INTO search VALUES ('words');`)
	const want = `-- SQLite
CREATE VIEW names AS SELECT name FROM users;
CREATE TABLE orders (id INTEGER PRIMARY KEY AUTOINCREMENT, -- don't reuse
note DEFAULT 'a  b -- c', user REFERENCES users); -- 0 rows
CREATE UNIQUE INDEX one ON orders(user);
CREATE VIRTUAL TABLE search USING fts5(body); -- 1 row
CREATE TABLE users(id INTEGER PRIMARY KEY, name TEXT NOT NULL); -- 3 rows
`
	if got := s.Part(shopSchema).Data; got != want {
		t.Errorf("got\n%s", got)
	}
	subscriber := s.Subscribe(shopSchema)
	s.exec(`INSERT INTO users VALUES (9, 'Cy')`)
	subscriber.Await(shopSchema)
	s.wantSchema("-- 4 rows")
	s.want("search_content", `[{"id":1,"c0":"words"}]`)
	s.WantRefusal(shopSchema+"?limit=1", "invalid-uri")
}

func TestAHugeTableIsNotCounted(t *testing.T) {
	s := serve(t, users+`CREATE TABLE big(b);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9000)
		INSERT INTO big SELECT zeroblob(3000) FROM n; DELETE FROM big WHERE rowid = 5`)
	s.wantSchema("big(b); -- at most 9,000 rows", "-- 3 rows")
}

func TestFilters(t *testing.T) {
	s := serve(t, `CREATE TABLE t(id INTEGER PRIMARY KEY, "a &=""b" TEXT, "limit" REAL, untyped);
		INSERT INTO t VALUES (1, 'x;y z', 1.5, 7), (2, '', 2, '7'), (3, NULL, 1.5, x'00ff'), (4, '007', 1.5, NULL);
		CREATE VIEW v AS SELECT id, id * 2 AS twice FROM t`)
	const odd = "t?a%20%26%3D%22b="
	for query, want := range map[string]string{
		odd + "x;y+z": "1", odd: "2", odd + "null": "3", odd + "007": "4", odd + "7": "", odd + "'%20OR%201=1--": "",
		"t?LIMIT=1.50": "1 3 4", "t?LIMIT=1.5&limit=1": "1 3 4", "t?LIMIT=1.5&offset=1&limit=1": "3 4",
		"t?untyped=7": "1 2", "t?untyped=AP8%3D": "3", "t?id=4&id=1&limit=1": "1 4", "t?ID=2&untyped=7": "2",
		"v?twice=6": "3", "t?limit=1": "1 2 3 4",
	} {
		if got := s.allPages(query, "id"); got != want {
			t.Errorf("%s gave %q, want %q", query, got, want)
		}
	}
	if _, message := s.Refusal(shop + "v?nope=1"); !strings.Contains(message, `no column "nope"; it has id, twice`) {
		t.Error(message)
	}
	s.WantRefusal(shop+"t?"+strings.Repeat("id=1&", 501), "invalid-uri")
}

// allPages joins the values of a column.
func (s served) allPages(path, column string) string {
	var values []string
	for uri := shop + path; uri != ""; {
		part := s.Part(uri)
		for row := range lenient.Value(part.Data).Elements() {
			values = append(values, row.Get(column).Word())
		}
		uri = resource.ParseMeta(part.Meta).Next
	}
	return strings.Join(values, " ")
}

func TestAForeignKeyLeadsToItsRow(t *testing.T) {
	s := serve(t, users+`CREATE TABLE pairs(a, b, "limit" UNIQUE, PRIMARY KEY (a, b));
		INSERT INTO pairs VALUES ('x,/y', 1, 'a+b&c'); PRAGMA foreign_keys = off;
		CREATE TABLE t(user REFERENCES USERS(ID), nobody REFERENCES users, a, b, other REFERENCES pairs("limit"),
			lost REFERENCES gone, FOREIGN KEY (A, b) REFERENCES pairs);
		INSERT INTO t VALUES (7, NULL, 'x,/y', 1, 'a+b&c', 1)`)
	part := s.Part(shop + "t/1")
	meta := resource.ParseMeta(part.Meta)
	link := func(column string) string {
		return strings.TrimPrefix(meta.LinkFrom(lenient.Value(part.Data).Object(), column), shop)
	}
	const pair = `{"a":"x,/y","b":1,"limit":"a+b&c"}`
	s.want(link("user"), `{"id":7,"name":"Zoë"}`)
	s.want(link("a"), pair)
	s.want(link("other"), "["+pair+"]")
	if got := link("nobody") + link("lost"); got != "" {
		t.Errorf("a link to %s", got)
	}
	if got := resource.ParseMeta(s.Part(shop + "users?id=0").Meta).Columns; !slices.Equal(got, []string{"id", "name"}) {
		t.Errorf("the columns are %q", got)
	}
}

func TestAnApplicationsCollationLosesNoRow(t *testing.T) {
	s := serve(t, "")
	s.must(s.writer.CreateCollation("BACKWARDS", func(a, b []byte) int { return cmp.Compare(string(b), string(a)) }))
	s.exec(`CREATE TABLE keyed(k TEXT COLLATE BACKWARDS PRIMARY KEY, n);
		INSERT INTO keyed VALUES ('a', 1), ('b', 2), ('c', 3), ('d', 4), ('e', 5);
		CREATE TABLE bare(k TEXT COLLATE BACKWARDS PRIMARY KEY, n, m) WITHOUT ROWID; CREATE INDEX by_n ON bare(n);
		INSERT INTO bare SELECT k, n, n FROM keyed;
		CREATE TABLE indexed(k TEXT COLLATE BACKWARDS UNIQUE, n); INSERT INTO indexed SELECT * FROM keyed;
		CREATE VIEW sorted AS SELECT k FROM keyed ORDER BY k;
		CREATE VIEW searched AS SELECT n FROM keyed WHERE k = 'a'`)
	for query, want := range map[string]string{
		"keyed?limit=2": "e d c b a", "bare?limit=2": "e d c b a", "sorted": "e d c b a",
		"keyed?k=a&k=e": "e a", "bare?n=1": "a", "indexed?k=a&k=e": "a e",
	} {
		if got := s.allPages(query, "k"); got != want {
			t.Errorf("%s gave %q, want %q", query, got, want)
		}
	}
	s.want("keyed/a", `{"k":"a","n":1}`)
	s.want("bare/e", `{"k":"e","n":5,"m":5}`)
	s.wantSchema("WITHOUT ROWID; -- 5 rows")
	if _, message := s.Refusal(shop + "searched"); !strings.Contains(message, "collation BACKWARDS") {
		t.Error(message)
	}
}

func TestFTS4AndDoubleQuotedStrings(t *testing.T) {
	s := serve(t, users+`CREATE TABLE notes_content(docid INTEGER PRIMARY KEY, "c0the title", c1body);
		INSERT INTO notes_content VALUES (3, 'a', 'noon'), (5, 'b', 'dusk'), (9, 'c', 'dawn');
		CREATE TABLE old_content(docid INTEGER PRIMARY KEY, c0content); INSERT INTO old_content VALUES (1, 'x')`)
	s.define("table", "notes", `CREATE VIRTUAL TABLE notes USING fts4("the title" TEXT, body, tokenize=porter)`)
	s.define("table", "old", `CREATE VIRTUAL TABLE old USING FTS3(tokenize simple)`)
	s.define("table", "people", `CREATE VIRTUAL TABLE people USING fts4(content="users")`)
	s.define("view", "late", `CREATE VIEW late AS SELECT docid, "yes" AS late FROM notes WHERE body = "dusk"`)
	if got := s.allPages("notes?limit=1", "body"); got != "noon dusk dawn" {
		t.Errorf("got %q", got)
	}
	s.want("notes/5", `{"the title":"b","body":"dusk"}`)
	s.want("old", `[{"content":"x"}]`)
	s.want("people?id=8", `[{"id":8,"name":"Bo"}]`)
	s.want("late", `[{"docid":5,"late":"yes"}]`)
	if slices.Contains(s.URIs(), shop+"notes_content") {
		t.Error("an inner table is listed")
	}
}

func TestATableThatCannotBeReadIsNamed(t *testing.T) {
	s := serve(t, users)
	s.define("table", "vectors", `CREATE VIRTUAL TABLE vectors USING vec0(v)`)
	s.define("table", "words", `CREATE VIRTUAL TABLE words USING fts4(body, content="")`)
	s.define("table", "itself", `CREATE VIRTUAL TABLE itself USING fts4(body, content=itself)`)
	s.define("view", "future", `CREATE VIEW future AS NOT YET SQL`)
	s.wantSchema("missing module: vec0", "keeps no text", "SQL; -- cannot be read", "-- 3 rows")
	s.want("users/8", `{"id":8,"name":"Bo"}`)
	for _, name := range []string{"vectors", "words", "itself", "future"} {
		s.WantRefusal(shop+name, "bad-table")
	}
	var packed []string
	for _, entry := range servertest.List(t, s.Conn) {
		if !(bundle.Item{Resource: entry, InBulk: true}).LeftOut() {
			packed = append(packed, entry.URI)
		}
	}
	if !slices.Equal(packed, []string{shopSchema, shop + "users"}) {
		t.Errorf("a context of everything has %q", packed)
	}
}

func TestEachReadSeesTheLastCommit(t *testing.T) {
	for _, mode := range []string{"delete", "wal"} {
		s := serve(t, "PRAGMA journal_mode = "+mode+"; CREATE TABLE t(a); INSERT INTO t VALUES (1)")
		s.want("t", `[{"a":1}]`)
		s.exec("ALTER TABLE t RENAME a TO b")
		s.want("t", `[{"b":1}]`)
		s.exec("UPDATE t SET b = 2")
		s.want("t", `[{"b":2}]`)
	}
}
