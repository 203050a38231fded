package document

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
)

var notebookFormat = Format{Name: "notebook", Unit: "cell", Matches: IsNotebook, Convert: convertNotebook}

// IsNotebook reports whether a file is a Jupyter notebook, by its name, its type or the way that it starts.
func IsNotebook(file *File) bool {
	if !file.IsText || !content.StartsAsJSON(file.Text) {
		return false
	}
	start := file.Text[:min(len(file.Text), 512)]
	looksLikeOne := strings.Contains(start, `"cells"`) && strings.Contains(start, `"cell_type"`)
	return file.IsDeclaredAs("application/x-ipynb+json", ".ipynb") || looksLikeOne && content.Extension(file.Name) == ""
}

type notebook struct {
	Cells    []notebookCell `json:"cells"`
	Metadata struct {
		Kernel struct {
			Language string `json:"language"`
		} `json:"kernelspec"`
		Language struct {
			Name string `json:"name"`
		} `json:"language_info"`
	} `json:"metadata"`
}

type notebookCell struct {
	Type        string                `json:"cell_type"`
	Source      multiline             `json:"source"`
	Outputs     []notebookOutput      `json:"outputs"`
	Attachments map[string]mimeBundle `json:"attachments"`
}

type notebookOutput struct {
	Text       multiline  `json:"text"`
	Data       mimeBundle `json:"data"`
	ErrorName  string     `json:"ename"`
	ErrorValue string     `json:"evalue"`
	Traceback  []string   `json:"traceback"`
}

// mimeBundle has one value in several media types.
type mimeBundle map[string]multiline

// multiline is text that a notebook stores as a string or as a list of lines. Any other JSON stays JSON.
type multiline string

func (m *multiline) UnmarshalJSON(value []byte) error {
	var lines []string
	switch {
	case json.Unmarshal(value, (*string)(m), content.LenientJSON) == nil:
	case json.Unmarshal(value, &lines, content.LenientJSON) == nil:
		*m = multiline(strings.Join(lines, ""))
	default:
		compact := jsontext.Value(value).Clone()
		_ = compact.Compact() // it is left as it was
		*m = multiline(compact)
	}
	return nil
}

func convertNotebook(ctx context.Context, file *File, out *Writer) error {
	var book notebook
	if err := json.UnmarshalRead(file.Reader(ctx, file.Text), &book, content.LenientJSON); err != nil {
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return content.SyntaxErrorAt(file.Text, int(syntax.ByteOffset), syntax.Err.Error())
		}
		return errors.New("its JSON is of another shape")
	}
	if book.Cells == nil {
		return errors.New("it has no list of cells, as notebooks have since version 4")
	}
	language := cmp.Or(book.Metadata.Language.Name, book.Metadata.Kernel.Language)
	for i, cell := range book.Cells {
		if err := out.Err(); err != nil {
			return err
		}
		out.StartSection(Place{Number: i + 1, Total: len(book.Cells)})
		cell.write(out, language)
		out.EndSection(nil)
	}
	return nil
}

func (c notebookCell) write(out *Writer, language string) {
	switch source := string(c.Source); {
	case source == "":
	case c.Type == "code":
		out.Code(language, source)
	default:
		writeMarkdown(out, source)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Attachments)) {
		c.Attachments[name].writePicture(out, name)
	}
	for i, output := range c.Outputs {
		if i == 0 {
			out.Text(Span{"Output:", Style{Role: Remark}})
		}
		out.EndParagraph()
		output.write(out)
	}
}

func (o notebookOutput) write(out *Writer) {
	text := string(cmp.Or(o.Text, o.Data["text/plain"]))
	// Such text names a Python object, and only stands in for the richer forms.
	isStandIn := text == "" || strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">")
	switch {
	case o.ErrorName != "":
		writeOutput(out, cmp.Or(strings.Join(o.Traceback, "\n"), o.ErrorName+": "+o.ErrorValue))
	case o.Data.writePicture(out, text):
	case o.Data["text/markdown"] != "":
		writeMarkdown(out, string(o.Data["text/markdown"]))
	case isStandIn && o.Data["text/html"] != "":
		if err := convertHTML(out.ctx, &File{Text: string(o.Data["text/html"])}, out); err != nil {
			out.Note("an output was not read whole: " + err.Error())
		}
	case isStandIn && cmp.Or(o.Data["text/latex"], o.Data["application/json"]) != "":
		writeOutput(out, string(cmp.Or(o.Data["text/latex"], o.Data["application/json"])))
	case text != "":
		writeOutput(out, text)
	case len(o.Data) > 0:
		out.Text(Span{"[" + strings.Join(slices.Sorted(maps.Keys(o.Data)), ", ") + "]", Style{Role: Remark}})
	}
	out.EndParagraph()
}

// writeOutput writes what a program printed. Of a line that was redrawn, as a progress bar is, the last state is kept.
func writeOutput(out *Writer, text string) {
	lines := strings.Split(content.StripColours(text), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	out.Code("", strings.Join(lines, "\n"))
}

func (b mimeBundle) writePicture(out *Writer, description string) (found bool) {
	for _, mimeType := range []string{"image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"} {
		data := string(b[mimeType])
		if data == "" {
			continue
		}
		if mimeType != "image/svg+xml" {
			data = decodeBase64(data)
		}
		out.Picture(description, mimeType, data)
		out.EndLine()
		return true
	}
	return false
}

// decodeBase64 gives "" for damaged data.
func decodeBase64(encoded string) string {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return ""
	}
	return string(data)
}

var inlinePicture = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`data:(image/[\w.+-]+);base64,([A-Za-z0-9+/=]+)`)
})

// writeMarkdown writes Markdown as it is, apart from the pictures that have been pasted into it.
func writeMarkdown(out *Writer, source string) {
	done := 0
	for _, at := range inlinePicture().FindAllStringSubmatchIndex(source, -1) {
		out.Text(Span{Text: source[done:at[0]]})
		out.Picture("", source[at[2]:at[3]], decodeBase64(source[at[4]:at[5]]))
		done = at[1]
	}
	out.Text(Span{Text: source[done:]})
	out.EndParagraph()
}
