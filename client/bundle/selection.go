package bundle

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcpview/mcpview/client/content"
)

// maxSelectionLine is the longest line of a selection, in bytes.
const maxSelectionLine = 4 << 20

// grepHit matches a line as grep -n prints it, if it has a tab in what was found.
var grepHit = regexp.MustCompile(`^[^\t]*[^\t/]:\d+:[^\t]*\t`)

// endsInRange matches a line whose columns are a name, a server and a range of lines.
var endsInRange = regexp.MustCompile(`^[^\t]*[^\t:]\t[^\t]*\t\d+-\d+$`)

// selectionTitle starts a selection that mcpview saved.
const selectionTitle = "# mcpview selection:"

// Entry is one line of a saved selection.
type Entry struct {
	// Server is empty when any server will do.
	Server string
	// URI is a URI or a short name.
	URI      string
	From, To int
	Pinned   bool
	// Piped is set by a caller that read the entry from standard input.
	Piped bool
}

// jsonEntry is a line as `ls --json` prints it, which may also have a range.
type jsonEntry struct {
	URI    string `json:"uri"`
	Server string `json:"server,omitempty"`
	Range  string `json:"range,omitempty"`
	Pinned bool   `json:"pinned,omitzero"`
}

// pinnedWord is the last column of an item that is pinned.
const pinnedWord = "pinned"

// ReadSelection reads a list of resources. Each line is a name or a URI, which tabs may separate from its
// server, a range of lines and the word "pinned", or else a JSON object.
// Blank lines and # comments are skipped.
func ReadSelection(r io.Reader) ([]Entry, error) {
	lines := bufio.NewScanner(transform.NewReader(r, encodings.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxSelectionLine)
	lines.Split(scanEntries)
	var entries []Entry
	number, isSaved := 1, false
	for ; lines.Scan(); number++ {
		line := strings.TrimSpace(lines.Text())
		if line == "" || line[0] == '#' {
			isSaved = isSaved || strings.HasPrefix(line, selectionTitle)
			continue
		}
		entry, err := parseEntry(line, isSaved)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		entries = append(entries, entry)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf(
			"line %d is longer than %d MiB; a selection has one name a line", number, maxSelectionLine>>20,
		)
	}
	return entries, lines.Err()
}

// scanEntries is bufio.ScanLines, but a NUL ends a line too, as from find -print0.
func scanEntries(data []byte, atEOF bool) (advance int, line []byte, err error) {
	line, _, _ = bytes.Cut(data, []byte{'\n'}) // IndexAny would take seconds over a very long line.
	if end := bytes.IndexByte(line, 0); end >= 0 {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// parseEntry takes no line of a saved selection for a hit of grep, which a URI such as logs://10:30:00 resembles.
func parseEntry(line string, isSaved bool) (Entry, error) {
	var fields jsonEntry
	switch {
	case line[0] == '{':
		if err := json.Unmarshal([]byte(line), &fields, content.LenientJSON); err != nil {
			return Entry{}, fmt.Errorf("expected one JSON object a line: %w", err)
		}
		if fields.URI == "" {
			return Entry{}, errors.New(`the object has no "uri"`)
		}
	case !isSaved && grepHit.MatchString(line) && !endsInRange.MatchString(line):
		// Any tab in it is part of the line that was found.
		fields.URI, _, _ = strings.Cut(line, "\t")
	default:
		uri, rest, _ := strings.Cut(line, "\t")
		server, rest, _ := strings.Cut(rest, "\t")
		lines, pinned := strings.CutSuffix(rest, "\t"+pinnedWord)
		fields = jsonEntry{strings.TrimSpace(uri), strings.TrimSpace(server), strings.TrimSpace(lines), pinned}
	}
	entry := Entry{Server: fields.Server, URI: fields.URI, Pinned: fields.Pinned}
	if fields.Range == "" {
		return entry, nil
	}
	from, to, isRange := strings.Cut(fields.Range, "-")
	if !isRange {
		to = from
	} else if to == "" {
		to = strconv.Itoa(LastLine)
	}
	first, firstErr := strconv.ParseInt(strings.TrimSpace(from), 10, 31)
	last, lastErr := strconv.ParseInt(strings.TrimSpace(to), 10, 31)
	if firstErr != nil || lastErr != nil || first < 1 || last < first {
		return Entry{}, fmt.Errorf("%.40q is not a range of lines such as 10-20", fields.Range)
	}
	entry.From, entry.To = int(first), int(last)
	return entry, nil
}

// Selection writes items as the list that ReadSelection reads.
func Selection(items []Item) string {
	var out strings.Builder
	out.WriteString(selectionTitle + " name, server, lines and pin, separated by tabs\n")
	for _, item := range items {
		if item.Fixed != nil {
			fmt.Fprintf(&out, "# not a resource, so it cannot be read back: %q\n", item.Label())
			continue
		}
		out.WriteString(formatEntry(jsonEntry{item.ShortName(), item.Server(), item.Range(), item.Pinned}))
		out.WriteByte('\n')
	}
	return out.String()
}

// formatEntry resorts to JSON for a URI or a name that a plain line would change.
func formatEntry(fields jsonEntry) string {
	plain := func(text string) bool {
		return text == strings.TrimSpace(text) && !strings.ContainsFunc(text, unicode.IsControl)
	}
	if fields.URI != "" && fields.URI[0] != '#' && fields.URI[0] != '{' && plain(fields.URI) && plain(fields.Server) &&
		!grepHit.MatchString(fields.URI+"\t") {
		line := fields.URI + "\t" + fields.Server + "\t" + fields.Range
		if fields.Pinned {
			line += "\t" + pinnedWord
		}
		return strings.TrimRight(line, "\t")
	}
	line, _ := json.Marshal(fields, jsontext.AllowInvalidUTF8(true)) // strings always encode
	return string(line)
}
