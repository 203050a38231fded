package sqlite_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
	"github.com/mcpview/mcpview/embeddedserver/sqlite"
)

const (
	writerVariable = "SQLITE_TEST_WRITER"
	// accounts fills about 100 pages. Every commit keeps the sum of the balances at zero.
	accounts = `CREATE TABLE accounts(id INTEGER PRIMARY KEY, balance, padding);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
		INSERT INTO accounts SELECT i, 0, zeroblob(200) FROM n;
		CREATE VIEW total AS SELECT sum(balance) AS total FROM accounts;`
	balanced = `[{"total":0}]`
	transfer = `BEGIN; UPDATE accounts SET balance = balance + 1 WHERE id = 1;
		UPDATE accounts SET balance = balance - 1 WHERE id = 2000; COMMIT;`
	// spill leaves a transaction open that has written to the files.
	spill = `PRAGMA cache_size = 5; BEGIN; UPDATE accounts SET balance = balance + 1;`
)

func TestMain(m *testing.M) {
	if path := os.Getenv(writerVariable); path != "" {
		runWriter(path)
		return
	}
	m.Run()
}

// runWriter is an application without a busy timeout. It runs each line of its input and prints the error.
// A line that starts with "repeat " is run until the next line comes, and "reopen " also reconnects each time.
func runWriter(path string) {
	lines := make(chan string, 1)
	go func() {
		for input := bufio.NewScanner(os.Stdin); input.Scan(); {
			lines <- input.Text()
		}
		os.Exit(0)
	}()
	conn, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE)
	for line := range lines {
		sql, repeat := strings.CutPrefix(line, "repeat ")
		sql, reopen := strings.CutPrefix(sql, "reopen ")
		for first := true; err == nil && (first || repeat && len(lines) == 0); first = false {
			if reopen {
				conn.Close()
				conn, _ = sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE)
			}
			err = conn.Exec(sql)
		}
		fmt.Println(err)
	}
}

// writerProcess is runWriter in another process, whose locks are not those of the test.
type writerProcess struct {
	t       *testing.T
	command *exec.Cmd
	input   io.Writer
	output  *bufio.Scanner
}

func serveWithWriter(t *testing.T, settings string) (served, *writerProcess) {
	s := serve(t, accounts)
	s.must(s.writer.Close())
	w := &writerProcess{t: t, command: exec.Command(os.Args[0])}
	w.command.Env = append(os.Environ(), writerVariable+"="+s.path)
	input, inputErr := w.command.StdinPipe()
	output, outputErr := w.command.StdoutPipe()
	s.must(errors.Join(inputErr, outputErr, w.command.Start()))
	w.input, w.output = input, bufio.NewScanner(output)
	t.Cleanup(w.kill)
	w.run(settings)
	return s, w
}

func (w *writerProcess) start(sql string) { fmt.Fprintln(w.input, strings.ReplaceAll(sql, "\n", " ")) }

func (w *writerProcess) wait() {
	w.t.Helper()
	if !w.output.Scan() || w.output.Text() != "<nil>" {
		w.t.Fatalf("the writer failed: %s", w.output.Text())
	}
}

func (w *writerProcess) run(sql string) {
	w.t.Helper()
	w.start(sql)
	w.wait()
}

func (w *writerProcess) kill() {
	_ = w.command.Process.Kill()
	_ = w.command.Wait()
}

// journalModes are the settings under which a writer keeps its journal in a file.
var journalModes = map[string]string{
	"delete":        "PRAGMA journal_mode = delete",
	"unsynced":      "PRAGMA synchronous = off",
	"truncate":      "PRAGMA journal_mode = truncate",
	"persist":       "PRAGMA journal_mode = persist",
	"exclusive":     "PRAGMA locking_mode = exclusive",
	"wal":           "PRAGMA journal_mode = wal; PRAGMA wal_autocheckpoint = 20",
	"exclusive wal": "PRAGMA locking_mode = exclusive; PRAGMA journal_mode = wal; PRAGMA wal_autocheckpoint = 20",
}

