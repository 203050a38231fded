// Package details draws what is known about the row under the cursor: an item, a folder or a server.
//
// It keeps no state and reads nothing from a server. Callers pass in what they have.
package details

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/tokensum"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

// Item is a resource, template, tool or prompt. All but Listed arrives after a read.
type Item struct {
	Key    catalog.Key
	Listed resource.Resource
	// State is one phrase: live, polling, stale, deleted, a tool's hints.
	State    paint.Span
	Reading  *resource.Reading
	Stat     *bundle.Stat
	Changed  time.Time
	Versions int
	Watched  bool
	// Deviations are the faults that the server has shown in this resource.
	Deviations []resource.Deviation
	// PageOf names the tools whose results an app's page shows.
	PageOf []string
}

// Lines draws the item in at most height lines. Two is the least that it is laid out for.
func (it Item) Lines(theme *themes.Theme, width, height int) []paint.Line {
	listed := &it.Listed
	name := cmp.Or(listed.Name, listed.Title, catalog.Readable(listed.URI))
	heading := paint.Text(name, theme.Title)
	if listed.Title != "" && listed.Title != name {
		heading = heading.Add("  ", theme.Muted).Add(listed.Title, themes.Style{})
	}
	description, problem := paint.OneLine(listed.Description), it.problem(theme)
	if height <= 2 {
		if description == "" && name != listed.URI {
			description = paint.KeepEnd(listed.URI, width-heading.Width()-2)
		}
		aside := paint.Span{Text: description, Style: theme.Muted}
		state := []paint.Span{it.State, problem}
		if cut := it.cutSummary(theme); it.Key.Kind == catalog.Tool {
			state = append(state, cut...) // There a cut is rare, and matters more than the facts that it pushes out.
		} else if len(cut) > 0 {
			aside = cut[0]
		}
		return []paint.Line{append(heading.Add("  ", theme.Muted), aside), withFacts(theme, width, state, it.facts())}
	}

	lines := []paint.Line{heading}
	if description != "" {
		lines = append(lines, paint.Text(description, themes.Style{}))
	}
	if (it.Key.Kind == catalog.Resource || it.Key.Kind == catalog.Template) && name != listed.URI {
		lines = append(lines, paint.Text(paint.KeepEnd(listed.URI, width), theme.Muted))
	}
	lines = append(lines, withFacts(theme, width, nil, it.facts()))
	state := slices.Concat([]paint.Span{it.State, problem}, it.history(theme), it.cutSummary(theme))
	extra := it.extra(theme)
	if len(lines)+2 > height {
		return append(lines, paint.Joined(theme, append(state, extra...)...))
	}
	return append(lines, paint.Joined(theme, state...), paint.Joined(theme, extra...))
}

// withFacts joins the state and those of the facts that fit whole, since a figure that is cut short misleads.
func withFacts(theme *themes.Theme, width int, state, facts []paint.Span) paint.Line {
	for _, fact := range facts {
		if paint.Joined(theme, append(state, fact)...).Width() <= width {
			state = append(state, fact)
		}
	}
	return paint.Joined(theme, state...)
}

func (it Item) firstPart() resource.Part {
	if it.Reading == nil || len(it.Reading.Parts) == 0 {
		return resource.Part{}
	}
	return it.Reading.Parts[0]
}

