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

// format is a kind of document: a head, a row with one number in it, and a tail.
type format struct{ extension, head, row, tail string }

var (
	jsonFormat = format{
		extension: "json",
		head:      "[\n",
		row: `  {"id": %8d, "marker": "CONTENT", ` +
			`"tags": ["alpha", "beta"], "note": "a row of the big set"},` + "\n",
		tail: "  \"LASTROW\"\n]\n",
	}
	csvFormat = format{
		extension: "csv",
		head:      "id,marker,note\n",
		row:       "%d,CONTENT,\"a row, of the big set\"\n",
		tail:      "0,LASTROW,end\n",
	}
	markdownFormat = format{
		extension: "md",
		head:      "# Notes\n\n",
		row:       "## Part %d\n\nCONTENT with *emphasis* and `code`.\n\n- a point\n\n",
		tail:      "LASTROW\n",
	}
	xmlFormat = format{
		extension: "xml",
		head:      "<rows>",
		row:       `<row id="%d"><marker>CONTENT</marker></row>`,
		tail:      "<end>LASTROW</end></rows>",
	}
	codeFormat = format{
		extension: "go",
		head:      "package load\n\n",
		row:       "// CONTENT is here.\nfunc f%d(a int) string { return \"row\" }\n\n",
		tail:      "// LASTROW\n",
	}
	unicodeFormat = format{
		extension: "txt",
		row:       "%d CONTENT 资源浏览器 Grüße Ελληνικά 🙂\n",
		tail:      "LASTROW\n",
	}
)

func (f format) document(size int) []byte {
	out := bytes.NewBufferString(f.head)
	for i := 0; out.Len() < size; i++ {
		fmt.Fprintf(out, f.row, i)
	}
	out.WriteString(f.tail)
	return out.Bytes()
}

func randomBytes(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // It never fails.
	return data
}

// nestedPath puts a hundred files in each folder, and a hundred folders in each above.
func nestedPath(i int) string {
	return fmt.Sprintf("top%03d/sub%02d/item%07d.txt", i/10_000, i/100%100, i)
}

// files makes a folder of files that each hold their marker, and then filler.
func (r *runner) files(count int, name func(int) string, filler []byte) string {
	dir := r.folder()
	for i := 0; i < count && r.err == nil; i++ {
		r.write(filepath.Join(dir, name(i)), append([]byte(marker(i)+"\n"), filler...))
		r.check(r.ctx.Err())
	}
	return dir
}

// goSource copies packages of the Go distribution.
func (r *runner) goSource(packages ...string) string {
	dir := r.folder()
	output, err := exec.Command("go", "env", "GOROOT").Output()
	r.check(err)
	root := strings.TrimSpace(string(output))
	for _, name := range packages {
		r.check(os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(root, "src", name))))
	}
	return dir
}

// database is load.db, with a table of this many rows.
func (r *runner) database(rows int) string {
	path := filepath.Join(r.folder(), "load.db")
	db, err := sqlite3.Open(path)
	r.check(err)
	if err == nil {
		r.check(db.Exec(fmt.Sprintf(`CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT, price REAL);
			WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO items SELECT i, 'item ' || i, i / 4.0 FROM n`, rows)))
		r.check(db.Close())
	}
	return path
}
