package views

import (
	"context"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

var jsonView = View{Name: "JSON", Applies: isJSON, Render: renderJSON, HeadAbove: largeText}

// isJSON believes a label too, so that a syntax error is reported, unless the text is plainly markup.
func isJSON(in *Input) bool {
	if content.LooksLikeJSON(in.Text) {
		return true
	}
	return in.Text != "" && content.DeclaresJSON(in.Declared, in.Name) && !isHTML(in) && !isXML(in)
}

func renderJSON(ctx context.Context, in *Input) (*page.Page, error) {
	title, summary := "JSON", ""
	if !in.Partial {
		values, err := content.CheckJSON(ctx, in.Text)
		if err != nil {
			return nil, err
		}
		if values > 1 {
			title, summary = "JSON Lines", content.Count(values, "value")
		}
		in.ReportProgress(1, 3)
	}
	laidOut, err := content.IndentJSON(in.Text)
	if err != nil {
		return nil, err
	}
	in.ReportProgress(2, 3)
	rendered := jsonPage(title, laidOut)
	if summary == "" && rendered.Len() > 1 && rendered.Outline.Depth(0) == 0 {
		_, summary = rendered.Outline.Close(0)
	}
	rendered.Summary, rendered.SourceLines = summary, reindentedSourceLines(in.Text, rendered.Text())
	return rendered, nil
}

func jsonPage(title, laidOut string) *page.Page {
	text := page.NewText(laidOut)
	text.Painter = func(canvas page.Canvas) {
		row := text.RowAt(canvas.From)
		paintJSON(text.Line(row), canvas.Shift(-text.Offset(row)))
	}
	outline := newJSONOutline(text)
	return (&page.Page{Title: title, Body: text, Outline: outline, Detail: outline.Path}).Numbered()
}

// maxKey bounds the search for the end of a key, so that a row of megabytes is painted at once.
const maxKey = 4096

// splitMember returns where a laid-out row's key starts and ends. They are equal if it has none.
func splitMember(line string) (start, end int) {
	start = len(line) - len(strings.TrimLeft(line, " "))
	if start == len(line) || line[start] != '"' {
		return start, start
	}
	end = content.JSONTokenEnd(line[:min(len(line), start+maxKey)], start)
	if !strings.HasPrefix(line[end:], ": ") {
		return start, start
	}
	return start, end
}

func paintJSON(line string, canvas page.Canvas) {
	start, value := splitMember(line)
	canvas.Fill(start, len(line), page.Punctuation)
	if value > start {
		canvas.Fill(start, value, page.Key)
		value += len(": ")
	}
	if value < len(line) {
		canvas.Fill(value, len(strings.TrimSuffix(line, ",")), jsonLook(line[value]))
	}
}

// jsonLook tells a value by its first byte.
func jsonLook(first byte) page.Look {
	switch first {
	case '"':
		return page.String
	case '{', '}', '[', ']':
		return page.Punctuation
	case 't', 'f', 'n':
		return page.Constant
	}
	return page.Number
}
