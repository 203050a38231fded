package sqlite_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
	"github.com/mcpview/mcpview/embeddedserver/sqlite"
)

const (
	shop  = "mcp://database/my%20shop%231/"
	users = `CREATE TABLE users(id INTEGER PRIMARY KEY, name TEXT NOT NULL);
		INSERT INTO users VALUES (7, 'Zoë'), (70, 'Al'), (8, 'Bo');`
)

type served struct {
	*servertest.Fixture
	t      testing.TB
	path   string
	writer *sqlite3.Conn
}

func create(t testing.TB, sql string) served {
	s := served{t: t, path: filepath.Join(t.TempDir(), "my shop#1.db")}
	var err error
	s.writer, err = sqlite3.OpenFlags(s.path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	s.must(err)
	t.Cleanup(func() { s.writer.Close() })
	s.must(fts5.Register(s.writer))
	s.exec("PRAGMA busy_timeout = 10000; PRAGMA synchronous = off;" + sql)
	return s
}

func serve(t testing.TB, sql string) served {
	s := create(t, sql)
	provider, err := sqlite.New(true, s.path)
	s.must(err)
	s.Fixture = servertest.Start(t, provider)
	return s
}

func (s served) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s served) exec(sql string) { s.must(s.writer.Exec(sql)) }

// want checks a resource's JSON, and that it satisfies the schema that came with it.
func (s served) want(path, want string) {
	s.t.Helper()
	part := s.Part(shop + path)
	got := jsontext.Value(part.Data)
	s.must(got.Compact())
	if string(got) != want {
		s.t.Errorf("%s is %s, want %s", path, got, want)
	}
	meta := servertest.Decode[map[string]jsontext.Value](s.t, string(part.Meta))
	compiled, err := schema.Compile(meta["mcpview/schema"])
	s.must(err)
	if violations := compiled.Validate(part.Data); violations != nil {
		s.t.Errorf("%s: %v", path, violations)
	}
}

func TestTablesPagesAndRows(t *testing.T) {
	s := serve(t, users)
	s.want("users", `[{"id":7,"name":"Zoë"},{"id":8,"name":"Bo"},{"id":70,"name":"Al"}]`)
	s.want("users?limit=1&offset=1", `[{"id":8,"name":"Bo"}]`)
	s.want("users?offset=3&limit=100000", `[]`)
	s.want("users/7", `{"id":7,"name":"Zoë"}`)
	meta := string(s.Part(shop + "users?limit=2").Meta)
	if !strings.Contains(meta, "offset=2") || strings.Contains(string(s.Part(shop+"users?limit=3").Meta), "next") {
		t.Errorf("_meta is %s", meta)
	}
	if listed := servertest.List(t, s.Conn); len(listed) != 2 || listed[1].URI != shop+"users" ||
		!strings.Contains(listed[1].Raw, `"id":{"type":"integer"}`) {
		t.Errorf("listed %+v", listed)
	}
	for path, reason := range map[string]string{
		"users/9":                          "not-found",
		"nope":                             "not-found",
		"sqlite_schema":                    "not-found",
		"users/7%20OR%201=1":               "not-found",
		"users%22;DROP%20TABLE%20users;--": "not-found",
		"users?limit=0":                    "invalid-uri",
		"users?limit=100001":               "invalid-uri",
		"users?offset=-1":                  "invalid-uri",
		"users?page=2":                     "invalid-uri",
		"users/%":                          "invalid-uri",
	} {
		s.WantRefusal(shop+path, reason)
	}
	const row = "mcp://database/{db}/{table}/{id}"
	s.WantCompletions(resource.Completion{Template: row, Argument: "db"}, "my shop#1")
	s.WantCompletions(resource.Completion{Template: row, Argument: "table", Value: "U"}, "users")
	s.WantCompletions(resource.Completion{
		Template: row, Argument: "id", Value: "7", Context: map[string]string{"table": "users"},
	}, "7", "70")
	s.WantCompletions(resource.Completion{Template: row, Argument: "id"})
}

