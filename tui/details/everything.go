package details

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

// Everything lays out all metadata, uncut.
func (it Item) Everything(theme *themes.Theme, width int) []paint.Line {
	fields, listed := paint.Fields{Theme: theme, Width: width}, &it.Listed
	fields.Heading("As listed")
	fields.Add("Server", it.Key.Server)
	if it.Key.Kind == catalog.Resource || it.Key.Kind == catalog.Template {
		fields.Add("URI", listed.URI)
	}
	fields.Add("Name", listed.Name)
	fields.Add("Title", listed.Title)
	fields.Add("Description", listed.Description)
	fields.Add("MIME type", listed.MIMEType)
	if listed.Size >= 0 {
		fields.Add("Size", content.Count(listed.Size, "byte"))
	}
	fields.Add("Audience", listed.Audience.String())
	if listed.HasPriority {
		fields.Add("Priority", fmt.Sprint(listed.Priority))
	}
	if listed.ModifiedNanos != 0 {
		fields.Add("Modified", listed.Modified().Format(time.RFC3339))
	}
	fields.AddStyled("State", it.State.Text, it.State.Style)
	fields.Add("JSON", indented(jsontext.Value(listed.JSON())))

	for _, deviation := range it.Deviations {
		fields.AddStyled("Deviation", deviation.Code+": "+deviation.Remedy, theme.Warning)
	}
	it.addExtensions(&fields)
	it.addCuts(&fields)

	if stat := it.Stat; stat != nil {
		fields.Heading("Measured")
		fields.Add("Bytes", content.Number(stat.Bytes))
		fields.Add("Lines", content.Number(stat.Lines))
		if stat.Estimated {
			fields.Add("Tokens", "~"+content.Number(stat.Tokens)+", with images estimated by "+bundle.ImageRule)
		} else {
			fields.Add("Tokens", content.Number(stat.Tokens)+" in "+bundle.Encoding)
		}
		fields.Add("SHA-256", stat.SHA256)
		fields.Add("Hidden", content.Count(stat.Hidden, "character"))
		for _, found := range stat.Concealed {
			fields.AddStyled("Unseen", "line "+content.Number(found.Line)+": "+found.Detail, theme.Warning)
		}
		for _, violation := range stat.Violations {
			fields.AddStyled("Violation", violation.Pointer+" "+violation.Message, theme.Error)
		}
	}
	if it.Reading == nil {
		return fields.Lines
	}
	for i, part := range it.Reading.Parts {
		readAt := it.Reading.At.Format(time.TimeOnly)
		fields.Heading(fmt.Sprintf("Part %d of %d, read at %s", i+1, len(it.Reading.Parts), readAt))
		fields.Add("URI", part.URI)
		fields.Add("MIME type", part.MIMEType)
		fields.Add("Size", content.Count(len(part.Data), "byte"))
		if part.Blob {
			fields.Add("Sent as", "base64")
		}
		fields.Add("_meta", indented(part.Meta))
	}
	return fields.Lines
}

// indented lays JSON out on several lines. What is not JSON is left as it is.
func indented(value jsontext.Value) string {
	value = value.Clone()
	_ = value.Indent(jsontext.WithIndent("  "))
	return string(value)
}
