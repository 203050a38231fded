package details

import (
	"strings"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/hostlimits"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

// cuts gives where hosts would cut what the preview shows, and a word for that.
func (it Item) cuts() (what string, cuts []hostlimits.Cut) {
	tokens := 0
	if it.Stat != nil && !it.Stat.Estimated && it.Stat.Converted == "" { // Else they are not those of the sent text.
		tokens = it.Stat.Tokens
	}
	switch {
	case it.Key.Kind == catalog.Tool && it.Reading == nil:
		return "description", hostlimits.OfDescription(it.Listed.Description)
	case it.Key.Kind == catalog.Tool:
		return "result", hostlimits.OfResult(it.Reading, tokens)
	case it.Key.Kind == catalog.Resource && it.Reading != nil && it.Listed.Audience.Includes(resource.ForAssistant):
		return "content", hostlimits.OfResource(it.Reading, tokens)
	}
	return "", nil
}

// cutSummary is such as "cut by VS Code at line 501, OpenCode at line 2,001".
func (it Item) cutSummary(theme *themes.Theme) []paint.Span {
	what, cuts := it.cuts()
	if len(cuts) == 0 {
		return nil
	}
	if what == "description" { // It is often one line, so the count says more.
		limit := content.Count(cuts[0].Max, string(cuts[0].Unit))
		return []paint.Span{{Text: "! " + cuts[0].Host + " cuts its description after " + limit, Style: theme.Warning}}
	}
	places := make([]string, len(cuts))
	for i, cut := range cuts {
		places[i] = cut.Host + " at line " + content.Number(cut.Line)
	}
	return []paint.Span{{Text: "cut by " + strings.Join(places, ", "), Style: theme.Muted}}
}

func (it Item) addCuts(fields *paint.Fields) {
	what, cuts := it.cuts()
	if len(cuts) > 0 {
		fields.Heading("Where hosts would cut the " + what)
	}
	for _, cut := range cuts {
		fields.Add("Cut", cut.String()+". Source: "+cut.Source+", "+cut.Date)
	}
}
