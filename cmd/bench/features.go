package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

func init() {
	register(
		growthCase("sqlite-view", "`grep`, a sorted view of COUNT rows", 20_000, func(r *runner, n int) program {
			return r.mcpview(timedCommand{argv: []string{"grep", firstWord, r.databaseWithView(n)}, lines: 2})
		}),
		growthCase("pack-from", "`pack --from`, a list of COUNT files", 2000, packFromList),
		growthCase("pack-fit", "`pack --fit`, COUNT files", 2000, func(r *runner, n int) program {
			argv := []string{"pack", "--budget", "8k", "--fit", "-s", r.sourceFiles(n)}
			return r.mcpview(timedCommand{argv: argv, lines: 1})
		}),
		growthCase("ls-tokens", "`ls --tokens`, COUNT files", 2000, func(r *runner, n int) program {
			return r.mcpview(timedCommand{argv: []string{"ls", "--tokens", "-s", r.sourceFiles(n)}, lines: n})
		}),
		growthCase("diff-moved", "`diff`, COUNT files that were all moved", 2000, func(r *runner, n int) program {
			argv := []string{"diff", r.sourceFiles(n), r.files(n, marker, codeFormat.document(1000))}
			return r.mcpview(timedCommand{argv: argv, exitCode: 1, lines: n})
		}),
	)
}

func (r *runner) sourceFiles(count int) string {
	return r.files(count, nestedPath, codeFormat.document(1000))
}

func packFromList(r *runner, count int) program {
	var names strings.Builder
	for i := range count {
		names.WriteString(nestedPath(i) + "\n")
	}
	list := filepath.Join(r.folder(), "names.txt")
	r.write(list, []byte(names.String()))
	return r.mcpview(timedCommand{argv: []string{"pack", "--from", list, "-s", r.sourceFiles(count)}, lines: count})
}

// databaseWithView has a table, and a view that sorts it. One row has firstWord.
func (r *runner) databaseWithView(rows int) string {
	path := filepath.Join(r.folder(), "view.db")
	db, err := sqlite3.Open(path)
	r.check(err)
	if err != nil {
		return path
	}
	r.check(db.Exec(fmt.Sprintf(`CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT);
		WITH RECURSIVE c(n) AS (VALUES (1) UNION ALL SELECT n+1 FROM c WHERE n < %d)
		INSERT INTO notes SELECT n, iif(n = 1, '%s', n * 7919 %% 100003) FROM c;
		CREATE VIEW sorted AS SELECT * FROM notes ORDER BY text`, rows, firstWord)))
	r.check(db.Close())
	return path
}