func TestABusyWriterNeverFailsAndIsNeverSeenHalfway(t *testing.T) {
	type workload struct{ settings, loop string }
	workloads := map[string]workload{
		"memory":        {"PRAGMA journal_mode = memory", transfer + "SELECT count(*) FROM accounts WHERE balance;"},
		"rolled back":   {"", spill + "ROLLBACK;"},
		"wal, reopened": {"PRAGMA journal_mode = wal", "reopen " + transfer},
		"wal, truncated": {
			"PRAGMA journal_mode = wal", transfer + "PRAGMA wal_checkpoint(truncate);",
		},
		"queue": {"", `INSERT INTO accounts VALUES (NULL, 0, zeroblob(3000));
			DELETE FROM accounts WHERE id > 2000 AND id < last_insert_rowid() - 50;`},
	}
	for name, settings := range journalModes {
		workloads[name] = workload{settings, transfer}
	}
	for name, load := range workloads {
		t.Run(name, func(t *testing.T) {
			s, w := serveWithWriter(t, load.settings)
			s.Subscribe(shop + "total")
			w.start("repeat " + load.loop)
			for range 30 {
				s.want("total", balanced)
			}
			w.run("")
			w.wait()
		})
	}
}

func (s served) folderContent() map[string]string {
	names, err := filepath.Glob(filepath.Join(filepath.Dir(s.path), "*"))
	s.must(err)
	content := map[string]string{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		s.must(err)
		content[name] = string(data)
	}
	return content
}

func TestAnOpenOrCrashedTransactionIsNotSeenOrTouched(t *testing.T) {
	for name, settings := range journalModes {
		t.Run(name, func(t *testing.T) {
			s, w := serveWithWriter(t, settings)
			w.run(transfer + spill)
			s.want("total", balanced)
			w.run("UPDATE accounts SET padding = zeroblob(400)")
			s.want("total", balanced)
			w.kill()
			before := s.folderContent()
			s.want("total", balanced)
			if row := s.Part(shop + "accounts/1").Data; !strings.Contains(row, `"balance": 1,`) {
				t.Errorf("the last commit is missing from %.40s", row)
			}
			if !maps.Equal(before, s.folderContent()) {
				t.Error("reading changed the files")
			}
		})
	}
}

func TestATransactionWithoutAJournalFileIsWaitedFor(t *testing.T) {
	t.Parallel()
	s, w := serveWithWriter(t, "PRAGMA journal_mode = memory;"+spill)
	subscriber := s.Subscribe(shop + "total")
	if _, message := s.Refusal(shop + "total"); !strings.Contains(message, "locked") {
		t.Errorf("got %q", message)
	}
	w.run("COMMIT")
	subscriber.Await(shop + "total")
	s.want("total", `[{"total":2000}]`)
}

func TestAViewerLeavesNothingBesideAWALDatabase(t *testing.T) {
	s, w := serveWithWriter(t, "PRAGMA journal_mode = wal")
	subscriber := s.Subscribe(shop + "total")
	w.run("UPDATE accounts SET balance = 5 WHERE id = 1")
	subscriber.Await(shop + "total")
	s.want("total", `[{"total":5}]`)
	w.run("reopen ") // closing checkpoints and deletes the WAL, unless someone else has the database open
	s.want("total", `[{"total":5}]`)
	if files := s.folderContent(); len(files) != 1 {
		t.Errorf("%d files are left", len(files))
	}
	servertest.Eventually(t, "the database to be closed", func() bool {
		descriptors, _ := filepath.Glob("/proc/self/fd/*")
		for _, descriptor := range descriptors {
			if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, s.path) {
				return false
			}
		}
		return true
	})
}

