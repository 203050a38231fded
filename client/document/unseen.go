package document

import (
	"context"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// Unseen is text that a model is given, and that a person who looks at the page or document would not see.
type Unseen struct {
	// Line and LastLine are lines of Text.Content.
	Line, LastLine int
	// What is such as "hidden text (off screen)" or "a comment". It never quotes the text.
	What           string
	AddressesModel bool
}

func (u Unseen) String() string {
	if u.AddressesModel {
		return u.What + " that addresses a model"
	}
	return u.What
}

// FindUnseen gives, in order, what is unseen in the text that Convert made of a part. For a document that is all of
// its marked text. HTML and Markdown hide much as a matter of course, so there it is only what is worth a look.
func FindUnseen(ctx context.Context, part resource.Part, resourceName string, text Text) []Unseen {
	switch {
	case text.Format == htmlFormat.Name:
		source, _ := content.Decode(part)
		return text.locate(unseenInHTML(ctx, source))
	case len(text.Hidden) > 0:
		return text.markedPassages()
	case !text.IsText:
		return nil
	}
	file := &File{Name: fileName(part, resourceName), Declared: content.MediaType(part.MIMEType), IsText: true}
	file.Name = strings.TrimSuffix(file.Name, ".gz")
	isUnlabelled := content.Extension(file.Name) == "" && (file.Declared == "" || file.Declared == "text/plain")
	switch {
	case file.IsDeclaredAs(htmlLabels...), file.IsDeclaredAs("image/svg+xml", ".svg"),
		isUnlabelled && strings.HasPrefix(strings.TrimSpace(text.Content), "<"):
		return byLine(text.Content, unseenInHTML(ctx, text.Content))
	case file.IsDeclaredAs("text/markdown", "text/x-markdown", ".md", ".markdown", ".mdx", ".mdc"),
		isUnlabelled, text.Format == notebookFormat.Name:
		return byLine(text.Content, unseenInMarkdown(ctx, text.Content))
	}
	return nil
}

func byLine(source string, found []*unseenSource) (passages []Unseen) {
	line, counted := 1, 0
	for _, unseen := range found {
		line, counted = line+strings.Count(source[counted:unseen.start], "\n"), unseen.start
		last := line + strings.Count(strings.TrimSpace(source[unseen.start:unseen.end]), "\n")
		passages = append(passages, Unseen{line, last, unseen.what, unseen.addressesModel})
	}
	return passages
}

// locate finds hidden HTML in the marked lines of its readable text. Comments and attributes are not in that text.
func (t Text) locate(found []*unseenSource) (passages []Unseen) {
	lines, marked := strings.Split(t.Content, "\n"), t.Hidden
	for _, unseen := range found {
		words := strings.Fields(string(unseen.text))
		if len(words) == 0 {
			continue
		}
		for i, hidden := range marked {
			if strings.Contains(lines[hidden.Line-1], words[0]) {
				passages = append(passages, Unseen{hidden.Line, hidden.Line, unseen.what, unseen.addressesModel})
				marked = marked[i:]
				break
			}
		}
	}
	return passages
}

// markedPassages joins the marked lines that follow one another and have the same mark.
func (t Text) markedPassages() (passages []Unseen) {
	names := map[Mark]string{
		Comment: "a comment", Inserted: "a tracked change", Deleted: "a tracked change", Hidden: "hidden text",
	}
	rest, restLine := t.Content, 1
	for _, marked := range t.Hidden {
		rest, restLine = content.AfterLines(rest, marked.Line-restLine), marked.Line
		line, _, _ := strings.Cut(rest, "\n")
		next := Unseen{marked.Line, marked.Line, names[marked.Mark], addressesModel(line)}
		if section, found := t.sectionAt(marked.Line); found && section.Hidden && section.FirstLine == marked.Line {
			next.What = "a hidden " + t.Unit
		}
		if last := len(passages) - 1; last >= 0 && passages[last].What == next.What &&
			next.Line <= passages[last].LastLine+2 {
			passages[last].LastLine = next.Line
			passages[last].AddressesModel = passages[last].AddressesModel || next.AddressesModel
			continue
		}
		passages = append(passages, next)
	}
	return passages
}
