package views

import (
	"cmp"
	"context"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/page"
)

var jsonView = View{Name: "JSON", Applies: isJSON, Render: renderJSON, HeadAbove: largeText}

// isJSON believes a label too, so that a syntax error is reported, unless the text is plainly markup.
func isJSON(in *Input) bool {
	if content.LooksLikeJSON(in.Text) {
		return true
	}
	if content.DeclaresJSON(in.Declared, in.Name) || in.IsDeclaredAs(".jsonc") {
		return in.Text != "" && !isHTML(in) && !isXML(in)
	}
	// Such as .eslintrc. Comments may fill its first screens.
	start := skipSpace(content.StandardJSON(in.Head().Text))
	return !in.IsCode && strings.HasPrefix(start, "{") && content.LooksLikeJSON(start)
}

func renderJSON(ctx context.Context, in *Input) (*page.Page, error) {
	title, summary, mayHaveComments := "JSON", "", true
	if !in.Partial {
		values, isStrict, err := content.CheckJSONWithComments(ctx, in.Text)
		if err != nil {
			return nil, err
		}
		mayHaveComments = !isStrict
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
	code := laidOut
	if mayHaveComments {
		code = content.BlankJSONComments(laidOut)
	}
	switch {
	case code != laidOut:
		title += " with comments"
	case mayHaveComments && !in.Partial:
		title += " with trailing commas"
	}
	rendered := commentedJSONPage(title, laidOut, code)
	addMemberLinks(rendered, resource.ParseMeta(in.Part.Meta))
	if summary == "" && rendered.Len() > 1 && rendered.Outline.Depth(0) == 0 {
		_, summary = rendered.Outline.Close(0)
	}
	rendered.Summary, rendered.SourceLines = summary, reindentedSourceLines(in.Text, rendered.Text())
	if isConverted(in) {
		rendered.SourceLines = nil // ranges count the lines of a notebook's text
	}
	return rendered, nil
}

func jsonPage(title, laidOut string) *page.Page { return commentedJSONPage(title, laidOut, laidOut) }

// commentedJSONPage takes its structure from blanked, which is laidOut with spaces in place of any comments.
func commentedJSONPage(title, laidOut, blanked string) *page.Page {
	text := page.NewText(laidOut)
	code := text
	if blanked != laidOut {
		code = page.NewText(blanked)
	}
	text.Painter = func(canvas page.Canvas) {
		row := text.RowAt(canvas.From)
		paintJSON(strings.TrimRight(code.Line(row), " "), canvas.Shift(-text.Offset(row)))
		for at := canvas.From; at < canvas.To(); at++ {
			if laidOut[at] != blanked[at] {
				canvas.Fill(at, at+1, page.Comment)
			}
		}
	}
	outline := newJSONOutline(code)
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
	isLevel := false
	if value > start {
		canvas.Fill(start, value, page.Key)
		isLevel = namesLevel(line[start+1 : value-1])
		value = len(line) - len(skipSpace(line[value+len(":"):]))
	}
	if end := len(strings.TrimSuffix(line, ",")); value < end {
		look := jsonLook(line[value])
		if isLevel {
			look = cmp.Or(levelLook(strings.Trim(line[value:end], `"`)), look)
		}
		canvas.Fill(value, end, look)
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