func TestADatabaseThatTakesThePlaceOfAnotherIsShown(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	const name = "my shop#1.db"
	for way, replace := range map[string]func(link, folder string, data []byte) error{
		"copied over": func(_, folder string, data []byte) error {
			return os.WriteFile(filepath.Join(folder, name), data, 0o644)
		},
		"folder made again": func(_, folder string, data []byte) error {
			return errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o755),
				os.WriteFile(filepath.Join(folder, name), data, 0o644))
		},
		"link retargeted": func(link, folder string, data []byte) error {
			return errors.Join(os.Mkdir(folder+"2", 0o755), os.WriteFile(filepath.Join(folder+"2", name), data, 0o644),
				os.Remove(link), os.Symlink(folder+"2", link))
		},
	} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			// The two have the same size and the same counters in their headers.
			s, other := create(t, `CREATE TABLE old(x)`), create(t, `CREATE TABLE new(x)`)
			folder, link := filepath.Dir(s.path), filepath.Join(t.TempDir(), "current")
			s.must(errors.Join(s.writer.Close(), os.Symlink(folder, link)))
			provider, err := sqlite.New(true, filepath.Join(link, name))
			s.must(err)
			s.Fixture = servertest.Start(t, provider)
			subscriber := s.Subscribe(shop+"old", shop+"new")
			s.must(replace(link, folder, []byte(other.folderContent()[other.path])))
			subscriber.Await(shop+"old", shop+"new", servertest.ListChanged)
			s.want("new", `[]`)
		})
	}
}

func TestLargeValuesAreRefusedAtTheLimit(t *testing.T) {
	s := serve(t, `CREATE TABLE sizes(n); INSERT INTO sizes VALUES (1), (300000000), (2);
		CREATE VIEW blobs AS SELECT zeroblob(n) AS b FROM sizes;
		CREATE VIEW escapes AS SELECT CAST(zeroblob(30000000) AS TEXT);
		CREATE VIEW wide AS SELECT zeroblob(9e7) || 'a', zeroblob(9e7) || 'b', zeroblob(9e7) || 'c';`)
	for _, view := range []string{"blobs", "escapes", "wide"} {
		s.WantRefusal(shop+view, "too-large")
	}
	s.want("blobs?limit=1", `[{"b":"AA=="}]`)
	s.want("blobs?offset=2", `[{"b":"AAA="}]`)
}

func TestAViewThatNeverEndsIsCancelled(t *testing.T) {
	s := create(t, `CREATE VIEW endless AS
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n`)
	provider, err := sqlite.New(false, s.path)
	s.must(err)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := provider.Read(ctx, shop+"endless"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestPagesInTurnHoldTheRowsOfTheWholeTable(t *testing.T) {
	s := serve(t, users+`
		CREATE TABLE mixed(a, b, PRIMARY KEY (a, b DESC));
		INSERT INTO mixed VALUES (NULL, 1), (NULL, 1), (1, NULL), (1, 2), (1.5, ''),
			('', x''), ('a', 1), (x'', 0), (x'00', 0);
		CREATE TABLE ties(a COLLATE nocase, PRIMARY KEY (a COLLATE binary));
		INSERT INTO ties VALUES ('a'), ('B'), ('b'), ('c');
		CREATE VIRTUAL TABLE search USING fts5(body); INSERT INTO search VALUES ('x'), ('y'), ('z');`)
	for _, table := range []string{"users", "mixed", "ties", "search"} {
		lines := strings.Split(s.Part(shop+table).Data, "\n")
		for i, line := range lines[1 : len(lines)-2] {
			page := s.Part(fmt.Sprintf("%s%s?limit=1&offset=%d", shop, table, i)).Data
			if !strings.Contains(page, strings.TrimSuffix(line, ",")) {
				t.Errorf("row %d of %s is %s, want %s", i, table, page, line)
			}
		}
	}
	s.exec(`DELETE FROM users WHERE id = 7`)
	s.want("users?limit=1&offset=2", `[]`)
}

// BenchmarkAllPages shows the same time for each row at both sizes.
func BenchmarkAllPages(b *testing.B) {
	for _, rows := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			s := create(b, fmt.Sprintf(`CREATE TABLE t AS
				WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) SELECT i FROM n`, rows))
			provider, err := sqlite.New(false, s.path)
			s.must(err)
			for b.Loop() {
				for uri, more := shop+"t", true; more; {
					page, err := provider.Read(b.Context(), uri)
					s.must(err)
					uri, more = page.Meta.Next, page.Meta.Next != ""
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
		})
	}
}