func (it Item) facts() []paint.Span {
	if it.Key.Kind != catalog.Resource {
		facts := []paint.Span{{Text: it.Key.Kind.String()}, {Text: it.Listed.MIMEType}}
		counted := " to define"
		if it.Reading != nil {
			counted = " in the result"
		}
		if it.Stat != nil {
			facts = append(facts, paint.Span{Text: content.Count(it.Stat.Tokens, "token") + counted})
		}
		return facts
	}
	facts := []paint.Span{{Text: cmp.Or(it.firstPart().MIMEType, it.Listed.MIMEType)}}
	if it.Stat != nil && it.Stat.Tokens > 0 {
		tokens := Tokens(tokensum.Sum{Tokens: it.Stat.Tokens, Estimated: it.Stat.Estimated, Counted: 1})
		facts = append(facts, paint.Span{Text: tokens})
	}
	switch {
	case it.Reading != nil:
		facts = append(facts, paint.Span{Text: content.Size(it.Reading.Size())})
	case it.Listed.Size >= 0:
		facts = append(facts, paint.Span{Text: content.Size(it.Listed.Size)})
	}
	if it.Stat != nil && it.Stat.Lines > 0 {
		facts = append(facts, paint.Span{Text: content.Count(it.Stat.Lines, "line")})
	}
	if it.Listed.IsAppPage() {
		facts = slices.Insert(facts, 0, paint.Span{Text: "app page, not for a model"})
	} else if it.Listed.Audience != 0 {
		facts = append(facts, paint.Span{Text: "for " + it.Listed.Audience.String()})
	}
	if it.Listed.HasPriority {
		facts = append(facts, paint.Span{Text: fmt.Sprint("priority ", it.Listed.Priority)})
	}
	return facts
}

// problem is what the user should know before the item goes to a model.
func (it Item) problem(theme *themes.Theme) paint.Span {
	switch skill := it.skill(); {
	case skill != nil && skill.State == resource.SkillFailed:
		return skillState(theme, skill)
	case it.Stat != nil && len(it.Stat.Violations) > 0:
		first := it.Stat.Violations[0]
		count := content.Count(len(it.Stat.Violations), "schema violation")
		text := fmt.Sprintf("✗ %s: %s %s", count, first.Pointer, first.Message)
		return paint.Span{Text: text, Style: theme.Error}
	case it.Stat != nil && it.Stat.Hidden > 0:
		return paint.Span{Text: "! " + content.Count(it.Stat.Hidden, "hidden character"), Style: theme.Warning}
	case it.Stat != nil && len(it.Stat.Concealed) > 0:
		first := it.Stat.Concealed[0]
		text := fmt.Sprintf("! line %d: %s", first.Line, first.Detail)
		if len(it.Stat.Concealed) > 1 {
			text += ", and more"
		}
		return paint.Span{Text: text, Style: theme.Warning}
	case len(it.Deviations) > 0:
		return paint.Span{Text: "! " + it.Deviations[0].Code, Style: theme.Warning}
	case skill != nil:
		return skillState(theme, skill)
	}
	return paint.Span{}
}

func (it Item) history(theme *themes.Theme) []paint.Span {
	var spans []paint.Span
	add := func(text string) { spans = append(spans, paint.Span{Text: text, Style: theme.Muted}) }
	if it.Watched {
		add("watched")
	}
	switch {
	case !it.Changed.IsZero():
		age, _ := Age(it.Changed)
		add("changed " + age)
	case it.Listed.ModifiedNanos != 0:
		add("modified " + it.Listed.Modified().Format(timeToTheMinute))
	}
	if it.Versions > 1 {
		add(content.Count(it.Versions, "version"))
	}
	return spans
}

// smallJSON is the most JSON that is parsed while drawing. Anything larger shows only in Everything.
const smallJSON = 8 << 10

// extra is a local file's attributes, or else the _meta.
func (it Item) extra(theme *themes.Theme) []paint.Span {
	meta := it.firstPart().Meta
	if len(it.Listed.Raw) > smallJSON {
		return nil
	}
	spans := it.extensionFacts(theme)
	if len(meta) > smallJSON {
		return spans
	}
	known := resource.ParseMeta(meta)
	if known.Dropped > 0 {
		text := "! first " + content.Size(known.Dropped) + " dropped"
		spans = append(spans, paint.Span{Text: text, Style: theme.Warning})
	}
	for _, fact := range metaFacts(known) {
		spans = append(spans, paint.Span{Text: fact, Style: theme.Muted})
	}
	for _, meta := range []jsontext.Value{it.Listed.Meta(), meta} {
		if len(spans) == 0 && len(meta) > 0 && known.SHA256 == "" && known.File == nil {
			spans = append(spans, paint.Span{Text: "_meta " + paint.OneLine(string(meta)), Style: theme.Muted})
		}
	}
	return spans
}

const timeToTheMinute = "2006-01-02 15:04"
