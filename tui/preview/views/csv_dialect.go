package views

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"
)

// dialect is how a text is cut into records and cells.
type dialect struct {
	delimiter rune
	// columns is how many cells most records have.
	columns int
}

// record is the cells of text[start:end].
type record struct {
	start, end int
	cells      []string
}

var errOpenQuote = errors.New("a quotation mark in this row is not closed")

// chooseDialect finds the delimiter that splits most of the first records alike.
func chooseDialect(text, candidates string) dialect {
	best, mostAlike := dialect{delimiter: rune(candidates[len(candidates)-1]), columns: 1}, 0
	for _, delimiter := range candidates {
		sample := dialect{delimiter: delimiter}.sample(text)
		columns, alike := usualColumns(sample)
		isBetter := alike > mostAlike
		if alike > 0 && alike == mostAlike && columns > best.columns {
			isBetter = delimiter != ',' || hasSeparatingComma(text[:sample[len(sample)-1].end])
		}
		if isBetter {
			best, mostAlike = dialect{delimiter, columns}, alike
		}
	}
	return best
}

// usualColumns returns the number of columns that accounts for the most cells, so that a short table outweighs the
// lines above it. It also returns the most records that have any one length.
func usualColumns(sample []record) (columns, alike int) {
	counts := map[int]int{}
	for _, r := range sample {
		if len(r.cells) > 1 {
			counts[len(r.cells)]++
		}
	}
	weight := func(length int) int {
		if counts[length] == 1 {
			return 1
		}
		return length * counts[length]
	}
	for length, count := range counts {
		if weight(length) > weight(columns) || weight(length) == weight(columns) && length > columns {
			columns = length
		}
		alike = max(alike, count)
	}
	return columns, alike
}

// hasSeparatingComma reports whether any comma is other than those of "1,5" and "Smith, Ann".
func hasSeparatingComma(text string) bool {
	for i := 1; i+1 < len(text); i++ {
		if text[i] == ',' && text[i+1] != ' ' && (!isDigit(text[i-1]) || !isDigit(text[i+1])) {
			return true
		}
	}
	return false
}

// sample returns the first records.
func (d dialect) sample(text string) (sample []record) {
	const sampled = 50
	for r, err := range d.records(text[:min(len(text), maxRecord)]) {
		if err != nil || len(sample) == sampled {
			break
		}
		r.cells = slices.Clone(r.cells)
		sample = append(sample, r)
	}
	return sample
}

// records yields the records of a text, and stops after an error. The cells are valid until the next record.
func (d dialect) records(text string) iter.Seq2[record, error] {
	if d.delimiter == '\t' {
		return d.tabbedRecords(text)
	}
	return func(yield func(record, error) bool) {
		reader := d.newReader(strings.NewReader(text))
		for {
			start := int(reader.InputOffset())
			cells, err := reader.Read()
			end := int(reader.InputOffset())
			start = end - len(strings.TrimLeft(text[start:end], "\r\n"))
			quoting, isMisquoted := errors.AsType[*csv.ParseError](err)
			switch {
			case isMisquoted && quoting.StartLine != quoting.Line:
				yield(record{start: start}, errOpenQuote)
				return
			case isMisquoted:
				cells = d.split(strings.TrimRight(text[start:end], "\r\n"))
			case err != nil: // the end
				return
			}
			if !yield(record{start, end, cells}, nil) {
				return
			}
		}
	}
}

func (d dialect) tabbedRecords(text string) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		for rest := strings.TrimLeft(text, "\r\n"); rest != ""; rest = strings.TrimLeft(rest, "\r\n") {
			start := len(text) - len(rest)
			cells, length := d.firstTabbedRecord(rest)
			if !yield(record{start, start + length, cells}, nil) {
				return
			}
			rest = rest[length:]
		}
	}
}

// firstTabbedRecord reads the record at the start of text. Spreadsheets quote cells in TSV, and most other programs
// do not. So quotes count only where they are well formed, and the lines would not be whole rows without them.
func (d dialect) firstTabbedRecord(text string) (cells []string, length int) {
	line, _, _ := strings.Cut(text, "\n")
	lineLength := min(len(line)+1, len(text))
	plain := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
	if !strings.HasPrefix(line, `"`) && !strings.Contains(line, "\t\"") {
		return plain, lineLength
	}
	quoted, length, err := d.readOne(text[:min(len(text), maxRecord+1)], false)
	if err != nil || len(quoted) != d.columns && len(plain) == d.columns {
		return plain, lineLength
	}
	if length == lineLength {
		return quoted, length
	}
	for line := range strings.Lines(text[:length]) {
		if strings.Count(line, "\t")+1 < d.columns && strings.TrimSpace(line) != "" {
			return quoted, length
		}
	}
	return plain, lineLength
}

// split reads one record. Quotes that break the rules are kept as text.
func (d dialect) split(record string) []string {
	if d.delimiter == '\t' {
		cells, _ := d.firstTabbedRecord(record)
		return cells
	}
	cells, _, err := d.readOne(record, false)
	if errors.Is(err, csv.ErrBareQuote) {
		cells, _, err = d.readOne(record, true)
	}
	if err != nil {
		return strings.Split(record, string(d.delimiter))
	}
	return cells
}

// buffers keeps csv.NewReader from allocating a large buffer for each short record.
var buffers = sync.Pool{New: func() any { return bufio.NewReader(nil) }}

func (d dialect) readOne(text string, lazyQuotes bool) (cells []string, length int, err error) {
	buffer := buffers.Get().(*bufio.Reader)
	defer buffers.Put(buffer)
	buffer.Reset(strings.NewReader(text))
	reader := d.newReader(buffer)
	reader.LazyQuotes = lazyQuotes
	cells, err = reader.Read()
	return cells, int(reader.InputOffset()), err
}

func (d dialect) newReader(from io.Reader) *csv.Reader {
	reader := csv.NewReader(from)
	reader.Comma = d.delimiter
	reader.FieldsPerRecord = -1 // rows may differ in length
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = d.delimiter != '\t'
	return reader
}
