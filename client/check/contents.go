package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/hostlimits"
	"github.com/mcpview/mcpview/client/resource"
)

func (c *checker) checkRead(r readResult) {
	uri := r.resource.URI
	for _, found := range r.found {
		isUnseen := found.Kind == bundle.Hidden || found.Kind == bundle.Concealed
		if !isUnseen || !r.resource.IsAppPage() { // No model reads a page.
			c.noteFound(uri, found)
		}
	}
	if r.err != nil {
		c.noteFailedRead(r.resource, r.err)
		return
	}
	if problem := r.reading.SkillProblem(); problem != "" {
		c.note(skillMismatch, uri, problem)
		return
	}
	if c.isLinkedPage(uri) {
		c.checkPage(r)
		return
	}

	parts := r.reading.Parts
	if len(parts) == 0 {
		c.note(noContents, uri, "the read has no parts")
		return
	}
	if !slices.ContainsFunc(parts, func(part resource.Part) bool { return answersFor(uri, part) }) {
		c.note(uriMismatch, uri, fmt.Sprintf("the read answers for %.300s", parts[0].URI))
	}
	if len(r.cuts) > 0 {
		c.note(hostLimit, uri, hostlimits.Describe(r.cuts))
	}
	if listed := r.resource.Size; listed != resource.UnknownSize && listed != int64(r.reading.Size()) {
		actual := content.Number(r.reading.Size())
		c.note(sizeMismatch, uri, fmt.Sprintf("it is listed as %s, but has %s", content.Count(listed, "byte"), actual))
	}
	listed, sent := content.MediaType(r.resource.MIMEType), content.MediaType(parts[0].MIMEType)
	if len(parts) == 1 && listed != "" && sent != "" && listed != sent {
		c.note(typeMismatch, uri, fmt.Sprintf("it is listed as %s, but read as %s", listed, sent))
	}
	for _, part := range parts {
		if kind, detail := typeFault(content.MediaType(cmp.Or(part.MIMEType, listed)), part); kind != nil {
			c.note(kind, uri, detail)
		}
	}
}

// answersFor reports whether a part is the resource that was asked for, or lies in it, as a folder's files do.
func answersFor(uri string, part resource.Part) bool {
	rest, startsWithIt := strings.CutPrefix(resource.Canonical(part.URI), resource.Canonical(uri))
	return startsWithIt && (rest == "" || strings.ContainsAny(rest[:1], "/#?"))
}

// typesWithSignature are the types that can always be told from their first bytes.
var typesWithSignature = []string{
	"image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf", "application/gzip",
}

func typeFault(declared string, part resource.Part) (*rule, string) {
	text, isText := content.Decode(part)
	isJSON := content.IsJSONType(declared)
	textual := isJSON || strings.HasPrefix(declared, "text/")
	switch {
	case part.Data == "":
	case slices.Contains(typesWithSignature, declared) || textual && !isText:
		actual := content.Sniff(part.Data)
		isAnimatedPNG := declared == "image/png" && strings.HasSuffix(actual, "apng")
		if actual != declared && !isAnimatedPNG {
			return typeMismatch, fmt.Sprintf("it is declared as %s, but looks like %s", declared, actual)
		}
	case isJSON && !jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)):
		detail := "it is declared as " + declared + ", but is not valid JSON"
		if _, err := content.CheckJSON(context.Background(), text); err != nil {
			detail += ": " + err.Error()
		}
		return typeMismatch, detail
	case part.Blob && isText && (textual || declared == "") && utf8.ValidString(part.Data):
		return textInBlob, "UTF-8 text is sent as base64"
	}
	return nil, ""
}

// stringsIn gives the names and strings of some JSON, a line each, with their escapes undone.
func stringsIn(raw string) string {
	var out strings.Builder
	decoder := jsontext.NewDecoder(strings.NewReader(raw), content.LenientJSON)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return out.String()
		}
		if token.Kind() == '"' {
			out.WriteString(token.String() + "\n")
		}
	}
}