func TestOddTablesAndValues(t *testing.T) {
	s := serve(t, users+`
		CREATE TABLE "a ""b""/c?"("select" TEXT PRIMARY KEY); INSERT INTO "a ""b""/c?" VALUES ('007'), ('7'), ('x/y,z');
		CREATE TABLE pairs(b, a TEXT, PRIMARY KEY (a, b)) WITHOUT ROWID; INSERT INTO pairs VALUES (1, 'x'), (2, 'y,z');
		CREATE TABLE keyless(n INT, f REAL, b BLOB, d DATE, t TEXT, twice AS (f * 2));
		INSERT INTO keyless VALUES (9223372036854775807, 0.5, x'00ff', '2027-01-02', CAST(x'61ff' AS TEXT)),
			(NULL, NULL, x'', 1, '');
		CREATE TABLE hashes(id BLOB PRIMARY KEY); INSERT INTO hashes VALUES (x'00ff');
		CREATE VIEW totals AS SELECT count(*) AS n, -9e999 AS low FROM users;
		CREATE VIRTUAL TABLE search USING fts5(body); INSERT INTO search VALUES ('words');
		CREATE TABLE doomed(x); CREATE VIEW broken AS SELECT x FROM doomed; DROP TABLE doomed;`)
	const odd = "a%20%22b%22%2Fc%3F"
	if uris := s.URIs(); !slices.Contains(uris, shop+odd) || !slices.Contains(uris, shop+"broken") {
		t.Errorf("listed %q", uris)
	}
	s.want(odd+"/007", `{"select":"007"}`)
	s.want(odd+"/x%2Fy%2Cz", `{"select":"x/y,z"}`)
	s.want("pairs/x,1", `{"b":1,"a":"x"}`)
	s.want("pairs/x%2C1", `{"b":1,"a":"x"}`)
	s.want("pairs/y%2Cz,2", `{"b":2,"a":"y,z"}`)
	s.want("keyless/1", `{"n":9223372036854775807,"f":0.5,"b":"AP8=","d":"2027-01-02","t":"a`+"\ufffd"+`","twice":1}`)
	s.want("keyless?offset=1", `[{"n":null,"f":null,"b":"","d":1,"t":"","twice":null}]`)
	s.want("hashes/AP8=", `{"id":"AP8="}`)
	s.want("totals", `[{"n":3,"low":-9e999}]`)
	s.want("search", `[{"body":"words"}]`)
	s.WantRefusal(shop+"totals/1", "invalid-uri")
	s.WantRefusal(shop+"pairs/x", "invalid-uri")
	s.WantRefusal(shop+"broken", "bad-table")
}

func TestAPageIsBoundedInBytes(t *testing.T) {
	s := serve(t, `CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n)
		SELECT zeroblob(3 << 20) AS b FROM n`)
	s.Part(shop + "endless?limit=1")
	s.WantRefusal(shop+"endless", "too-large")
}

func TestCommitsAreAnnounced(t *testing.T) {
	for _, mode := range []string{"delete", "wal"} {
		t.Run(mode, func(t *testing.T) {
			s := serve(t, "PRAGMA journal_mode = "+mode+";"+users)
			row, all := s.Subscribe(shop+"users/7", shop+"users?limit=1"), s.Subscribe(strings.TrimSuffix(shop, "/"))
			s.exec(`UPDATE users SET name = 'Zed' WHERE id = 7`)
			row.Await(shop+"users/7", shop+"users?limit=1")
			s.want("users/7", `{"id":7,"name":"Zed"}`)
			s.exec(`CREATE TABLE orders(id)`)
			all.Await(shop+"orders", servertest.ListChanged)
		})
	}
}

func TestAReplacedFileIsFollowed(t *testing.T) {
	s, other := serve(t, users), create(t, `CREATE TABLE fresh(x)`)
	subscriber := s.Subscribe(shop+"users", shop+"fresh")
	s.must(other.writer.Close())
	if err := os.Rename(other.path, s.path); err != nil {
		t.Skip(err) // Windows does not replace an open file
	}
	subscriber.Await(shop+"users", shop+"fresh", servertest.ListChanged)
	s.WantRefusal(shop+"users", "not-found")
	s.must(os.Remove(s.path))
	subscriber.Await(shop + "fresh")
}

