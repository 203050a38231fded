package hosttools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/search"
)

// maxExcerpts is how many places are shown of a line that is too long to show whole.
const maxExcerpts = 10

func (t tools) search(ctx context.Context, given arguments) ([]mcp.Content, error) {
	matcher, err := search.Regexp(given.pattern, search.SmartCase)
	if err != nil {
		return nil, fmt.Errorf("%s. To find a character such as ( [ . * + ? itself, put a backslash before it. "+
			"RE2 has no lookaround and no backreferences", shorten(err.Error(), maxDetail))
	}
	w, err := t.newWalk(given)
	if err != nil {
		return nil, err
	}
	f := findings{walk: w, matcher: matcher}
	for entries := range w.pages(ctx) {
		if !f.searchIn(ctx, entries) {
			break
		}
	}
	if err := cmp.Or(ctx.Err(), w.err()); err != nil {
		return nil, err
	}
	f.report(ctx)
	return f.finish(append(f.summary(), w.notes(searchTool)...)...), nil
}

// source is an entry as a search.Source.
type source struct {
	tools
	entry
}

func (s source) FirstPage() (uri string, size int64) { return cmp.Or(s.at.laterPage, s.URI), s.Size }

func (s source) ReadPage(ctx context.Context, uri string) (search.Page, error) {
	parts, err := s.readParts(ctx, uri)
	if err != nil {
		return search.Page{}, err
	}
	found := search.Page{Next: nextURI(parts)}
	if first, _ := s.FirstPage(); uri == first {
		found.From = s.at.line
	}
	for _, p := range parts {
		found.Parts = append(found.Parts, p.text)
		found.Binary = found.Binary || !p.isText
	}
	found.Where = func(part, line, _ int) string {
		number := strconv.Itoa(parts[part].firstLine() + line - 1)
		if len(parts) > 1 && parts[part].FirstLine == 0 {
			return fmt.Sprintf("part %d line %s", part+1, number)
		}
		return number
	}
	return found, nil
}

// findings is one page of a search: each URI on a line, and its hits below it.
type findings struct {
	page
	walk    *walk
	matcher *search.Matcher

	// uri is that of the last hit, and reported how much of the text belongs to earlier ones.
	uri      string
	reported int

	searched, binary, failed int
	firstFailure             error
}

// searchIn returns false when the call is to end.
func (f *findings) searchIn(ctx context.Context, entries []entry) bool {
	sources := make([]source, len(entries))
	for i, e := range entries {
		sources[i] = source{f.walk.tools, e}
	}
	done := 0
	for result := range search.Run(ctx, search.Query{Matcher: f.matcher}, slices.Values(sources)) {
		stopAt := func(line int) {
			next := result.Source.at
			next.line, next.laterPage = line, ""
			if result.URI != result.Source.URI {
				next.laterPage = result.URI
			}
			f.walk.next = &next
		}
		for _, hit := range result.Hits {
			if !f.addHit(ctx, result.URI, hit) {
				stopAt(hit.Line)
				return false
			}
		}
		if result.Last {
			f.count(result)
			done++
		}
		switch {
		case !f.walk.isLate():
		case result.Last && done < len(sources):
			f.walk.next = &sources[done].at
			return false
		case !result.Last && len(result.Hits) > 0:
			stopAt(result.Hits[len(result.Hits)-1].Line + 1)
			return false
		case !result.Last && result.URI != cmp.Or(result.Source.at.laterPage, result.Source.URI):
			stopAt(0) // in a long table; the page had no hits, so none is repeated
			return false
		}
	}
	return true
}

func (f *findings) count(result search.Result[source]) {
	if result.Skipped != "" {
		result.Err = errors.New(result.Skipped)
	}
	switch {
	case result.Err != nil:
		f.failed++
		if f.firstFailure == nil {
			f.firstFailure = fmt.Errorf("%s: %w", result.URI, result.Err)
		}
	case result.Binary:
		f.binary++
	default:
		f.searched++
	}
}

func (f *findings) addHit(ctx context.Context, uri string, hit search.Hit) bool {
	row := f.rowsOf(hit)
	if uri != f.uri {
		f.report(ctx)
		f.uri, row = uri, shorten(uri, maxRow)+"\n"+row
	}
	return f.add(ctx, row)
}

// report tells the server what was handed out of the last resource.
func (f *findings) report(ctx context.Context) {
	if text := f.text.String()[f.reported:]; text != "" {
		f.walk.server.ReportRead(ctx, f.uri, text, nil)
		f.reported = f.text.Len()
	}
}

// rowsOf shows a short line whole. Of a long one it shows what surrounds the first matches.
func (f *findings) rowsOf(hit search.Hit) string {
	if len(hit.Text) <= maxDetail {
		return hit.Place + ": " + hit.Text + "\n"
	}
	var rows strings.Builder
	shown := 0 // the end of the last excerpt
	matches := f.matcher.Find(hit.Text, maxExcerpts+1)
	for _, match := range matches[:min(len(matches), maxExcerpts)] {
		if shown > 0 && match[1] <= shown {
			continue
		}
		start := characterStart(hit.Text, max(match[0]-maxDetail/3, 0))
		fmt.Fprintf(&rows, "%s column %d: %s\n", hit.Place, start+1, shorten(hit.Text[start:], maxDetail))
		shown = start + maxDetail
	}
	if len(matches) > maxExcerpts {
		fmt.Fprintf(&rows, "[This long line has more matches; read it from column %d.]\n", matches[maxExcerpts][0]+1)
	}
	return rows.String()
}

// summary keeps a model from taking what was not searched for what has no match.
func (f *findings) summary() (notes []string) {
	if f.lines == 0 {
		notes = append(notes, "No match in "+content.Count(f.searched, "resource")+".")
	}
	if f.binary > 0 {
		notes = append(notes, "Binary data was not searched, in "+content.Count(f.binary, "resource")+".")
	}
	if f.failed > 0 {
		notes = append(notes, fmt.Sprintf("%s could not be searched. The first: %s.",
			content.Count(f.failed, "resource"), shorten(f.firstFailure.Error(), maxRow)))
	}
	return notes
}
