package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// These find something in all of Go's source, and in the one package that stands for it under -shrink.
const (
	wordPattern     = "Comment"
	twoWordsPattern = "(?i)comment|deadline"
	classPattern    = `\w+Error\(`
)

func init() {
	register(
		benchCase{mainGroup, "grep-word", "2x ripgrep's time", grepCase(wordPattern)},
		benchCase{mainGroup, "grep-either", "2x ripgrep's time", grepCase(twoWordsPattern)},
		benchCase{mainGroup, "grep-class", "2x ripgrep's time", grepCase(classPattern)},
		benchCase{mainGroup, "find-first", "100 ms", searchAllCase(false)},
		benchCase{mainGroup, "find-all", "2x ripgrep's time", searchAllCase(true)},
		benchCase{mainGroup, "pack-src", "12x ripgrep's time; under 245 MB", packSourceCase},
		growthCase("sqlite-grep", "`grep`, COUNT tables", 300, func(r *runner, n int) program {
			return r.mcpview(timedCommand{argv: []string{"grep", firstWord, r.databaseOfTables(n)}, lines: n})
		}),
	)
}

// allGoSource is a copy of the src folder of the Go distribution.
func (r *runner) allGoSource() (dir, name string) {
	if r.shrink > 1 {
		return r.goSource("go/scanner"), "Go's go/scanner"
	}
	return r.goSource("."), "Go's `src`"
}

func (r *runner) ripgrep(pattern, dir string) program {
	return r.other("ripgrep", timedCommand{argv: []string{"rg", "--line-number", pattern, dir}, lines: 1})
}

func grepCase(pattern string) preparation {
	return func(r *runner) (string, []program) {
		dir, name := r.allGoSource()
		work := fmt.Sprintf("`grep '%s'`, %s", strings.ReplaceAll(pattern, "|", `\|`), name)
		return work, []program{
			r.mcpview(timedCommand{argv: []string{"grep", pattern, "-s", dir}, lines: 1}), r.ripgrep(pattern, dir),
		}
	}
}

func searchAllCase(toTheEnd bool) preparation {
	return func(r *runner) (string, []program) {
		dir, name := r.allGoSource()
		search := r.browser([]string{dir}, func(s *session) {
			s.check(s.WaitUntil("the listing is complete", func(screen string) bool {
				header, _, _ := strings.Cut(screen, "\n")
				return strings.Contains(header, " resources") && !strings.Contains(header, "listing")
			}))
			s.Press("ctrl+f")
			s.await("Search inside every resource")
			s.Type(wordPattern)
			s.await("/ " + wordPattern)
			began := time.Now()
			s.Press("enter")
			s.check(s.WaitUntil("there are hits", func(screen string) bool {
				hasEnded := strings.Contains(screen, " searched") && !strings.Contains(screen, " searched…")
				return strings.Count(screen, wordPattern) > 1 && (hasEnded || !toTheEnd)
			}))
			s.times = append(s.times, time.Since(began))
		})
		if !toTheEnd {
			return "`ctrl+f` to the first hits, " + name, []program{search}
		}
		return "`ctrl+f` to the last hit, " + name, []program{search, r.ripgrep(wordPattern, dir)}
	}
}

func packSourceCase(r *runner) (string, []program) {
	dir, name := r.allGoSource()
	return "`pack`, " + name + "; the other only searches for a word", []program{
		r.mcpview(timedCommand{argv: []string{"pack", "-s", dir}, bytes: 30_000}), r.ripgrep(wordPattern, dir),
	}
}

// databaseOfTables has so many tables of one row. It is in WAL mode, as most applications' databases are.
func (r *runner) databaseOfTables(count int) string {
	path := filepath.Join(r.folder(), "tables.db")
	db, err := sqlite3.Open(path)
	r.check(err)
	if err != nil {
		return path
	}
	r.check(db.Exec("PRAGMA journal_mode = wal; BEGIN"))
	for i := range count {
		r.check(db.Exec(fmt.Sprintf(`CREATE TABLE table%d (id INTEGER PRIMARY KEY, name TEXT);
			INSERT INTO table%[1]d VALUES (1, '%s')`, i, firstWord)))
	}
	r.check(db.Exec("COMMIT"))
	r.check(db.Close())
	return path
}
