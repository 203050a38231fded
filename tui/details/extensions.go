package details

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

// skill is nil unless a skill's file has been read.
func (it Item) skill() *resource.SkillCheck {
	if it.Reading == nil {
		return nil
	}
	return it.Reading.Skill
}

func skillState(theme *themes.Theme, check *resource.SkillCheck) paint.Span {
	switch check.State {
	case resource.SkillFailed:
		return paint.Span{Text: "✗ skill failed: " + check.Problem, Style: theme.Error}
	case resource.SkillDynamic:
		return paint.Span{Text: "○ dynamic skill, with no digests", Style: theme.Warning}
	}
	return paint.Span{Text: "✓ skill verified", Style: theme.Success}
}

// appRequests prefers the _meta of the content to that of the listing, as a host does.
func (it Item) appRequests() resource.AppRequests {
	for _, meta := range []jsontext.Value{it.firstPart().Meta, it.Listed.Meta()} {
		if len(meta) > smallJSON {
			return resource.AppRequests{Domains: []string{"more than can be shown here"}}
		}
		if requests := resource.ParseAppRequests(meta); len(requests.Domains)+len(requests.Permissions) > 0 {
			return requests
		}
	}
	return resource.AppRequests{}
}

// extensionFacts takes the place of the _meta for a skill's file and an app's page.
func (it Item) extensionFacts(theme *themes.Theme) (spans []paint.Span) {
	add := func(label string, words []string, style themes.Style) {
		if len(words) > 0 {
			spans = append(spans, paint.Span{Text: label + paint.OneLine(strings.Join(words, ", ")), Style: style})
		}
	}
	if check := it.skill(); check != nil && len(check.Skill.FrontMatter) <= smallJSON {
		add("front matter ", []string{string(check.Skill.FrontMatter)}, theme.Muted)
	}
	if it.Listed.IsAppPage() {
		requests := it.appRequests()
		add("asks for ", requests.Permissions, theme.Warning)
		add("contacts ", requests.Domains, theme.Warning)
		add("page of ", it.PageOf, theme.Muted)
	}
	return spans
}

func (it Item) addExtensions(fields *paint.Fields) {
	if check := it.skill(); check != nil {
		state := skillState(fields.Theme, check)
		fields.Heading("Skill")
		fields.Add("Name", check.Skill.Name)
		fields.AddStyled("This file", state.Text, state.Style)
		fields.Add("Front matter", indented(check.Skill.FrontMatter))
	}
	if it.Listed.IsAppPage() {
		requests := it.appRequests()
		fields.Heading("App page, which a model never sees and mcpview never runs")
		fields.Add("Tools", strings.Join(it.PageOf, "\n"))
		fields.Add("Domains", strings.Join(requests.Domains, "\n"))
		fields.Add("Permissions", strings.Join(requests.Permissions, "\n"))
	}
}

// Skill describes the folder of a skill.
func Skill(theme *themes.Theme, skill *resource.Skill) []paint.Line {
	state := "skill · each file is verified when it is read"
	if skill.Dynamic {
		state = "dynamic skill, with no digests"
	}
	frontMatter := skill.FrontMatter[:min(len(skill.FrontMatter), smallJSON)]
	return []paint.Line{
		paint.Text(state, themes.Style{}), paint.Text("front matter "+paint.OneLine(string(frontMatter)), theme.Muted),
	}
}
