package views

import (
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// addLinks makes the cells of a table's foreign keys lead to their rows.
func (t *objectTable) addLinks(rendered *page.Page, meta resource.Meta) {
	if len(meta.Links) == 0 {
		return
	}
	for i, c := range t.columns {
		hasColumn := func(link resource.RowLink) bool { return slices.Contains(link.Columns, c.name) }
		t.columns[i].isLink = slices.ContainsFunc(meta.Links, hasColumn)
	}
	rendered.Links = func(row int) (links []page.RowLink) {
		object := lenient.Value(strings.TrimRight(t.text(row, row), ", \t\r\n")).Object()
		for i, cell := range t.row(row).cells {
			if !t.columns[i].isLink {
				continue
			}
			if uri := meta.LinkFrom(object, t.columns[i].name); uri != "" {
				links = append(links, page.RowLink{From: cell.from, To: cell.to, URI: uri})
			}
		}
		return links
	}
}

// addMemberLinks does the same for laid-out JSON: one row of a table, or a page of them.
func addMemberLinks(rendered *page.Page, meta resource.Meta) {
	if len(meta.Links) == 0 {
		return
	}
	text, outline := rendered.Text(), rendered.Outline
	rendered.Links = func(row int) []page.RowLink {
		line := text.Line(row)
		keyStart, keyEnd := splitMember(line)
		name := unquote(line[keyStart:keyEnd])
		hasColumn := func(link resource.RowLink) bool { return slices.Contains(link.Columns, name) }
		parents := outline.Parents(row)
		if keyStart == keyEnd || len(parents) == 0 || !slices.ContainsFunc(meta.Links, hasColumn) {
			return nil
		}
		first := parents[len(parents)-1]
		last, _ := outline.Close(first)
		source := rendered.Join(first, last)
		object := lenient.Value(skipSpace(source[:min(len(source), maxRecord)])).Object()
		uri, value := meta.LinkFrom(object, name), keyEnd+len(": ")
		if uri == "" || value >= len(line) {
			return nil
		}
		return []page.RowLink{{From: value, To: content.JSONTokenEnd(line, value), URI: uri}}
	}
	paintJSON := text.Painter
	text.Painter = func(canvas page.Canvas) {
		paintJSON(canvas)
		row := text.RowAt(canvas.From)
		for _, link := range rendered.Links(row) {
			canvas.Shift(-text.Offset(row)).Fill(link.From, link.To, page.Link)
		}
	}
}