func TestACorruptFileIsReportedAndLeftAlone(t *testing.T) {
	s := serve(t, users)
	data, err := os.ReadFile(s.path)
	s.must(err)
	copy(data[100:], bytes.Repeat([]byte{0xff}, 4000))
	s.must(os.WriteFile(s.path, data, 0o644))
	var last error
	for _, err := range s.Resources(t.Context()) {
		last = err
	}
	after, _ := os.ReadFile(s.path)
	if last == nil || !strings.Contains(last.Error(), "corrupt") || !bytes.Equal(after, data) {
		t.Errorf("the listing ended with %v", last)
	}
}

func TestTwoDatabasesCannotShareAName(t *testing.T) {
	if _, err := sqlite.New(false, create(t, users).path, create(t, users).path); err == nil {
		t.Error("accepted")
	}
}

func FuzzRead(f *testing.F) {
	provider, err := sqlite.New(false, create(f, users).path)
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{"users", "users/7", "users?limit=1&offset=2", `users"--`, "users/7,8"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, path string) {
		found, err := provider.Read(t.Context(), shop+path)
		if (err == nil && !jsontext.Value(found.Data).IsValid()) ||
			(err != nil && strings.HasPrefix(err.Error(), "sqlite3")) {
			t.Errorf("%q gave %s, %v", path, found.Data, err)
		}
	})
}

func TestKeysOfUnusualShapes(t *testing.T) {
	s := serve(t, `CREATE TABLE untyped(k PRIMARY KEY); INSERT INTO untyped VALUES (1.5);
		CREATE TABLE taken(_rowid_ TEXT); INSERT INTO taken VALUES ('z'), ('a');`)
	s.want("untyped/1.5", `{"k":1.5}`)
	s.want("taken/2", `{"_rowid_":"a"}`)
	s.want("taken", `[{"_rowid_":"z"},{"_rowid_":"a"}]`)
}

func TestAReadsSchemaAdmitsWhatSQLiteDid(t *testing.T) {
	s := serve(t, `CREATE TABLE imported(n INTEGER, b BLOB); INSERT INTO imported VALUES ('', 5), (1.5, x'00');`)
	s.want("imported", `[{"n":"","b":5},{"n":1.5,"b":"AA=="}]`)
	s.want("imported/1", `{"n":"","b":5}`)
}

func TestEveryPageButAWholeTableIsPartial(t *testing.T) {
	s := serve(t, `CREATE TABLE t(n); INSERT INTO t VALUES (1), (2), (3);`)
	for query, want := range map[string]string{
		"":                  "",
		"?limit=2":          "this is one page; the next is " + shop + "t?limit=2&offset=2",
		"?limit=2&offset=2": "this is the last page; it starts after 2 rows",
	} {
		if got := bundle.Missing(&resource.Reading{Parts: []resource.Part{s.Part(shop + "t" + query)}}); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestAMaskedColumnChoosesNoRowsAndIsNotCompleted(t *testing.T) {
	const token = "Zq8Lm3Xv" + "7Kd2Rb9Tn4Wc"
	s := create(t, `CREATE TABLE sessions(token TEXT PRIMARY KEY); INSERT INTO sessions VALUES ('`+token+`');
		CREATE TABLE settings(name, value); INSERT INTO settings VALUES ('smtp_password', '`+token+`');
		CREATE TABLE posts(id INTEGER PRIMARY KEY, author_id, userPass); INSERT INTO posts VALUES (1, 3, 'x')`)
	provider, err := sqlite.New(false, s.path)
	s.must(err)
	s.Fixture = servertest.StartWith(t, embeddedserver.Options{Mask: true}, provider)
	guesses := []string{"sessions/" + token, "sessions?token=" + token, "posts?userpass=x", "settings?VALUE=" + token}
	for _, path := range guesses {
		s.WantRefusal(shop+path, "withheld")
	}
	s.want("posts?author_id=3", `[{"id":1,"author_id":3,"userPass":"x"}]`)
	ids := func(table string) resource.Completion {
		const row = "mcp://database/{db}/{table}/{id}"
		return resource.Completion{Template: row, Argument: "id", Context: map[string]string{"table": table}}
	}
	s.WantCompletions(ids("sessions"))
	s.WantCompletions(ids("posts"), "1")
}
