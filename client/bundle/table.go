package bundle

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// fromTable is what the CSV of a table was converted from.
const fromTable = "table"

// convertTable turns a page of a database's table into CSV, which names each column only once.
// It leaves alone anything else, and a page that is not what its _meta says.
func (d *decodedPart) convertTable() {
	if !d.isText || d.convertedFrom != "" || !bytes.Contains(d.Meta, []byte(`columns"`)) {
		return
	}
	columns, rows := resource.ParseMeta(d.Meta).Columns, lenient.Scan(d.text)
	if len(columns) == 0 || rows.Peek() != '[' {
		return
	}
	// A password is known by its column's name, which in CSV is no longer beside it.
	table := csvTable{json: d.text, pending: slices.Collect(secrets.Find(d.URI, d.text))}
	for i, column := range columns {
		table.cell(i, lenient.Quote(column), 0)
	}
	table.out.WriteByte('\n')
	for range rows.Elements() {
		i := 0
		for name := range rows.Members() {
			if i == len(columns) || name != columns[i] {
				return
			}
			value := rows.Value()
			table.cell(i, value, rows.Mark())
			i++
		}
		if i < len(columns) {
			return
		}
		table.out.WriteByte('\n')
	}
	if rows.Broken() {
		return
	}
	d.text, d.knownSecrets = table.out.String(), table.found
	d.lines, d.convertedFrom, d.converted.MIMEType = content.CountLines(d.text), fromTable, "text/csv"
}

// csvTable writes CSV, and carries the secrets of the JSON over to their places in it.
// Package csv would not tell NULL, which is nothing, from the empty string, which is "".
type csvTable struct {
	out            strings.Builder
	json           string
	pending, found []secrets.Match
}

// cell writes a value that ends at this offset of the JSON.
func (t *csvTable) cell(column int, value lenient.Value, end int) {
	if column > 0 {
		t.out.WriteByte(',')
	}
	if value.Absent() {
		return
	}
	text, quote := value.Word(), ""
	if text == "" || strings.ContainsAny(text, ",\"\r\n") {
		text, quote = doubleQuotes(text), `"`
	}
	start, done := t.out.Len()+len(quote), 0
	write(&t.out, quote, text, quote)
	for ; len(t.pending) > 0 && t.pending[0].Start < end; t.pending = t.pending[1:] {
		match := t.pending[0]
		secret := doubleQuotes(lenient.Value(`"` + t.json[match.Start:match.End] + `"`).String())
		at := strings.Index(text[done:], secret)
		if at < 0 || secret == "" { // Its place is not known, so the rest of the cell is masked.
			at, secret = 0, text[done:]
		}
		match.Start, match.End = start+done+at, start+done+at+len(secret)
		t.found, done = append(t.found, match), done+at+len(secret)
	}
}

func doubleQuotes(text string) string { return strings.ReplaceAll(text, `"`, `""`) }

// secrets yields those of the part's text in order, with no two overlapping.
func (d decodedPart) secrets(name string) iter.Seq[secrets.Match] {
	if len(d.knownSecrets) == 0 {
		return secrets.Find(name, d.text)
	}
	all := slices.AppendSeq(slices.Clone(d.knownSecrets), secrets.Find(name, d.text))
	slices.SortStableFunc(all, func(x, y secrets.Match) int { return x.Start - y.Start })
	merged := all[:1]
	for _, match := range all[1:] {
		if last := &merged[len(merged)-1]; match.Start < last.End {
			last.End = max(last.End, match.End)
		} else {
			merged = append(merged, match)
		}
	}
	return slices.Values(merged)
}
