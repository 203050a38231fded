package views

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// An array of flat objects opens as a table. JSON Lines of them open laid out, and have the table next.
var (
	recordsView = View{
		Name: "a table of objects", Applies: isObjectArray, Render: renderRecords, HeadAbove: largeText,
	}
	recordLinesView = View{
		Name: "a table of lines", Applies: isObjectLines, Render: renderRecords, HeadAbove: largeText,
	}
)

func isObjectArray(in *Input) bool {
	rest, isArray := strings.CutPrefix(skipSpace(in.Text), "[")
	return isArray && strings.HasPrefix(skipSpace(rest), "{") && content.LooksLikeJSON(in.Text)
}

func isObjectLines(in *Input) bool {
	return strings.HasPrefix(in.Text, "{") && content.LooksLikeJSON(in.Text) && strings.Contains(in.Head().Text, "\n{")
}

func skipSpace(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

// objectTable gives each key a column, in the order of first appearance.
type objectTable struct {
	records
	columnOf map[string]int
}

func renderRecords(ctx context.Context, in *Input) (*page.Page, error) {
	text := in.tableText()
	t := &objectTable{records: records{source: text}, columnOf: map[string]int{}}
	t.cells = func(row int) []string {
		cells, _, _ := t.read(t.text(row, row), nil)
		return cells
	}
	rest, inArray := strings.CutPrefix(skipSpace(text), "[")
	var cells []string
	rest = skipSpace(rest)
	for strings.HasPrefix(rest, "{") && ctx.Err() == nil {
		start, flat := len(text)-len(rest), false
		cells, rest, flat = t.read(rest, cells[:0])
		if in.Partial && rest == "" {
			break
		}
		if !flat || t.add(start, len(text)-len(rest), cells) != nil {
			return nil, errDeclined
		}
		in.ReportProgress(start, len(text))
		rest = skipSpace(strings.TrimPrefix(skipSpace(rest), ","))
	}
	if inArray {
		rest = skipSpace(strings.TrimPrefix(rest, "]"))
	}
	if rest != "" || t.rows == 0 || len(t.columns) == 0 {
		return nil, errDeclined
	}
	if !in.Partial {
		if _, err := content.CheckJSON(ctx, text); err != nil {
			return nil, errDeclined // the JSON view says what is wrong
		}
	}
	rendered := t.page(in)
	t.addLinks(rendered, resource.ParseMeta(in.Part.Meta))
	return rendered, nil
}

// read takes an object off the start of text. It is not flat if it nests, or repeats a key.
func (t *objectTable) read(text string, cells []string) (_ []string, rest string, flat bool) {
	next := func() string {
		text = skipSpace(text)
		if text == "" {
			return ""
		}
		token := text[:content.JSONTokenEnd(text, 0)]
		text = text[len(token):]
		return token
	}
	var seen [maxColumns]bool
	for separator := next(); separator != "}"; separator = next() {
		key := next()
		if key == "}" {
			break
		}
		colon, value := next(), next()
		if colon != ":" || value == "" || jsonLook(value[0]) == page.Punctuation {
			return nil, text, false
		}
		i, known := t.columnOf[key]
		if !known {
			i = len(t.columns)
			t.columnOf[key] = i
			t.addColumn(unquote(key))
		}
		if i >= maxColumns || seen[i] {
			return nil, text, false
		}
		for len(cells) <= i {
			cells = append(cells, "")
		}
		cells[i], seen[i] = unquote(value), true
	}
	return cells, text, true
}

// unquote gives a string's text. Its quotes stay where it would otherwise pass for another value, or for none.
func unquote(token string) string {
	if len(token) < 2 || token[0] != '"' {
		return token
	}
	switch text := token[1 : len(token)-1]; {
	case text == "" || text == "null" || text == "true" || text == "false":
		return token
	case !strings.Contains(text, `\`):
		return text
	}
	text, err := jsontext.AppendUnquote(nil, token)
	if err != nil {
		return token
	}
	return string(text)
}
