package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// Every document starts with firstWord near its top and ends with lastWord.
const (
	firstWord = "CONTENT"
	lastWord  = "LASTROW"
)

// form is a kind of document: a head, a row with one number in it, and a tail.
type form struct{ extension, head, row, tail string }

var (
	jsonForm     = form{"json", "[\n", `  {"id": %8d, "marker": "CONTENT", "tags": ["alpha", "beta"], "note": "a row of the big set"},` + "\n", "  \"LASTROW\"\n]\n"}
	csvForm      = form{"csv", "id,marker,note\n", "%d,CONTENT,\"a row, of the big set\"\n", "0,LASTROW,end\n"}
	markdownForm = form{"md", "# Notes\n\n", "## Part %d\n\nCONTENT with *emphasis* and `code`.\n\n- a point\n\n", "LASTROW\n"}
	xmlForm      = form{"xml", "<rows>", `<row id="%d"><marker>CONTENT</marker></row>`, "<end>LASTROW</end></rows>"}
	codeForm     = form{"go", "package load\n\n", "// CONTENT is here.\nfunc f%d(a int) string { return \"row\" }\n\n", "// LASTROW\n"}
	unicodeForm  = form{"txt", "", "%d CONTENT 资源浏览器 Grüße Ελληνικά 🙂\n", "LASTROW\n"}
)

func (f form) document(size int) []byte {
	out := bytes.NewBufferString(f.head)
	for i := 0; out.Len() < size; i++ {
		fmt.Fprintf(out, f.row, i)
	}
	out.WriteString(f.tail)
	return out.Bytes()
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // It never fails.
	return data
}

// nested puts a hundred files in each folder, and a hundred folders in each above.
func nested(i int) string { return fmt.Sprintf("top%03d/sub%02d/item%07d.txt", i/10_000, i/100%100, i) }

// files makes a folder of files that each hold their marker, and then filler.
func (l *lab) files(count int, name func(int) string, filler []byte) string {
	dir := l.folder()
	for i := 0; i < count && l.err == nil; i++ {
		l.write(filepath.Join(dir, name(i)), append([]byte(marker(i)+"\n"), filler...))
		l.check(l.ctx.Err())
	}
	return dir
}

// goSource copies packages of the Go distribution.
func (l *lab) goSource(packages ...string) string {
	dir := l.folder()
	root := strings.TrimSpace(string(value(exec.Command("go", "env", "GOROOT").Output()).in(l)))
	for _, name := range packages {
		l.check(os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(root, "src", name))))
	}
	return dir
}

// database is load.db, with a table of this many rows.
func (l *lab) database(rows int) string {
	path := filepath.Join(l.folder(), "load.db")
	db, err := sqlite3.Open(path)
	if l.check(err); err == nil {
		l.check(db.Exec(fmt.Sprintf(`CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT, price REAL);
			WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO items SELECT i, 'item ' || i, i / 4.0 FROM n`, rows)))
		l.check(db.Close())
	}
	return path
}
